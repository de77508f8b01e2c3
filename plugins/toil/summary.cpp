#include "toil/summary.hpp"

#include <algorithm>

#include "toil/python.hpp"

namespace toil {
namespace {

// Toil's median is the upper of the middle two values, and Toil sums in ascending order.
Figures figures_of(std::vector<double> values) {
  if (values.empty()) values.push_back(0);
  std::ranges::sort(values);
  const double sum = python_sum(values);
  return {sum, values[values.size() / 2], sum / static_cast<double>(values.size()), values.front(),
          values.back()};
}

Aggregate aggregate(std::string_view name, const std::vector<const Usage*>& usages,
                    const Store& store) {
  std::array<std::vector<double>, categories.size()> values;
  std::int64_t excess_cpu = 0;
  for (const Usage* usage : usages) {
    values[time].push_back(usage->time_s.value_or(0));
    values[clock].push_back(usage->clock_s.value_or(0));
    values[wait].push_back(store.wait_s(*usage));
    values[memory].push_back(usage->memory_kib.value_or(0));
    values[disk].push_back(usage->disk_bytes.value_or(0));
    values[cores].push_back(store.cores(*usage));
    excess_cpu += store.spare_core_s(*usage) < 0 ? 1 : 0;
  }
  Aggregate result{std::string(name), static_cast<double>(usages.size()), {}, excess_cpu};
  for (const Category category : categories) {
    result.figures[category] = figures_of(std::move(values[category]));
  }
  return result;
}

}  // namespace

std::map<std::string_view, std::vector<const Usage*>> usage_by_type(const Store& store) {
  std::map<std::string_view, std::vector<const Usage*>> by_type;
  for (const StatsFile& file : store.files) {
    for (const Job& job : file.jobs) by_type[job.type].push_back(&job.usage);
  }
  return by_type;
}

Summary summarise(const Store& store) {
  std::vector<const Usage*> workers;
  std::vector<const Usage*> jobs;
  std::vector<double> jobs_run;
  for (const StatsFile& file : store.files) {
    if (file.is_worker) workers.push_back(&file.usage);
    // Toil counts an empty `workers` object here, though not as a worker.
    if (file.has_workers_key) jobs_run.push_back(file.jobs_run.value_or(0));
    for (const Job& job : file.jobs) jobs.push_back(&job.usage);
  }
  Summary summary{leader_total(store, &StatsFile::total_time_s).value_or(0),
                  leader_total(store, &StatsFile::total_clock_s).value_or(0),
                  store.settings,
                  aggregate("worker", workers, store),
                  aggregate("jobs", jobs, store),
                  figures_of(std::move(jobs_run))};
  for (const auto& [type, usages] : usage_by_type(store)) {
    summary.job_types.push_back(aggregate(type, usages, store));
  }
  return summary;
}

std::int64_t span_of_jobs_ns(const Store& store) {
  // An impossible time must not widen the span. The host warns about it.
  std::int64_t first_ns = sdk::year_2100_ns, last_ns = 0, longest_ns = 0;
  for (const StatsFile& file : store.files) {
    for (const Job& job : file.jobs) {
      const std::int64_t time_ns = rounded(job.usage.time_s, ns_per_s).value_or(0);
      if (time_ns < 0 || time_ns > sdk::longest_duration_ns) continue;
      longest_ns = std::max(longest_ns, time_ns);
      const std::int64_t start_ns = job.start_ns.value_or(0);
      if (start_ns < sdk::year_1990_ns || start_ns > sdk::year_2100_ns) continue;
      first_ns = std::min(first_ns, start_ns);
      last_ns = std::max(last_ns, start_ns + time_ns);
    }
  }
  return std::max(longest_ns, last_ns - first_ns);
}

std::optional<double> leader_total(const Store& store, std::optional<double> StatsFile::*figure) {
  std::vector<double> values;
  for (const StatsFile& file : store.files) {
    if (const std::optional<double>& value = file.*figure) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(python_sum(values));
}

}  // namespace toil
