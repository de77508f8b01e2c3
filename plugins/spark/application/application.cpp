#include "spark/application/application.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "spark/application/end_reason.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

ListedTask to_listed_task(const TaskEnd& task) {
  const TaskInfo& info = task.info;
  return {info.stage,
          info.id,
          info.attempt,
          !info.failed && !info.killed,
          task.duration_ms(),
          task.metrics.shuffle_read_bytes(),
          task.metrics.peak_execution_bytes.value_or(0),
          full_text(task.reason)};
}

void override_with(Properties& later, Properties& known) {
  later.merge(known);
  known = std::move(later);
}

}  // namespace

WantedFields fields_for(Needs needs) {
  return {.task_metrics = (needs & need::task_metrics) != 0,
          .accumulables = (needs & need::accumulators) != 0,
          .plans = (needs & (need::plans | need::operators)) != 0,
          .plan_updates = (needs & need::plans) != 0 ||
                          ((needs & need::operators) != 0 && (needs & need::plan_texts) != 0),
          .plan_texts = (needs & need::plan_texts) != 0,
          .descriptions = (needs & need::descriptions) != 0,
          .plan_hashes = (needs & need::plan_hashes) != 0,
          .operator_totals = (needs & need::operators) != 0};
}

void Application::add(Event&& event) {
  ++event_count_;
  std::visit(
      [this](auto& each) {
        if constexpr (requires { each.time_ms; }) note_time(each.time_ms);
        if constexpr (requires { history.add(each); }) {
          if (needs_ & need::history) history.add(each);
        }
        apply(each);
      },
      event);
}

void Application::finish() {
  accumulators.finish();
  for (std::vector<ListedTask>* tasks : {&large_shuffle_readers, &failed_tasks}) {
    std::ranges::stable_sort(*tasks, {}, [](const ListedTask& task) {
      return std::tuple(task.stage, task.id, task.attempt);
    });
  }
}

std::string_view Application::property(std::string_view name) const {
  const auto found = spark_properties.find(name);
  return found == spark_properties.end() ? std::string_view() : found->second;
}

bool Application::is_databricks() const {
  constexpr std::string_view tags = "spark.databricks.clusterUsageTags.";
  const auto next = spark_properties.lower_bound(tags);
  return has_databricks_header_ ||
         (next != spark_properties.end() && next->first.starts_with(tags));
}

bool Application::is_local() const { return is_local_master(property("spark.master")); }

bool Application::is_interactive() const {
  // A cluster that Databricks starts for one job is named after that job.
  if (is_databricks()) {
    const std::string_view cluster = property("spark.databricks.clusterUsageTags.clusterName");
    return !cluster.empty() && !cluster.starts_with("job-") && !cluster.starts_with("dlt-");
  }
  // A script that does not name itself is called "pyspark-shell" too, so that name says nothing.
  constexpr std::array shells{"Spark shell",          "PySparkShell", "SparkR",
                              "livy-session-",        "Zeppelin",     "Thrift JDBC/ODBC Server",
                              "Spark Connect server", "kyuubi_"};
  const bool has_scala_prompt =
      !property("spark.repl.class.uri").empty() || !property("spark.repl.class.outputDir").empty();
  return has_scala_prompt || starts_with_any(start.name.value_or(""), shells);
}

Text Application::spark_version() const {
  const auto tag = [&](const std::string& name) {
    return property("spark.databricks.clusterUsageTags." + name);
  };
  if (tag("clusterAllTags").empty() || tag("clusterId").empty() || tag("clusterName").empty()) {
    return logged_spark_version;
  }
  return std::string(tag("sparkVersion"));
}

void Application::apply(LogStart& event) {
  logged_spark_version = std::move(event.spark_version);
  has_databricks_header_ = event.rollover_number.has_value();
}

void Application::apply(EnvironmentUpdate& event) {
  if (!event.max_container_mb.empty()) max_container_mb = event.max_container_mb;
  override_with(event.spark_properties, spark_properties);
  override_with(event.system_properties, system_properties);
  override_with(event.classpath, classpath);
}

Executor& Application::executor(const std::string& id) {
  return executors.try_emplace(id, Executor{executors.size()}).first->second;
}

void Application::apply(const ExecutorAdded& event) {
  Executor& known = executor(event.executor);
  if (!known.cores) known.added_ms = event.time_ms;
  known.host = event.host;
  known.cores = event.cores;
  known.profile = event.profile;
  known.devices = event.devices;
  known.removal.reset();
}

void Application::apply(const ExecutorRemoved& event) {
  Executor& known = executor(event.executor);
  known.removal = event;
  known.registered_after_removal = false;
}

void Application::apply(const BlockManagerAdded& event) {
  // Every driver has a block manager, but the driver is an executor only in local mode.
  if (event.id.executor == "driver" && !executors.contains("driver")) return;
  Executor& known = executor(event.id.executor);
  if (!known.added_ms) known.added_ms = event.time_ms;
  if (!known.host) known.host = event.id.host;
  known.max_memory = event.max_memory;
  if (event.max_on_heap) known.max_on_heap = event.max_on_heap;
  if (event.max_off_heap) known.max_off_heap = event.max_off_heap;
  known.registered_after_removal = known.removal.has_value();
}

void Application::apply(JobStart& event) {
  // As in Spark's UI, a job without a description takes the name of its last stage.
  const auto last = std::ranges::max_element(event.stages, {}, &StageInfo::id);
  if (event.label.empty() && last != event.stages.end()) event.label = label_of(last->name);
  std::erase_if(event.tuning,
                [&](const auto& each) { return property(each.first) == each.second; });
  jobs[event.id] = {true,
                    event.time_ms,
                    std::move(event.stage_ids),
                    event.execution,
                    std::move(event.label),
                    std::move(event.tuning),
                    std::move(event.batch)};
}

void Application::apply(const JobEnd& event) {
  Job& job = jobs[event.id];
  job.end = event;
  job.end_event_index = event_count_;
}

void Application::apply(StageSubmitted& event) {
  note_time(event.info.submitted_ms);
  const StageAttemptId id = event.info.id;
  stages[id] = {std::move(event.info), false};
}

void Application::apply(StageCompleted& event) {
  note_time(event.info.completed_ms);
  if (needs_ & need::accumulators) accumulators.add(event);
  const StageAttemptId id = event.info.id;
  stages[id] = {std::move(event.info), true};
}

void Application::apply(const TaskStart& event) {
  note_time(event.info.launch_ms);
  has_task_starts = true;
  if (!spare_task_nodes_.empty()) {
    spare_task_nodes_.back().key() = event.info.id;
    running_tasks.insert(running_tasks.end(), std::move(spare_task_nodes_.back()));
    spare_task_nodes_.pop_back();
  }
  running_tasks[event.info.id] = event.info;
}

void Application::apply(const TaskEnd& event) {
  note_time(event.info.finish_ms);
  if (auto ended = running_tasks.extract(event.info.id)) {
    spare_task_nodes_.push_back(std::move(ended));
  } else if (event.reason.kind == "Success") {
    ++ends_without_start;
  }
  if (event.reason.kind == "Success") ++succeeded_tasks[event.info.stage.stage];
  if (!elapsed(event.info.launch_ms, event.info.finish_ms)) ++tasks_without_duration;
  if (!event.info.launch_ms || !event.info.finish_ms) ++tasks_without_times;
  accumulators.add(event);
  if (needs_ & need::task_totals) {
    task_totals[event.info.stage].add(event);
    if (event.metrics.shuffle_read_bytes() > large_shuffle_read_bytes) {
      large_shuffle_readers.push_back(to_listed_task(event));
    }
  }
  if ((needs_ & need::failed_tasks) && (event.info.failed || event.info.killed)) {
    failed_tasks.push_back(to_listed_task(event));
  }
}

void Application::apply(SqlExecutionStart& event) {
  executions[event.execution] = {.started = true,
                                 .root = event.root_execution,
                                 .description = std::move(event.description),
                                 .label = std::move(event.label),
                                 .plan_hash = event.plan_hash,
                                 .scan_paths = std::move(event.scan_paths),
                                 .start_ms = event.time_ms};
  apply(static_cast<SqlAdaptiveExecutionUpdate&>(event));
}

void Application::apply(SqlAdaptiveExecutionUpdate& event) {
  Execution& execution = executions[event.execution];
  execution.plan = Plan(std::move(event.plan));
  execution.plan_text = std::move(event.plan_text);
}

void Application::apply(const SqlExecutionEnd& event) {
  const auto known = executions.find(event.execution);
  const bool has_start = known != executions.end() && known->second.started;
  Execution& query = has_start ? known->second : unstarted_queries[event.execution];
  query.end_ms = event.time_ms;
  query.end_event_index = event_count_;
  query.has_succeeded = event.error == "";
  if (event.error != "") query.error = event.error;
  if (event.time_ms && !(needs_ & need::plans)) query.plan = {};
}

void Application::apply(const DriverAccumUpdates& event) {
  if (needs_ & need::accumulators) accumulators.add(event);
}

}  // namespace spark
