#include "toil/reports.hpp"

#include <algorithm>
#include <deque>

#include "toil/python.hpp"

namespace toil {
namespace {

using sdk::Type;

constexpr std::array<std::string_view, categories.size()> units{"s",   "core_s", "core_s",
                                                                "KiB", "bytes",  "cores"};

sdk::Column figure_column(std::string_view name, Category category) {
  return {name, Type::real, units[category]};
}

sdk::Column count_column(std::string_view name) { return {name, Type::integer, "count"}; }

// Toil records sizes as whole numbers, so show them as integers whenever that is exact.
sdk::Value size_cell(std::optional<double> size) {
  const sdk::Figure whole = rounded(size);
  return whole && static_cast<double>(*whole) == size ? sdk::Value(whole) : sdk::Value(size);
}

void write_summary(const Summary& summary, sdk::Run& run) {
  const sdk::Table table = run.table("summary", {{"batch_system"},
                                                 figure_column("default_cores", cores),
                                                 {"default_memory", Type::integer, "bytes"},
                                                 figure_column("max_cores", cores),
                                                 figure_column("total_run_time", time),
                                                 figure_column("total_clock", clock),
                                                 count_column("workers"),
                                                 count_column("jobs"),
                                                 count_column("job_types"),
                                                 count_column("min_number_per_worker"),
                                                 count_column("median_number_per_worker"),
                                                 {"average_number_per_worker", Type::real, "count"},
                                                 count_column("max_number_per_worker")});
  const Settings& settings = summary.settings;
  const Figures& per_worker = summary.jobs_per_worker;
  run.add_row(table,
              {settings.batch_system, number_in(settings.default_cores),
               rounded(number_in(settings.default_memory)), number_in(settings.max_cores),
               summary.total_run_time_s, summary.total_clock_s, rounded(summary.workers.count),
               rounded(summary.jobs.count), summary.job_types.size(), rounded(per_worker[min]),
               rounded(per_worker[median]), per_worker[average], rounded(per_worker[max])});
}

void write_aggregates(std::string_view report, const std::vector<const Aggregate*>& aggregates,
                      sdk::Run& run) {
  std::deque<std::string> keys;
  std::vector<sdk::Column> columns{{"name"}, count_column("total_number")};
  for (const Category category : categories) {
    for (const Field field : fields) {
      columns.push_back(
          figure_column(keys.emplace_back(figure_key(field, category_names[category])), category));
    }
  }
  columns.push_back(count_column("excess_cpu"));

  const sdk::Table table = run.table(report, columns);
  for (const Aggregate* aggregate : aggregates) {
    std::vector<sdk::Value> row{aggregate->name, rounded(aggregate->count)};
    for (const Figures& figures : aggregate->figures) {
      row.insert(row.end(), figures.begin(), figures.end());
    }
    row.emplace_back(aggregate->excess_cpu);
    run.add_row(table, row);
  }
}

// Returns `columns`, then the usage columns that jobs and workers share, and then `last`.
std::vector<sdk::Column> with_usage(std::vector<sdk::Column> columns, const sdk::Column& last) {
  for (const Category category : shown_categories) {
    columns.push_back(figure_column(category_names[category], category));
  }
  columns.insert(columns.end(), {figure_column("requested_cores", cores), last});
  return columns;
}

void write_jobs(const Store& store, sdk::Run& run) {
  const sdk::Table table =
      run.table("jobs", with_usage({{"name"}, {"worker"}, {"start", Type::real, "epoch_s"}},
                                   {"succeeded", Type::boolean}));
  for (const StatsFile& file : store.files) {
    for (const Job& job : file.jobs) {
      const Usage& usage = job.usage;
      run.add_row(table, {job.type, file.name, job.start_s, usage.time_s, usage.clock_s,
                          usage.time_s ? sdk::Value(store.wait_s(usage)) : sdk::Value(),
                          size_cell(usage.memory_kib.value_or(0)), size_cell(usage.disk_bytes),
                          store.cores(usage), job.succeeded});
    }
  }
}

void write_workers(const Store& store, sdk::Run& run) {
  const sdk::Table table = run.table(
      "workers", with_usage({{"worker"}, count_column("jobs")}, {"failed", Type::boolean}));
  for (const StatsFile& file : store.files) {
    if (!file.is_worker) continue;
    const Usage& usage = file.usage;
    run.add_row(table, {file.name, file.jobs.size(), usage.time_s, usage.clock_s,
                        usage.time_s ? sdk::Value(store.wait_s(usage)) : sdk::Value(),
                        size_cell(usage.memory_kib), size_cell(usage.disk_bytes),
                        store.cores(usage), file.worker_failed()});
  }
}

void write_efficiency(const Store& store, sdk::Run& run) {
  const sdk::Table table = run.table("efficiency", {{"name"},
                                                    figure_column("reserved_core_s", clock),
                                                    figure_column("used_core_s", clock),
                                                    {"efficiency", Type::real, "ratio"},
                                                    figure_column("max_requested_cores", cores),
                                                    figure_column("max_used_cores", cores)});
  for (const auto& [type, usages] : usage_by_type(store)) {
    std::vector<double> reserved;
    std::vector<double> used;
    double max_requested = 0;
    std::optional<double> max_used;
    for (const Usage* usage : usages) {
      const double time_s = usage->time_s.value_or(0);
      reserved.push_back(time_s * store.cores(*usage));
      used.push_back(usage->clock_s.value_or(0));
      max_requested = std::max(max_requested, store.cores(*usage));
      if (time_s > 0) max_used = std::max(max_used.value_or(0), used.back() / time_s);
    }
    const double reserved_s = python_sum(reserved);
    const double used_s = python_sum(used);
    run.add_row(table, {type, reserved_s, used_s,
                        reserved_s > 0 ? sdk::Value(used_s / reserved_s) : sdk::Value(),
                        max_requested, max_used});
  }
}

void write_messages(const Store& store, sdk::Run& run) {
  const sdk::Table table = run.table("messages", {{"worker"}, {"level", Type::integer}, {"text"}});
  for (const StatsFile& file : store.files) {
    for (const Message& message : file.messages) {
      run.add_row(table, {file.name, message.level, message.text});
    }
  }
}

}  // namespace

std::vector<sdk::Report> declared_reports() {
  return {{"summary", "Settings, run time and counts"},
          {"totals", "The figures of `toil stats` over all workers and jobs"},
          {"job_types", "The figures of `toil stats` for each job type"},
          {"jobs", "Each job attempt"},
          {"workers", "Each worker process"},
          {"efficiency", "CPU used against cores reserved, by job type"},
          {"messages", "What the jobs logged to the leader"}};
}

bool wants_summary_reports(const sdk::Call& call) {
  return call.wants_report("summary") || call.wants_report("totals") ||
         call.wants_report("job_types");
}

void write_summary_reports(const sdk::Call& call, const Summary& summary, const Options& options,
                           sdk::Run& run) {
  if (call.wants_report("summary")) write_summary(summary, run);
  if (call.wants_report("totals"))
    write_aggregates("totals", {&summary.workers, &summary.jobs}, run);
  if (call.wants_report("job_types")) {
    write_aggregates("job_types", sorted_job_types(summary, options), run);
  }
}

void write_record_reports(const sdk::Call& call, const Store& store, sdk::Run& run) {
  if (call.wants_report("jobs")) write_jobs(store, run);
  if (call.wants_report("workers")) write_workers(store, run);
  if (call.wants_report("efficiency")) write_efficiency(store, run);
  if (call.wants_report("messages")) write_messages(store, run);
}

void mark_record_reports_unavailable(sdk::Run& run) {
  for (const char* report :
       {"jobs", "workers", "efficiency", "messages", "resources", "slowest", "events"}) {
    run.mark_unavailable(report,
                         "it needs the job store, since saved --raw output has only totals");
  }
}

}  // namespace toil
