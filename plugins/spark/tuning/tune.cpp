// Most suggestions come from the findings' advice. The checks here cover settings whose harm is
// spread over many stages, or hides in the tasks' own time, so that no finding shows it.
#include "spark/tuning/tune.hpp"

#include <fmt/format.h>

#include "spark/tuning/executors.hpp"
#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

// A smaller cut in the number of partitions gains too little.
constexpr double min_cut_ratio = 4;

// Lowers a number of partitions that is far too high. Adaptive execution merges them only for the
// reading stage, so each task of the writing stage still pays for all of them.
void check_shuffle_partitions(const Configuration& config, Changes& changes) {
  // The next run's data may be larger, and spare partitions cost little once they are merged.
  constexpr double headroom_if_merged = 4;
  const Setting& setting = partitions_setting(config);
  const double needed = partitions_needed(config), count = config.value(setting);
  if (changes.has(setting) || needed == 0 || config.is_streaming() || config.run_has("spilled") ||
      config.is_unreadable(setting))
    return;
  const bool merges = config.merges_partitions();
  const double wanted = merges ? std::max(setting.by_default, headroom_if_merged * needed) : needed;
  if (wanted * min_cut_ratio > count) return;
  if (!merges && config.run_figure("short_shuffle_tasks") != count) return;
  changes.set(
      setting, wanted,
      fmt::format("No shuffle has more than {:.0f} MiB, which is little for {:.0f} partitions.",
                  whole_mebibytes(config.run_figure("largest_shuffle_bytes")) / mebibyte, count));
}

// Lowers a parallelism that makes many short RDD tasks. The finding `tiny_tasks` can miss these,
// since the log counts the wait for a Python worker as work.
void check_default_parallelism(const Configuration& config, Changes& changes) {
  const Setting& setting = conf::default_parallelism;
  const double tasks = config.run_figure("short_rdd_tasks");
  const double wanted = std::max(partitions_needed(config), 2 * slots_of_run(config));
  if (changes.has(setting) || tasks != config.value(setting) || wanted * min_cut_ratio > tasks ||
      config.run_has("spilled"))
    return;
  changes.set(
      setting, wanted,
      fmt::format("This setting cuts RDDs into {:.0f} short tasks, for only {:.0f} at a time.",
                  tasks, slots_of_run(config)));
}

void check_split_size(const Configuration& config, Changes& changes) {
  const double tasks = config.run_figure("short_scan_tasks");
  if (changes.has(conf::split_size) || tasks == 0) return;
  const double bytes = split_size_for(config, tasks);
  if (config.value(conf::split_size) * min_cut_ratio >= bytes) return;
  changes.set(conf::split_size, bytes,
              fmt::format("This setting cuts a scan into {:.0f} short tasks.", tasks));
}

// People turn these off to avoid a bug or to read odd data, and the log does not say whether they
// still need to.
void check_switches(const Configuration& config, Changes& changes) {
  for (const std::string_view name :
       {"spark.sql.codegen.wholeStage", "spark.sql.parquet.enableVectorizedReader",
        "spark.sql.parquet.filterPushdown", "spark.python.worker.reuse"}) {
    if (config.is_on(name, true)) continue;
    changes.remark(name,
                   "It is turned off, which makes Spark slower. Remove that line, unless it "
                   "works around an error.");
  }
}

// The conditions that a log cannot check go with the lines that depend on them.
void add_conditions(const Configuration& config, Changes& changes) {
  const auto add = [&](const Setting& each, bool applies, std::string_view sentence) {
    if (changes.has(each) && applies) changes.add_to_reason(each, sentence);
  };
  for (const Setting& each : {conf::driver_heap, conf::executor_heap, conf::overhead,
                              conf::yarn_overhead, conf::python_memory}) {
    add(each, !changes.has_cut(heap_of_tasks(config)),
        "Check that the machines have room for the new size.");
  }
  add(conf::executor_cores, true,
      "With half the cores, each task has twice the heap. The job keeps its speed only if the "
      "cluster has the memory for twice the executors.");
  add(conf::speculation, true, "Remove this line unless the tasks are safe to run twice.");
  add(conf::split_size, !changes.has_cut(conf::split_size),
      "Smaller splits do not divide a gzip file or a Parquet row group.");
  add(conf::broadcast_threshold, changes.new_value(conf::broadcast_threshold) < 0,
      "This turns off all automatic broadcasts. If the query has a broadcast() hint, remove that "
      "instead.");
}

// Runs with other settings may have had more data, and their suggestions may since have been taken.
void heed_outdated_runs(const Configuration& config, const Suggestions& outdated,
                        Changes& changes) {
  for (const Setting& each :
       {conf::driver_heap, conf::executor_heap, conf::executors, conf::total_cores}) {
    if (changes.has_cut(each)) changes.drop(each);
  }
  for (const Suggestion& old : outdated) {
    const Setting* setting = setting_named(old.setting);
    if (!setting) continue;
    if (changes.has_cut(*setting) && !is_cut(*setting, old)) changes.drop(*setting);
    const auto now = setting->read(config.setting(setting->name));
    const auto was = setting->read_plain(old.current), wanted = setting->read_plain(old.suggested);
    if (changes.has(*setting) || !now || !wanted || now == was || (now > was) != (wanted > was))
      continue;
    // Without this line, a file that replaces the earlier one would undo the fix.
    changes.set(*setting, *now,
                "The latest run has this value, so keep it. An earlier run showed: " + old.reason);
  }
}

}  // namespace

Suggestions tune(const analyzer::sdk::Tuning& tuning) {
  const Configuration config(tuning.settings, tuning.run_attributes);
  if (config.run_has("tuning_needs") && tuning.run_count == 1) return {};
  Changes changes(config, tuning.suggestions);
  // Several runs have each been through these checks already.
  if (tuning.run_count == 1) {
    check_shuffle_partitions(config, changes);
    check_default_parallelism(config, changes);
    check_split_size(config, changes);
    const auto knee = std::ranges::find(tuning.suggestions, "slots", &Suggestion::setting);
    if (knee != tuning.suggestions.end()) follow_knee(config, *knee, changes);
    check_switches(config, changes);
    add_conditions(config, changes);
  }
  if (tuning.outdated_run_count > 0) heed_outdated_runs(config, tuning.outdated, changes);
  fit_executors(config, changes);
  return changes.all();
}

}  // namespace spark
