#include "spark/advice/idle_advice.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "spark/advice/executor_advice.hpp"
#include "spark/advice/partition_advice.hpp"
#include "spark/advice/wording.hpp"
#include "spark/text.hpp"
#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

struct Fix {
  std::string_view problem;
  std::string_view advice;
};

// In these, {0} stands for the number of cores and {1} for the number of tasks.
constexpr Fix fixes_by_task_limit[] = {
    {"gzip",
     "Split the data into at least {0} files, or store it as Parquet, bzip2 or plain text. If you "
     "cannot change the file, call repartition({0}) right after reading it."},
    {"multi_line",
     "Split the data into at least {0} files, or store it with one record on each line and drop "
     "multiLine. If you cannot change the file, call repartition({0}) right after reading it."},
    {"whole_files",
     "Split the data into at least {0} files, or store it as Parquet. If you cannot change the "
     "files, call repartition({0}) right after reading them."},
    {"first_rows",
     "Remove the show() or take(), or persist() the data and count() it first, which computes all "
     "partitions at once."},
    {"small_input", "Call repartition({0}) right after reading it."},
    {"coalesce",
     "Remove coalesce({1}). If the output must have so few files, call repartition({1}) just "
     "before the write instead, so that the work before it stays parallel."},
    {"repartition",
     "Remove repartition({1}), or raise it to repartition({0}). If the output must have so few "
     "files, move it after the costly steps, just before the write."},
    {"window",
     "Give the window a partitionBy(). To number all rows, sort them and use "
     "monotonically_increasing_id() or zipWithIndex() instead."},
    {"limit", "Call repartition({0}) right after limit(), or use sample() instead."},
    {"global",
     "Call repartition({0}) before the steps that follow the aggregate. If it collects all rows "
     "into one value, group them by a key first."},
    {"rdd_shuffle",
     "Pass numPartitions={0} or more to the operation that shuffles, such as groupByKey() or "
     "join()."},
    {"cache", "Call repartition({0}) before cache() or persist()."},
    {"jdbc",
     "Read the table in parallel: set the options partitionColumn, lowerBound, upperBound and "
     "numPartitions={0}, if the database can take that many connections."},
    {"kafka", "Set the source's option minPartitions={0}, or add partitions to the topic."},
    {"slices",
     "Ask for at least {0} partitions in parallelize() or range(), or call repartition({0}) after "
     "creating the data."}};

constexpr Fix fixes_by_activity[] = {
    {"starting",
     "Shorten what the program does before its first query, such as downloading files or "
     "installing packages, or do that before it starts Spark."},
    {"planning",
     "Build smaller plans: use one select() or withColumns() for a loop of withColumn(), and cut a "
     "long chain of steps with localCheckpoint()."},
    {"command",
     "Such queries only plan, or wait for the catalog or the file system. Run fewer of them: add "
     "partitions in one statement, and create tables once."},
    {"hive_commit",
     "Hive's writer moves each file after the job, which is a copy on an object store. Create the "
     "table with USING parquet or USING delta, so that Spark's own writer is used."},
    {"listing",
     "Read the table through a catalog or as Delta Lake or Iceberg, which keep a list of its "
     "files. Or name only the folders that you need."},
    {"broadcasting",
     "Broadcast less: select only the needed rows and columns of the small side, or remove the "
     "broadcast hint."},
    {"finishing",
     "The query went on after its last task. Look in the driver's log for a commit to another "
     "system, or for the handling of its result."},
    {"collecting",
     "Do that work in Spark, with groupBy() or a write, and collect() only its small result."},
    {"scheduling",
     "The driver is slow to start tasks. Look for large objects in their closures, which a "
     "broadcast variable would send once, and at the driver's garbage collection."},
    {"batch",
     "Run fewer, larger batches with a longer trigger, or keep the checkpoint on faster storage."}};

std::string_view fix_for(std::span<const Fix> fixes, std::string_view problem) {
  const auto found = std::ranges::find(fixes, problem, &Fix::problem);
  return found == fixes.end() ? "" : found->advice;
}

double piece_size_of(const AdviceContext& context) {
  return piece_size(context.number("bytes_read"), context.number("slots"));
}

std::string smaller_splits(const AdviceContext& context) {
  const double bytes = piece_size_of(context);
  return for_split_size(context, bytes).moved(conf::split_size, bytes);
}

// From Spark 3.2, adaptive execution aims at one partition for each core, but makes none smaller
// than its least size. The advisory size matters only if parallelismFirst is off.
std::string adaptive_advice(const AdviceContext& context) {
  if (context.version() < Version(3, 2))
    return fmt::format("Set {}.",
                       context.assigned(conf::least_partitions, context.number("slots")));
  const bool least_size_binds =
      context.number("bytes_read") < context.value(conf::least_size) * context.number("slots") * 2;
  const std::string least =
      least_size_binds ? context.moved(conf::least_size, piece_size_of(context)) : "";
  if (!context.is_on(conf::parallelism_first.name, true))
    return fmt::format("Set {}{}.", context.turned_on(conf::parallelism_first),
                       least_size_binds ? ", and lower " + least : "");
  if (least_size_binds) return "Lower " + least + ".";
  return fmt::format(
      "Its rows have too few keys to fill more partitions. Shuffle by more columns, or call "
      "repartition({:.0f}) before the costly step.",
      context.number("slots"));
}

std::string split_advice(const AdviceContext& context) {
  if (!context.is_sql() && context.attribute("format") == "text")
    return fmt::format(
        "Pass minPartitions={0:.0f} to textFile(). For gzip files, which cannot be split, call "
        "repartition({0:.0f}) instead.",
        context.number("slots"));
  return fmt::format(
      "Lower {}. A Parquet file splits only between its row groups, so if that adds only "
      "empty tasks, call repartition({:.0f}) after reading it.",
      smaller_splits(context), context.number("slots"));
}

std::string too_few_tasks_advice(const AdviceContext& context) {
  const std::string_view limit = context.finding.evidence.text("task_limit").value_or("");
  if (limit == "adaptive") return adaptive_advice(context);
  if (limit == "large_splits") return split_advice(context);
  if (std::string advice = more_partitions_by_setting(context, limit); !advice.empty())
    return advice;
  const std::string_view fix = fix_for(fixes_by_task_limit, limit);
  std::string advice =
      fmt::format(fmt::runtime(fix.empty() ? "Call repartition({0}) before its costly step." : fix),
                  fmt::format("{:.0f}", context.number("slots")),
                  fmt::format("{:.0f}", context.number("tasks")));
  // A text file can be split anywhere, whereas a small Parquet file has a single row group.
  if (limit == "small_input" && context.is_sql() && context.number("bytes_read") > 0 &&
      is_one_of(context.attribute("format"), std::array{"csv", "json", "text"}))
    advice += fmt::format(" Or lower {}.", smaller_splits(context));
  return advice;
}

std::string starved_advice(const AdviceContext& context) {
  if (context.is_local() || context.value(conf::locality_wait) == 0) return "";
  return fmt::format("Tasks may be waiting for a core near their data. Lower {}.",
                     context.moved(conf::locality_wait, 0));
}

std::string acquiring_advice(const AdviceContext& context) {
  if (context.allocates_dynamically() && context.value(conf::min_executors) == 0 &&
      context.value(conf::initial_executors) == 0 && context.value(conf::executors) == 0) {
    return fmt::format(
        "Dynamic allocation asks for executors only once tasks are waiting. Set {} or more, so "
        "that "
        "they start with the driver.",
        context.assigned(conf::initial_executors, 1));
  }
  switch (context.platform()) {
    case Platform::databricks:
      return "Start the cluster from a pool of idle instances, or share one cluster among the "
             "job's tasks.";
    case Platform::kubernetes:
      return "Check the executor pods' events for a wait on new nodes or on the image. Keep nodes "
             "ready, with the image pulled.";
    case Platform::yarn:
      return "Check whether YARN's queue was full. If it was not, keep Spark's jars on the cluster "
             "with spark.yarn.archive, so that no run uploads them.";
    default:
      return "Check whether other applications held the cluster's workers.";
  }
}

// Object stores have no rename, so the usual committer copies every file, one after the other.
std::string committing_advice(const AdviceContext& context) {
  std::string fewer_files =
      "Write fewer files: repartition() by the partitionBy() columns before the write.";
  if (context.platform() == Platform::databricks || context.is_local()) return fewer_files;
  return fewer_files +
         " On S3 or another object store, use its own committer or a table format such as Iceberg, "
         "which rename nothing.";
}

std::string gaps_advice(const AdviceContext& context) {
  const std::string_view activity = context.finding.evidence.text("activity").value_or("program");
  if (activity == "acquiring") return acquiring_advice(context);
  if (activity == "committing") return committing_advice(context);
  if (const std::string_view fix = fix_for(fixes_by_activity, activity); !fix.empty())
    return std::string(fix);
  return sentences(activity == "interactive"
                       ? "Stop the session when you are done, or run the work as a job."
                       : "Move that work into tasks, or stop Spark before it. "
                         "--report=critical_path shows which stage each gap precedes.",
                   release_idle_executors(context));
}

}  // namespace

std::string idle_advice(const AdviceContext& context) {
  if (context.finding.cause == "too_few_tasks") return too_few_tasks_advice(context);
  return context.finding.cause == "starved" ? starved_advice(context) : gaps_advice(context);
}

// The call site tells a loop of the program's from one inside a library.
std::string many_small_jobs_advice(const AdviceContext& context) {
  const std::string_view call = context.finding.evidence.text("job_label").value_or("");
  constexpr std::array readers{"load at", "parquet at", "orc at",
                               "csv at",  "json at",    "Listing leaf files"};
  if (context.finding.evidence.text("noun") == "job" && starts_with_any(call, readers)) {
    return "Each spark.read lists its files and reads their schema. Pass all paths to one read, "
           "give it a schema(), or keep the tables in a catalog.";
  }
  constexpr std::array algorithms{"LossFunction",    "LBFGS",           "KMeans",    "RandomForest",
                                  "GradientBoosted", "GradientDescent", "ALS.scala", "Pregel"};
  if (contains_any(call, algorithms))
    return "These are an algorithm's iterations, on too little data to fill the cluster. Lower "
           "maxIter, fit several models at once, or use fewer executors.";
  return "Replace the loop with one query: groupBy() the value that it loops over, or put all the "
         "aggregates in one agg(). If the iterations do different work, run them from several "
         "threads.";
}

}  // namespace spark
