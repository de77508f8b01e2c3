// Words the advice for skew. For a join, it follows Spark's rule OptimizeSkewedJoin, which splits a
// partition that exceeds both a threshold and a multiple of the median. The pieces are of the
// advisory size, and the rule gives up if the split would cost another shuffle.
#include "spark/advice/skew_advice.hpp"

#include <fmt/format.h>

#include "spark/advice/executor_advice.hpp"
#include "spark/advice/memory_advice.hpp"
#include "spark/advice/partition_advice.hpp"
#include "spark/advice/wording.hpp"

namespace spark {
namespace {

constexpr std::string_view salt_hot_keys =
    "filter out or salt the hot keys, which are often null or a default";
// After a split into this many pieces, the largest task no longer sets the stage's time.
constexpr double pieces_of_hot_partition = 8;

double size_of_pieces(const AdviceContext& context) {
  const double piece_bytes = context.number("longest_bytes_read") / pieces_of_hot_partition;
  return whole_mebibytes(std::min(piece_bytes, conf::advisory_size.by_default));
}

bool can_force_split(const AdviceContext& context) {
  return context.version() >= Version(3, 3) && !context.is_on(conf::forced_splitting.name, false);
}

// Returns the settings that keep Spark from splitting the hot partition, each with its new value.
std::vector<std::string> changes_to_split_join(const AdviceContext& context) {
  std::vector<std::string> changes;
  if (!context.is_adaptive()) changes.push_back(context.turned_on(conf::adaptive));
  if (!context.is_on(conf::skew_splitting.name, true))
    changes.push_back(context.turned_on(conf::skew_splitting));
  // The task read both sides, but Spark tests each alone. The larger side has at least half.
  if (const double side_bytes = context.number("longest_bytes_read") / 2; side_bytes > 0) {
    if (context.value(conf::skew_threshold) >= side_bytes)
      changes.push_back(context.assigned(conf::skew_threshold, size_of_pieces(context)));
    if (context.value(conf::advisory_size) > side_bytes / 2)
      changes.push_back(context.assigned(conf::advisory_size, size_of_pieces(context)));
    const double factor = context.value(conf::skew_factor);
    if (factor > 2 && 2 * side_bytes <= factor * context.number("median_bytes_read"))
      changes.push_back(context.assigned(conf::skew_factor, 2));
  }
  if (context.attribute("join_feeds_same_key") == "true" && can_force_split(context))
    changes.push_back(context.turned_on(conf::forced_splitting));
  return changes;
}

// Returns a clause.
std::string split_join(const AdviceContext& context) {
  const bool cannot_split =
      context.is_streaming() || context.version() < Version(3, 0) ||
      (context.attribute("join_feeds_same_key") == "true" && context.version() < Version(3, 3)) ||
      (context.runs_operator({"ShuffledHashJoin"}) && context.version() < Version(3, 2));
  if (cannot_split) return fmt::format("broadcast the smaller side, or {}", salt_hot_keys);
  if (const auto changes = changes_to_split_join(context); !changes.empty())
    return fmt::format("set {}, so that Spark splits the hot partition", listed(changes));
  if (context.number("longest_bytes_read") == 0) {
    return fmt::format("lower {} and {} to a fraction of the hot partition's size",
                       conf::skew_threshold.name, conf::advisory_size.name);
  }
  // The partition passes every test. It may be on the side of an outer join that cannot be split.
  if (context.attribute("operators").empty() && can_force_split(context))
    return fmt::format("set {}, as the partition is already large enough to split",
                       context.turned_on(conf::forced_splitting));
  return fmt::format("{}. Spark could not split this join, though the partition is large enough",
                     salt_hot_keys);
}

std::string uneven_input_advice(const AdviceContext& context) {
  const std::string_view source = context.attribute("source");
  if (source == "jdbc") {
    return "The table is split unevenly. Choose a partitionColumn whose values are spread evenly, "
           "and set lowerBound and upperBound to its real range.";
  }
  if (source == "cache") return "The cached partitions are uneven: repartition() before caching.";
  if (!source.empty() && source != "files")
    return "The input is split unevenly: repartition() it before the costly step.";
  // A task that read more than the setting allows had a file or a row group that cannot be split.
  const double longest_bytes = context.number("longest_bytes_read");
  if (context.is_sql() && longest_bytes > pieces_of_hot_partition * mebibyte &&
      longest_bytes <= context.value(conf::split_size)) {
    // If the other tasks got nothing, the file is split already, but only its row groups count.
    const AdviceContext splits = context.suggesting_if(context.finding.cause != "others_empty");
    return fmt::format(
        "The input is split unevenly. Set {}. A gzip file or a Parquet row group cannot be "
        "split, so write those smaller.",
        for_split_size(splits, size_of_pieces(context))
            .changed(conf::split_size, size_of_pieces(context)));
  }
  return "The input is split unevenly. Write it in more, even pieces (smaller Parquet row groups, "
         "no large gzip files), or repartition() right after reading it.";
}

}  // namespace

std::string skew_advice(const AdviceContext& context) {
  const std::string_view cause = context.finding.cause;
  if (cause == "only_slow" || cause == "unknown") {
    if (context.number("gc_ns") > 0) return gc_advice(context);
    return sentences("Look for costly records, or a UDF that waits on another system.",
                     speculate_on_slow_tasks(context));
  }
  if (!context.reads_shuffle()) return uneven_input_advice(context);
  if (context.runs_operator({"SortMergeJoin", "ShuffledHashJoin", "ShuffledSymmetricHashJoin"}))
    return as_sentence(split_join(context));
  if (cause == "others_empty") {
    return "The shuffle has fewer keys than partitions. Partition by more columns, or salt the "
           "key.";
  }
  if (!context.is_sql()) {
    return fmt::format("Combine before the shuffle (reduceByKey, not groupByKey), or {}.",
                       salt_hot_keys);
  }
  if (context.runs_operator({"Window"})) {
    return "A window keeps all rows of a key in one task. Filter out the hot keys, which are often "
           "null or a default, or add a column to its PARTITION BY.";
  }
  if (!context.attribute("operators").empty())
    return fmt::format("Partition by more columns, or {}.", salt_hot_keys);
  return fmt::format("If this is a join, {}. If not, salt the hot keys.",
                     split_join(context.as_alternative()));
}

}  // namespace spark
