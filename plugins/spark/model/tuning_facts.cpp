#include "spark/model/tuning_facts.hpp"

#include <array>

#include "spark/text.hpp"

namespace spark {
namespace {

// A figure of 0 is left out.
using Figures = std::map<std::string_view, std::int64_t>;

void raise_to(std::int64_t& figure, std::int64_t other) { figure = std::max(figure, other); }

void add_executors(const Application& app, Figures& figures) {
  std::set<std::string_view> hosts;
  std::map<std::int64_t, std::int64_t> changes;  // by time
  for (const auto& [id, executor] : app.executors) {
    if (!executor.added_ms) continue;
    if (executor.host) hosts.insert(*executor.host);
    raise_to(figures["executor_cores"], executor.cores.value_or(0));
    ++changes[*executor.added_ms];
    if (executor.removal && executor.removal->time_ms) --changes[*executor.removal->time_ms];
  }
  std::int64_t running = 0;
  for (const auto& [time_ms, change] : changes) raise_to(figures["executors"], running += change);
  figures["hosts"] = std::ssize(hosts);
}

void add_cluster_limits(const Application& app, Figures& figures) {
  constexpr std::int64_t mebibyte = 1 << 20, most = 1 << 30;
  const auto number = [&](std::string_view text) {
    return std::clamp<std::int64_t>(whole_number(text).value_or(0), 0, most);
  };
  std::string master(app.property("spark.master"));
  std::erase(master, ' ');
  if (master.starts_with("yarn"))
    figures["max_executor_bytes"] = number(app.max_container_mb) * mebibyte;
  // The master local-cluster[2,4,1024] has 2 workers, each with 4 cores and 1024 MiB.
  const std::string_view sizes = text_after(master, "local-cluster[").value_or("");
  const auto parts = sdk::split(sizes.substr(0, sizes.find(']')), ',');
  if (parts.size() != 3) return;
  figures["cluster_cores"] = number(parts[0]) * number(parts[1]);
  figures["max_executor_bytes"] = number(parts[2]) * mebibyte;
}

// The stages of one kind that have many short tasks.
class ShortStages {
 public:
  void add(const StageFacts::Totals& stage) {
    constexpr std::int64_t min_tasks = 50, max_mean_ms = 250;
    if (stage.tasks < min_tasks || stage.run_ms / stage.tasks > max_mean_ms) return;
    run_ms_ += static_cast<double>(stage.run_ms);
    if (stage.run_ms >= costliest_.run_ms) costliest_ = stage;
  }
  // Returns the costliest stage's number of tasks, or 0 if these stages matter little to the run.
  std::int64_t tasks(double all_run_ms) const {
    constexpr double min_share = 0.2, min_run_ms = 3000;
    return run_ms_ >= std::max(all_run_ms * min_share, min_run_ms) ? costliest_.tasks : 0;
  }

 private:
  double run_ms_ = 0;
  StageFacts::Totals costliest_;
};

// Such a stage may start threads of its own.
bool runs_own_code(const StageFacts& stage) {
  constexpr std::array own_code{"Python", "Pandas", "Arrow", "Map", "Object", "Gpu", "RDD"};
  if (stage.opens_table) return false;
  return stage.operators.empty() || stage.runs_python ||
         std::ranges::any_of(own_code, [&](const char* word) { return stage.has_operator(word); });
}

void add_stages(const StageCatalogue& stages, Figures& figures) {
  double all_run_ms = 0;
  ShortStages scans, shuffles, rdd_stages;
  for (const auto& [id, stage] : stages.all()) {
    const StageFacts::Totals& totals = stage.totals;
    if (totals.tasks == 0) continue;
    all_run_ms += static_cast<double>(totals.run_ms);
    raise_to(figures["largest_shuffle_bytes"],
             std::max(totals.shuffle_read_bytes, totals.shuffle_write_bytes));
    // Even a task with room to spare may spill a little.
    constexpr std::int64_t noise_divisor = 100;
    raise_to(
        figures["spilled"],
        totals.spilled_bytes > (totals.input_bytes + totals.shuffle_read_bytes) / noise_divisor);
    raise_to(figures["runs_own_code"], runs_own_code(stage));
    if (stage.operators.empty() && (stage.source == "parallelize" || stage.source == "shuffle"))
      rdd_stages.add(totals);
    if (totals.shuffle_read_bytes > 0) {
      // A task takes about this long to start. That time is not work, so it is left out here.
      constexpr std::int64_t start_ms = 50;
      raise_to(figures["longest_shuffle_ms"], totals.run_ms - totals.tasks * start_ms);
      if (!stage.operators.empty()) shuffles.add(totals);
    } else if (stage.source == "files" && !stage.operators.empty()) {
      raise_to(figures["largest_scan_bytes"], totals.input_bytes);
      scans.add(totals);
    }
  }
  figures["short_scan_tasks"] = scans.tasks(all_run_ms);
  figures["short_shuffle_tasks"] = shuffles.tasks(all_run_ms);
  figures["short_rdd_tasks"] = rdd_stages.tasks(all_run_ms);
  figures["caches"] = stages.has_cached_data();
}

// A task that writes to another system may do so twice if Spark starts a second copy of it.
bool may_write_outside(const Application& app) {
  constexpr std::array writers{"foreach",   "jdbc at",      "save at",           "start at",
                               "runJob at", "saveAsHadoop", "saveAsNewAPIHadoop"};
  return std::ranges::any_of(app.stages, [&](const auto& each) {
    return starts_with_any(each.second.info.name, writers);
  });
}

}  // namespace

void describe_tuning_facts(const Application& app, const StageCatalogue& stages, sdk::Run& run) {
  Figures figures{{"may_write_outside", may_write_outside(app)}};
  add_executors(app, figures);
  add_cluster_limits(app, figures);
  add_stages(stages, figures);
  for (const auto& [name, figure] : figures) {
    if (figure > 0) run.set_attribute(name, std::to_string(figure));
  }
  // A task takes a share of an executor, and has no request of its own.
  run.set_attribute("requests", "none");
  constexpr std::array default_names{"pyspark-shell", "PySparkShell", "Spark shell",
                                     "Databricks Shell", "SparkR"};
  if (is_one_of(app.start.name.value_or(""), default_names) && !app.is_databricks())
    run.set_attribute("name_is_default", "true");
  if (app.spark_properties.empty()) {
    run.set_attribute("tuning_needs",
                      "The log lacks the run's settings. Record the whole event log, "
                      "including the first part of a rolling one.");
  } else if (app.stages.empty()) {
    run.set_attribute("tuning_needs",
                      "No stage ran. Record a run that does the job's work, with "
                      "spark.eventLog.enabled=true.");
  }
}

}  // namespace spark
