// Words the advice on how many partitions a stage should have. Each way of making partitions has
// its own control, so the advice first works out which one made this stage's.
#include "spark/advice/partition_advice.hpp"

#include <fmt/format.h>

#include "spark/advice/wording.hpp"
#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

// Says whether the program chose the stage's number of tasks, which no setting then changes. The
// evidence leaves out tasks that failed or that another finding explains, so it may count fewer.
bool was_repartitioned(const AdviceContext& context) {
  const double tasks = context.number("tasks");
  const Setting& setting = partitions_setting(context);
  const double count = context.value(setting);
  // Databricks also takes "auto".
  if (tasks == 0 || context.setting(setting.name) == "auto" ||
      context.attribute("stateful") == "true")
    return false;
  if (context.merges_partitions()) {
    // Adaptive execution merges partitions, and splits those of a skewed join.
    return tasks > count && !context.runs_operator({"Join"});
  }
  return tasks > count || tasks < count / 2;
}

// A restarted stream takes its number of shuffle partitions from its checkpoint, and ignores a new
// setting. From Spark 4.1 on, that holds only for a stream that keeps state.
std::string set_shuffle_partitions(const AdviceContext& context, double count) {
  const bool is_stateful = context.attribute("stateful") == "true";
  const bool is_fixed =
      is_stateful || (context.is_streaming() && context.version() < Version(4, 1));
  if (!is_fixed) return "set " + context.changed(partitions_setting(context), count);
  return fmt::format("set {} and start from a new checkpoint, which loses the stream's {}",
                     context.as_alternative().changed(partitions_setting(context), count),
                     is_stateful ? "state" : "offsets");
}

// Says whether the stage has its number of tasks from a spark.default.parallelism that the user
// set.
bool follows_default_parallelism(const AdviceContext& context) {
  const std::string_view source = context.attribute("source");
  return context.is_set(conf::default_parallelism) &&
         context.value(conf::default_parallelism) == context.number("tasks") &&
         (source == "range" || source == "parallelize" ||
          (context.reads_shuffle() && !context.is_sql()));
}

std::string default_parallelism_advice(const AdviceContext& context, double count) {
  return fmt::format("Set {}, unless the program asks for its own number of partitions.",
                     context.changed(conf::default_parallelism, count));
}

// The setting applies to every stage, so the run's largest shuffle decides it. The finding's own
// count serves only if the log has no figures of shuffles.
double fewer_partitions(const AdviceContext& context, double count) {
  const double needed = partitions_needed(context);
  return needed > 0 ? needed : count;
}

// Returns a clause for a source whose number of partitions the program gives, or an empty string.
std::string set_source_partitions(const AdviceContext& context, std::string_view count) {
  const std::string_view source = context.attribute("source");
  if (source == "range") return fmt::format("give range() {} partitions", count);
  if (source == "parallelize" && !context.is_sql())
    return fmt::format("give parallelize() {} slices", count);
  if (source == "jdbc")
    return fmt::format("read the table in {} partitions, with the option numPartitions", count);
  if (source == "cache")
    return fmt::format("repartition the data into {} partitions before it is cached", count);
  return "";
}

bool may_read_files(const AdviceContext& context) {
  return context.attribute("source").empty() || context.attribute("source") == "files";
}

std::string smaller_shuffle_tasks(const AdviceContext& context, double factor) {
  const Setting& partitions = partitions_setting(context);
  const double tasks = context.number("tasks");
  const double count = factor * (tasks > 0 ? tasks : context.value(partitions));
  if (was_repartitioned(context))
    return fmt::format("raise the count of repartition() or coalesce() to {:.0f}", count);
  if (!context.merges_partitions()) return set_shuffle_partitions(context, count);
  // Adaptive execution would merge the new partitions again, up to the advisory size.
  const double advisory_bytes = context.value(conf::advisory_size);
  const double read_bytes = context.number("bytes_read");
  const double task_bytes = read_bytes > 0 ? read_bytes / count : advisory_bytes / factor;
  std::vector<std::string> changes;
  if (count > context.value(partitions)) changes.push_back(context.changed(partitions, count));
  if (task_bytes < advisory_bytes || changes.empty()) {
    changes.push_back(context.assigned(
        conf::advisory_size,
        whole_mebibytes(task_bytes < advisory_bytes ? task_bytes : advisory_bytes / 2)));
  }
  return "set " + listed(changes);
}

std::string fewer_shuffle_tasks(const AdviceContext& context, double count) {
  if (!context.is_sql()) {
    return fmt::format("Give the shuffle {0:.0f} partitions, as in reduceByKey(f, {0:.0f}).",
                       count);
  }
  // Adaptive execution would have merged tiny partitions, unless the program asked for them.
  const double partitions = context.value(partitions_setting(context));
  const bool is_unlike_setting = context.number("tasks") != partitions;
  if (was_repartitioned(context) || (context.merges_partitions() && is_unlike_setting))
    return fmt::format("Lower the count of repartition() to {:.0f}.", count);
  // If another shuffle needs these partitions, the lower number suits only this query.
  const bool suits_run = 2 * fewer_partitions(context, count) <= partitions;
  const std::string by_hand =
      suits_run
          ? set_shuffle_partitions(context, fewer_partitions(context, count))
          : "for this query alone, " + set_shuffle_partitions(context.as_alternative(), count);
  if (context.is_streaming() || context.version() < Version(3, 0)) return as_sentence(by_hand);
  if (context.merges_partitions())
    return as_sentence(by_hand + ", or pass that count to repartition() if you call it");
  std::vector<std::string> switches;
  const AdviceContext merge = context.suggesting_if(!suits_run);
  if (!context.is_adaptive()) switches.push_back(merge.turned_on(conf::adaptive));
  if (!context.is_on(conf::merging.name, true)) switches.push_back(merge.turned_on(conf::merging));
  if (suits_run)
    return fmt::format("{} Or set {} to merge small partitions.", as_sentence(by_hand),
                       listed(switches));
  return fmt::format("Set {} to merge small partitions, or {}.", listed(switches), by_hand);
}

}  // namespace

std::string smaller_tasks(const AdviceContext& context, double factor) {
  const double tasks = context.number("tasks");
  const std::string count = tasks > 0 ? fmt::format("{:.0f}", tasks * factor)
                                      : fmt::format("{:.0f} times as many", factor);
  if (follows_default_parallelism(context))
    return "set " + context.changed(conf::default_parallelism, tasks * factor);
  if (context.reads_shuffle()) {
    return context.is_sql() ? smaller_shuffle_tasks(context, factor)
                            : fmt::format("give the shuffle {} partitions", count);
  }
  if (std::string clause = set_source_partitions(context, count); !clause.empty()) return clause;
  if (!context.is_sql() || !may_read_files(context))
    return fmt::format("split the data into {} partitions", count);
  // A small input is split by the number of cores, so its tasks read less than the setting allows.
  double task_bytes = context.value(conf::split_size);
  if (const double read_bytes = context.number("bytes_read"); read_bytes > 0 && tasks > 0)
    task_bytes = std::min(task_bytes, read_bytes / tasks);
  const double bytes = whole_mebibytes(task_bytes / factor);
  return "set " + for_split_size(context, bytes).changed(conf::split_size, bytes);
}

AdviceContext for_split_size(const AdviceContext& context, double bytes) {
  return context.suggesting_if(bytes < context.value(conf::split_size) &&
                               !is_split_size_too_small(context, bytes));
}

std::string more_partitions_by_setting(const AdviceContext& context, std::string_view task_limit) {
  const double slots = context.number("slots");
  const double count = std::max(slots, partitions_needed(context));
  if (follows_default_parallelism(context) &&
      (task_limit == "slices" || task_limit == "rdd_shuffle")) {
    return default_parallelism_advice(context, count);
  }
  if (task_limit != "shuffle_partitions") return "";
  std::string clause = set_shuffle_partitions(context, count);
  // Adaptive execution would merge small partitions again.
  const double bytes = piece_size(context.number("bytes_read"), slots);
  if (context.merges_partitions() && context.version() >= Version(3, 2) &&
      bytes < context.value(conf::least_size))
    clause += " and " + context.changed(conf::least_size, bytes);
  return as_sentence(clause);
}

std::string larger_splits(const AdviceContext& context, double tasks) {
  const double bytes = split_size_for(context, tasks);
  if (bytes <= context.value(conf::split_size)) return "";
  return fmt::format("The files are cut into tiny pieces. Set {}.",
                     context.changed(conf::split_size, bytes));
}

std::string tiny_tasks_advice(const AdviceContext& context) {
  const double count = context.number("suggested_tasks");
  if (context.attribute("reads") == "listing") {
    return fmt::format(
        "Spark is listing files, with a task for each folder. Read the table through a "
        "catalog, or lower {}.",
        context.moved(conf::listing_tasks, count));
  }
  if (const double fewer = fewer_partitions(context, count);
      follows_default_parallelism(context) && 2 * fewer <= context.number("tasks")) {
    return default_parallelism_advice(context, fewer);
  }
  if (context.reads_shuffle()) return fewer_shuffle_tasks(context, count);
  if (std::string clause = set_source_partitions(context, fmt::format("{:.0f}", count));
      !clause.empty())
    return as_sentence(std::move(clause));
  if (context.is_sql() && may_read_files(context)) {
    if (std::string advice = larger_splits(context, context.number("tasks")); !advice.empty())
      return advice;
  }
  return fmt::format("Call coalesce({:.0f}) right after reading the input{}.", count,
                     context.attribute("source") == "files" ? ", or compact it into fewer files"
                                                            : ", or ask for that many partitions");
}

}  // namespace spark
