#include "spark/advice/plan_advice.hpp"

#include <cmath>

#include <fmt/format.h>

#include "spark/advice/partition_advice.hpp"
#include "spark/text.hpp"
#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

// Returns "[day, week]" for "[day, week], [day, week], Inner". The join type may also come first.
std::string keys_in(std::string_view detail) {
  const std::size_t start = detail.find('['), end = detail.find("], [");
  return end == std::string_view::npos || start > end
             ? ""
             : std::string(detail.substr(start, end + 1 - start));
}

std::string join_problem(const Case& finding) {
  const std::string_view type = finding.evidence.text("operator_name").value_or("");
  if (contains(type, "NestedLoop") || contains(type, "Cartesian"))
    return "This join has no keys, so it pairs all rows.";
  const std::string keys = keys_in(finding.group_attributes.text("detail").value_or(""));
  return fmt::format("The join{} matches many rows to many.", keys.empty() ? "" : " on " + keys);
}

std::string row_explosion_advice(const Case& finding) {
  const std::string_view later = finding.evidence.text("reducer_detail").value_or("");
  if (finding.group_attributes.text("role") == "expand") {
    return "Drop the unwanted elements before explode(), with filter() or array_distinct() on the "
           "array, or test them with exists() and do not explode.";
  }
  const std::string too_coarse = join_problem(finding);
  if (finding.cause == "aggregated") {
    return too_coarse +
           " Add any key that is missing, or aggregate each side by the keys before the join.";
  }
  if (finding.evidence.text("reducer_role") == "join") {
    const std::string later_keys = keys_in(later);
    return fmt::format(
        "{} Do the later join{} first, with one side of this one, and add its other keys or "
        "conditions here.",
        too_coarse, later_keys.empty() ? "" : " on " + later_keys);
  }
  if (contains(later, "functions=[]")) {
    return too_coarse + " Call distinct() on each side before the join, or use a left_semi join.";
  }
  return too_coarse +
         " Add any key that is missing, or apply the later filter to a side before the join.";
}

std::string small_files_advice(const AdviceContext& context) {
  const Case& finding = context.finding;
  const double files = finding.evidence.number("suggested_files").value_or(1);
  if (finding.cause == "write") {
    return fmt::format(
        "Each task writes a file for each partition that it has rows of. Call repartition() with "
        "the partitionBy() columns before the write, or partition by fewer values. Without "
        "partitionBy(), call repartition({:.0f}).",
        files);
  }
  // Spark counts 4 MiB for opening a file, so a split size below that gives each file a task.
  constexpr double least_shared_split_bytes = 8 * mebibyte;
  const std::string share_tasks =
      context.value(conf::split_size) >= least_shared_split_bytes
          ? ""
          : fmt::format(
                "Each file gets a task of its own. Set {}. If the scan is still slow, compact the "
                "table: ",
                context.changed(conf::split_size, conf::split_size.by_default));
  return fmt::format(
      "{}rewrite it after repartition() by its partition columns, or repartition({:.0f}) "
      "if it has none. Delta Lake has OPTIMIZE for that, and Iceberg rewrite_data_files.",
      share_tasks.empty() ? "Compact it: " : share_tasks, files);
}

std::string python_udf_advice(const AdviceContext& context) {
  const std::string_view cause = context.finding.cause;
  if (cause == "row_at_a_time") {
    return "Replace it with built-in functions from pyspark.sql.functions. If none will do, make "
           "it a pandas_udf that works on whole columns.";
  }
  // Spark has profiled UDFs since 3.3, and 4.0 has a new profiler.
  const std::string profile =
      context.version() >= Version(4, 0)   ? " spark.sql.pyspark.udf.profiler=perf profiles it."
      : context.version() >= Version(3, 3) ? " spark.python.profile=true profiles it."
                                           : "";
  if (cause == "slow_function") {
    return "Speed up the function itself: open connections and load models once, not for each "
           "row, and send requests in batches." +
           profile;
  }
  if (cause == "per_group") {
    return "Spark calls it once for each group. Use built-in aggregates or window functions, or "
           "group by a coarser key and handle many groups in one call.";
  }
  if (cause == "per_partition") {
    return "Load what it needs once, before its loop over the batches, and work on whole columns, "
           "without apply() or iterrows(). Select only the columns that it uses.";
  }
  return "It gets whole columns already, so look in it for apply() or a loop over the rows, and "
         "use column operations or built-in functions." +
         profile;
}

std::string missed_broadcast_advice(const AdviceContext& context) {
  const Setting& setting = conf::broadcast_threshold;
  // A higher threshold would also broadcast other tables, which may not fit in memory.
  constexpr double max_advised_threshold = 128 * mebibyte;
  const std::string hint =
      fmt::format("Wrap {} in broadcast(), or use a BROADCAST hint in SQL",
                  context.finding.evidence.text("small_table").value_or("the small side"));
  const double threshold = context.value(setting);
  // Spark plans the join from the size of the table's files, and adapts it by the size in memory.
  const double file_bytes = context.number("small_file_bytes");
  const auto with_room_to_grow = [&](double bytes) {
    return std::max(setting.by_default, whole_mebibytes(bytes * 1.25));
  };
  const bool has_small_files =
      file_bytes > 0 && with_room_to_grow(file_bytes) <= max_advised_threshold;
  const double needed = std::max(context.number("small_bytes"), has_small_files ? file_bytes : 0);
  const double advised = with_room_to_grow(needed);
  const bool can_advise_value =
      advised <= max_advised_threshold &&
      (has_small_files || context.is_adaptive() || (threshold <= 0 && file_bytes == 0));
  // The driver and every executor must hold whatever table the threshold lets through.
  const double heap_bytes =
      std::min(context.value(conf::driver_heap), context.value(heap_of_tasks(context)));
  const AdviceContext raise =
      context.suggesting_if(advised * max_expansion_in_memory <= heap_bytes / 2);
  const std::string now = context.with_value(setting.name, "10m");
  if (threshold <= 0) {
    return fmt::format(
        "{}. {} turns broadcasts off{}.", hint, now,
        can_advise_value ? fmt::format("; {} would allow this one", raise.suggest(setting, advised))
                         : "");
  }
  if (can_advise_value && needed > threshold)
    return fmt::format("{}. Or raise {}, since it is too low for this table.", hint,
                       raise.moved(setting, advised));
  if (context.number("small_bytes") > threshold)
    return fmt::format("{}. It is larger than {}.", hint, now);
  return hint +
         ". Spark has no statistics that show how small it is, unless a hint chose this join.";
}

std::string nested_loop_advice(const AdviceContext& context) {
  const std::string condition = lower_case(context.attribute("condition"));
  const auto mentions = [&](std::initializer_list<std::string_view> parts) {
    return contains_any(condition, parts);
  };
  if (condition.empty()) {
    return "Join on a key. If every pair is meant, filter or aggregate both sides first, or pair "
           "only the rows that share a coarse key.";
  }
  // Spark writes `a NOT IN (SELECT b ...)` as `(a = b) OR isnull((a = b))`. Spark 2 has || for OR.
  if (mentions({" or isnull((", " || isnull(("}) && mentions({" = "})) {
    return "NOT IN compares every pair because of nulls. Use NOT EXISTS or a left_anti join, "
           "after deciding what a null key should mean.";
  }
  if (mentions({" or ", " || "}) && mentions({" = ", " <=> "})) {
    return "Spark cannot use the keys on either side of an OR. Join once on each equality, and "
           "union the results without the pairs that match twice.";
  }
  if (mentions({"startswith(", "endswith("})) {
    return "Add an equality that the condition implies, such as equal substring()s of both sides, "
           "as long as the shortest pattern.";
  }
  if (mentions({"contains(", " like ", "rlike("})) {
    return "Split the text or array into its items with explode(), and join on equal items.";
  }
  if (!mentions({" < ", " <= ", " > ", " >= "}))
    return "Add an equality between the two sides, so that Spark can join by key.";
  if (context.platform() == Platform::databricks) {
    return "Add a RANGE_JOIN hint, with a bin size near the length of a typical range.";
  }
  return "Add an equal key beside the range: give each value its bucket, floor(value / width), "
         "explode() each range into the buckets that it covers, and join on the bucket too.";
}

std::string unpruned_scan_advice(const AdviceContext& context) {
  const std::string_view columns = context.attribute("partition_columns");
  return fmt::format(
      "Also filter on {}, with the values that this filter implies. If it implies none, partition "
      "or cluster the table by the column that you filter on.",
      columns.empty()
          ? "the table's partition columns"
          : fmt::format("the partition column{} {}", contains(columns, ",") ? "s" : "", columns));
}

}  // namespace

std::optional<std::string> plan_advice(const Case& finding) {
  if (finding.kind == "row_explosion") return row_explosion_advice(finding);
  const AdviceContext context(finding);
  if (finding.kind == "small_files") return small_files_advice(context);
  if (finding.kind == "python_udf") return python_udf_advice(context);
  if (finding.kind == "missed_broadcast") return missed_broadcast_advice(context);
  if (finding.kind == "nested_loop_join") return nested_loop_advice(context);
  if (finding.kind == "unpruned_scan") return unpruned_scan_advice(context);
  return std::nullopt;
}

}  // namespace spark
