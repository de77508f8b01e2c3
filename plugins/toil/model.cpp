#include "toil/model.hpp"

#include <array>
#include <unordered_map>

#include <fmt/format.h>

namespace toil {
namespace {

constexpr double bytes_per_kib = 1024;

struct Metrics {
  std::array<sdk::Measure, 5> of(const Usage& usage, const Store& store) const {
    // Omit the CPU time of a job without a duration, since it would inflate the core utilisation.
    return {cpu_time(usage.time_s ? rounded(usage.clock_s, ns_per_s) : std::nullopt),
            unused_cpu_time(usage.time_s ? rounded(store.wait_s(usage), ns_per_s) : std::nullopt),
            peak_memory(rounded(usage.memory_kib, bytes_per_kib)),
            disk_bytes(rounded(usage.disk_bytes)), requested_cores(store.cores(usage))};
  }

  sdk::Metric size_metric(std::string_view name, std::string_view description) const {
    return run.metric(
        {.name = name, .unit = "bytes", .description = description, .additive = false});
  }

  const sdk::Run& run;
  sdk::Metric cpu_time = run.metric({"cpu_time", "ns", "CPU time, with that of child processes"});
  sdk::Metric unused_cpu_time =
      run.metric({"unused_cpu_time", "ns", "Core time reserved and not used: Toil's wait"});
  sdk::Metric peak_memory =
      size_metric("peak_memory", "Peak RSS of the worker so far, plus its largest child's");
  sdk::Metric disk_bytes = size_metric("disk_bytes", "Size of the scratch folder at the job's end");
  sdk::Metric requested_cores = run.metric({.name = "requested_cores",
                                            .unit = "cores",
                                            .description = "Cores reserved",
                                            .type = sdk::Type::real,
                                            .additive = false});
};

// Only CWL and WDL names qualify. In a Python workflow, a number in a name could mean anything.
bool is_step_path(std::string_view type) {
  return type.starts_with("CWL") || type.starts_with("ResolveIndirect ") ||
         type.ends_with(".command") || type.ends_with(".inputs");
}

// Removes the indexes that CWL and WDL give to the jobs of a scatter, so that they share a label:
// "CWLJob main.cwl.align.17.bwa.cwl" becomes "CWLJob main.cwl.align.bwa.cwl".
std::string folded_label(std::string_view type) {
  if (!is_step_path(type)) return std::string(type);
  std::vector<std::string_view> parts = sdk::split(type, '.');
  std::erase_if(parts, [](std::string_view part) { return sdk::whole_number(part) >= 0; });
  // A tool defined inline in a workflow has a random id. Its start is enough to tell tools apart.
  constexpr std::size_t shown_of_id = 10;
  for (std::string_view& part : parts) {
    if (part.starts_with("_:")) part = part.substr(0, shown_of_id);
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

void write_settings(const Settings& settings, sdk::Run& run) {
  const auto set = [&](std::string_view key, const std::optional<std::string>& value) {
    if (value) run.set_setting(key, *value);
  };
  set("batchSystem", settings.batch_system);
  set("defaultMemory", settings.default_memory);
  set("defaultCores", settings.default_cores);
  set("maxCores", settings.max_cores);
}

// Toil does not record why a run failed. The last attempt to fail is the one that was not retried.
std::string cause_of_failure(const Store& store) {
  const Job* last = nullptr;
  std::size_t failed_workers = 0;
  for (const StatsFile& file : store.files) {
    failed_workers += file.worker_failed() ? 1 : 0;
    for (const Job& job : file.jobs) {
      if (job.succeeded == false && (!last || job.start_ns > last->start_ns)) last = &job;
    }
  }
  if (last) return "the last job to fail was " + last->type;
  if (failed_workers == 0) return "";
  return fmt::format("{} worker{} failed", failed_workers, failed_workers == 1 ? "" : "s");
}

void write_events(const Store& store, sdk::Run& run) {
  const Metrics metrics{run};
  const sdk::Name task = run.name("task");
  const sdk::Name worker = run.name("worker");
  std::unordered_map<std::string_view, sdk::Name> groups;
  for (const StatsFile& file : store.files) {
    if (!file.is_worker && file.jobs.empty()) continue;
    const sdk::Name resource = run.name(file.name);
    run.describe_resource({.name = resource, .kind = worker, .slots = 1});
    for (const Job& job : file.jobs) {
      sdk::Name& group = groups[job.type];
      if (group == 0) {
        group = run.name(job.type);
        run.describe_group({.name = group,
                            .kind = run.name("job type"),
                            .label = run.name(folded_label(job.type))});
      }
      const sdk::Figure duration_ns = rounded(job.usage.time_s, ns_per_s);
      if (!duration_ns) {
        run.warn({.cause = job.usage.time_s ? "left out a job's time of over 292 years"
                                            : "a job has no time",
                  .detail = file.name,
                  .incomplete = true});
      }
      run.add({.kind = task,
               .name = job.type,
               .group = group,
               .resource = resource,
               .start_ns = job.start_ns,
               .duration_ns = duration_ns,
               .status = job.succeeded == false ? sdk::Status::failed : sdk::Status::ok,
               .measures = std::span<const sdk::Measure>(metrics.of(job.usage, store))});
    }
    if (!file.is_worker) continue;
    run.add({.kind = worker,
             .name = file.name,
             .resource = resource,
             .duration_ns = rounded(file.usage.time_s, ns_per_s),
             .status = file.worker_failed() ? sdk::Status::failed : sdk::Status::ok,
             .measures = std::span<const sdk::Measure>(metrics.of(file.usage, store))});
  }
}

// Returns time multiplied by cores, or nullopt if the saved figures do not determine it.
std::optional<double> reserved_core_s(const Aggregate& type) {
  const auto& figures = type.figures;
  const double time_s = figures[time][total].value_or(0);
  if (!figures[cores][min]) {
    // Before Toil 6.1 only the total of the cores is saved, and before 5.8 not even that.
    const double all_cores = figures[cores][total].value_or(0);
    if (all_cores == 0) return time_s;
    return type.count == 1 ? std::optional(time_s * all_cores) : std::nullopt;
  }
  if (figures[cores][min] == figures[cores][max]) return time_s * *figures[cores][min];
  if (type.excess_cpu.value_or(0) > 0) return std::nullopt;
  return figures[clock][total].value_or(0) + figures[wait][total].value_or(0);
}

sdk::Figure not_negative(sdk::Figure figure) { return figure < 0 ? std::nullopt : figure; }

sdk::Totals totals_of(const Aggregate& type) {
  const auto ns = [](std::optional<double> seconds) {
    return not_negative(rounded(seconds, ns_per_s));
  };
  const Figures& times = type.figures[time];
  sdk::Totals totals{.of_tasks = true,
                     .count = not_negative(rounded(type.count)),
                     .total_ns = ns(times[total]),
                     .core_ns = ns(reserved_core_s(type)),
                     .min_ns = ns(times[min]),
                     .max_ns = ns(times[max])};
  // For an even count, Toil saves the upper median, whereas the common model uses the lower.
  if (totals.count.value_or(0) % 2 == 1) totals.median_ns = ns(times[median]);
  if (totals.count == 2) totals.median_ns = totals.min_ns;
  return totals;
}

}  // namespace

void write_model(const Store& store, sdk::Run& run) {
  // The leaders' times omit the pause before a restart and all the time of a killed leader, so the
  // jobs may span longer.
  sdk::Figure wall_ns = rounded(leader_total(store, &StatsFile::total_time_s), ns_per_s);
  if (wall_ns) wall_ns = std::max(*wall_ns, store.jobs_span_ns);
  run.describe({.name = store.name,
                .clock = sdk::Clock::epoch,
                .outcome = store.outcome,
                .cause = store.outcome == sdk::Outcome::failed ? cause_of_failure(store) : "",
                .wall_ns = wall_ns});
  if (!store.workflow_id.empty()) run.set_attribute("run_id", store.workflow_id);
  if (store.restarts > 0) run.set_attribute("restarts", std::to_string(store.restarts));
  write_settings(store.settings, run);
  for (const auto& [key, value] : store.other_settings) run.set_setting(key, value);
  write_events(store, run);
}

void write_model(const Summary& saved, sdk::Run& run) {
  // The total run time is 0 if no leader had finished.
  if (saved.total_run_time_s > 0) {
    const double longest_job_s = saved.jobs.figures[time][max].value_or(0);
    run.describe({.wall_ns = rounded(std::max(saved.total_run_time_s, longest_job_s), ns_per_s)});
  }
  write_settings(saved.settings, run);
  const Metrics metrics{run};
  for (const Aggregate& type : saved.job_types) {
    const auto& figures = type.figures;
    run.describe_group(
        {.name = run.name(type.name),
         .kind = run.name("job type"),
         .label = run.name(folded_label(type.name)),
         .measures = {metrics.cpu_time(rounded(figures[clock][total], ns_per_s)),
                      metrics.peak_memory(rounded(figures[memory][max], bytes_per_kib)),
                      metrics.disk_bytes(rounded(figures[disk][max])),
                      metrics.requested_cores(figures[cores][max])},
         .totals = totals_of(type)});
  }
}

}  // namespace toil
