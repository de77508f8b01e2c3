#include "toil/model.hpp"

#include <array>

#include <fmt/format.h>

#include "toil/advice.hpp"
#include "toil/job_types.hpp"

namespace toil {
namespace {

constexpr double bytes_per_kib = 1024;

struct Metrics {
  std::array<sdk::Measure, 6> of(const Usage& usage, const Store& store,
                                 const std::optional<DiskReport>& disk = std::nullopt) const {
    // Before Toil 6.1, a job's statistics lack its disk use, so it is taken from the disk report
    // that the job logs when it ends.
    const sdk::Figure used_disk =
        disk && !usage.disk_bytes ? disk->used_bytes : rounded(usage.disk_bytes);
    // Omit the CPU time of a job without a duration, since it would inflate the core utilisation.
    return {cpu_time(usage.time_s ? rounded(usage.clock_s, ns_per_s) : std::nullopt),
            unused_cpu_time(usage.time_s ? rounded(store.wait_s(usage), ns_per_s) : std::nullopt),
            peak_memory(rounded(usage.memory_kib, bytes_per_kib)),
            disk_bytes(used_disk),
            requested_disk(disk ? sdk::Figure(disk->requested_bytes) : std::nullopt),
            requested_cores(store.cores(usage))};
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
  sdk::Metric requested_disk = size_metric("requested_disk", "Disk space reserved");
  sdk::Metric requested_cores = run.metric({.name = "requested_cores",
                                            .unit = "cores",
                                            .description = "Cores reserved",
                                            .type = sdk::Type::real,
                                            .additive = false});
};

// Describes the groups of the job types, and the scatters that they are members of.
class GroupWriter {
 public:
  GroupWriter(const JobTypes& types, sdk::Run& run) : types_(types), run_(run) {}

  void note_usage(std::string_view type, const Usage& usage) {
    for (const std::string_view name : {type, std::string_view(types_.at(type).scatter)}) {
      Used& used = used_[name];
      used.peak_kib = std::max(used.peak_kib, usage.memory_kib.value_or(0));
      used.time_s += usage.time_s.value_or(0);
      used.clock_s += usage.clock_s.value_or(0);
    }
  }

  void expect_job(std::string_view type) { ++used_[type].expected_jobs; }

  // `group` may hold totals and measures.
  void write(std::string_view name, sdk::Group group = {}) {
    const JobType& type = types_.at(name);
    if (!type.scatter.empty()) {
      group.parent = run_.name(type.scatter);
      write_with_attributes(type.scatter, {.kind = run_.name("scatter")});
    }
    group.kind = run_.name("job type");
    group.label = run_.name(type.label);
    write_with_attributes(name, group);
  }

 private:
  struct Used {
    double peak_kib = 0, time_s = 0, clock_s = 0;
    std::int64_t expected_jobs = 0;
  };

  // A container's processes are children of Docker's daemon, so Toil sees only its own worker wait.
  bool may_run_in_docker(const Used& used) const {
    constexpr double min_time_s = 10;
    return language_ != "Python" && used.time_s > min_time_s &&
           used.clock_s < used.time_s * min_plausible_cores;
  }

  void write_with_attributes(std::string_view name, sdk::Group group) {
    constexpr double kib_per_mib = 1024;
    std::vector<sdk::Attribute> attributes;
    const auto add = [&](std::string_view key, std::string_view value) {
      attributes.push_back({run_.name(key), run_.name(value)});
    };
    const Used& used = used_[name];
    if (used.peak_kib > 0)
      add(peak_memory_attribute, fmt::format("{:.0f}", used.peak_kib / kib_per_mib));
    if (used.expected_jobs > 0) add("expected_tasks", std::to_string(used.expected_jobs));
    if (is_runner_job(name, language_)) add("has_no_request", "true");
    if (may_run_in_docker(used))
      add("usage_doubt",
          "The step used almost no CPU time, so it may have run in Docker, where Toil measures "
          "nothing.");
    group.name = run_.name(name);
    group.attributes = attributes;
    run_.describe_group(group);
  }

  const JobTypes& types_;
  sdk::Run& run_;
  std::string_view language_ = language_of(types_);
  std::map<std::string_view, Used> used_;
};

void write_groups(const Store& store, const JobTypes& types, sdk::Run& run) {
  GroupWriter groups(types, run);
  for (const StatsFile& file : store.files) {
    for (const Job& job : file.jobs) {
      groups.note_usage(job.type, job.usage);
      if (store.state == sdk::RunState::running && job.succeeded != false)
        groups.expect_job(job.type);
    }
  }
  for (const PendingJob& job : store.pending_jobs) groups.expect_job(job.type);
  for (const auto& [name, type] : types) groups.write(name);
}

// `also_unseen` lists what this input lacks, beyond what no Toil records.
void write_terms(const JobTypes& types, std::string_view also_unseen, sdk::Run& run) {
  run.set_attribute(language_attribute, language_of(types));
  if (types.empty())
    run.set_attribute(
        "tuning_needs",
        "No job has a record. Record a run with --stats in which at least one job ends.");
  run.set_attribute("task_noun", "job");
  run.set_attribute("group_noun", "step");
  run.set_attribute("coordinator_noun", "leader");
  run.set_attribute("blind_spots", fmt::format("{}slow machines, unused memory, CPU time inside "
                                               "Docker, or jobs that the batch system killed",
                                               also_unseen));
}

void write_settings(const Settings& settings, sdk::Run& run) {
  const auto set = [&](std::string_view key, const std::optional<std::string>& value) {
    if (value) run.set_setting(key, *value);
  };
  set("batchSystem", settings.batch_system);
  set("defaultMemory", settings.default_memory);
  set("defaultCores", settings.default_cores);
  set("maxCores", settings.max_cores);
  if (settings.default_memory) run.set_attribute("default_memory_bytes", *settings.default_memory);
}

std::string_view name_of_job(const std::string& type_name, std::string_view unit_name,
                             const JobTypes& types) {
  if (!unit_name.empty()) return unit_name;
  // The label of a scattered job lacks its index.
  const JobType& type = types.at(type_name);
  return type.scatter.empty() ? type.label : type_name;
}

std::string_view name_of_job(const Job& job, const JobTypes& types) {
  return name_of_job(job.type, job.disk_report ? std::string_view(job.disk_report->unit_name) : "",
                     types);
}

// Toil does not record which job made a run fail. It is taken to be the last that failed, among
// those with a log if there are any, since a job that succeeded later has none.
std::string cause_of_failure(const Store& store, const JobTypes& types) {
  const auto rank = [](const Job& job) { return std::pair(!job.failure.empty(), job.start_ns); };
  const Job* last = nullptr;
  std::size_t failed_workers = 0;
  for (const StatsFile& file : store.files) {
    failed_workers += file.worker_failed() ? 1 : 0;
    for (const Job& job : file.jobs) {
      if (job.succeeded == false && (!last || rank(job) > rank(*last))) last = &job;
    }
  }
  if (last) {
    const std::string name(name_of_job(*last, types));
    return last->failure.empty() ? "the last job to fail was " + name : name + ": " + last->failure;
  }
  if (failed_workers == 0) return "";
  return fmt::format("{} worker{} failed", failed_workers, failed_workers == 1 ? "" : "s");
}

void write_events(const Store& store, const JobTypes& types, sdk::Run& run) {
  const Metrics metrics{run};
  const sdk::Name task = run.name("task");
  const sdk::Name worker = run.name("worker");
  for (const StatsFile& file : store.files) {
    if (!file.is_worker && file.jobs.empty()) continue;
    const sdk::Name resource = run.name(file.name);
    run.describe_resource({.name = resource, .kind = worker, .slots = 1});
    for (const Job& job : file.jobs) {
      const sdk::Figure duration_ns = rounded(job.usage.time_s, ns_per_s);
      if (!duration_ns) {
        run.warn({.cause = job.usage.time_s ? "left out a job's time of over 292 years"
                                            : "a job has no time",
                  .detail = file.name,
                  .incomplete = true});
      }
      run.add({.kind = task,
               .name = name_of_job(job, types),
               .group = run.name(job.type),
               .resource = resource,
               .start_ns = job.start_ns,
               .duration_ns = duration_ns,
               .status = job.succeeded == false ? sdk::Status::failed : sdk::Status::ok,
               .reason = job.failure.empty() ? 0 : run.name(job.failure),
               .measures =
                   std::span<const sdk::Measure>(metrics.of(job.usage, store, job.disk_report))});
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

void write_ready_jobs(const Store& store, const JobTypes& types, sdk::Run& run) {
  for (const PendingJob& job : store.pending_jobs) {
    if (!job.ready_ns) continue;
    run.add({.kind = run.name("ready_task"),
             .name = name_of_job(job.type, job.unit_name, types),
             .group = run.name(job.type),
             .start_ns = job.ready_ns,
             .status = sdk::Status::unfinished});
    run.set_attribute("watch_caveat",
                      "Toil does not record when a job leaves the queue, so its wait is included.");
  }
}

// Returns the first job's start, or nullopt unless every job has a possible start.
sdk::Figure first_start_ns(const Store& store) {
  sdk::Figure first_ns;
  for (const StatsFile& file : store.files) {
    for (const Job& job : file.jobs) {
      if (job.start_ns < sdk::year_1990_ns || job.start_ns > sdk::year_2100_ns) return std::nullopt;
      first_ns = std::min(first_ns.value_or(INT64_MAX), *job.start_ns);
    }
  }
  return first_ns;
}

// Says what the leader did while no job ran. A leader records how long it ran but not when, so its
// time before the first job is placed with its time after the last.
void write_phases(std::int64_t start_ns, std::int64_t jobs_span_ns, std::int64_t wall_ns,
                  sdk::Run& run) {
  if (wall_ns > sdk::longest_duration_ns) return;
  const sdk::Name phase = run.name("phase"), activity = run.name("activity");
  run.describe_group({.name = run.name("leader: scheduling"),
                      .kind = phase,
                      .label = run.name("waiting for workers"),
                      .submitted_ns = start_ns,
                      .attributes = {{activity, run.name("scheduling")}},
                      .ended_ns = start_ns + jobs_span_ns});
  run.describe_group({.name = run.name("leader: start and end"),
                      .kind = phase,
                      .label = run.name("starting up or shutting down"),
                      .submitted_ns = start_ns + jobs_span_ns,
                      .attributes = {{activity, run.name("start_and_end")}},
                      .ended_ns = start_ns + wall_ns});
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
  // The leader that is running after a restart has no record yet.
  if (store.state == sdk::RunState::running) wall_ns.reset();
  std::vector<std::string_view> type_names;
  for (const StatsFile& file : store.files) {
    for (const Job& job : file.jobs) type_names.push_back(job.type);
  }
  for (const PendingJob& job : store.pending_jobs) type_names.push_back(job.type);
  const JobTypes types = describe_job_types(type_names);
  run.describe(
      {.name = store.name,
       .clock = sdk::Clock::epoch,
       .outcome = store.outcome,
       .cause = store.outcome == sdk::Outcome::failed ? cause_of_failure(store, types) : "",
       .wall_ns = wall_ns});
  if (!store.workflow_id.empty()) run.set_attribute("run_id", store.workflow_id);
  if (store.restarts > 0) run.set_attribute("restarts", std::to_string(store.restarts));
  write_settings(store.settings, run);
  for (const auto& [key, value] : store.other_settings) run.set_setting(key, value);
  write_groups(store, types, run);
  write_events(store, types, run);
  if (store.state == sdk::RunState::running) write_ready_jobs(store, types, run);

  const sdk::Figure start_ns = first_start_ns(store);
  write_terms(types, start_ns ? "" : "the time between jobs, why a job failed, ", run);
  // A job that is still running, or whose record was skipped, would look like a gap. The pause
  // before a restart is no fault of the workflow.
  if (start_ns && wall_ns && !store.has_skipped_files && store.restarts == 0) {
    write_phases(*start_ns, store.jobs_span_ns, *wall_ns, run);
  } else {
    run.waive_rule("idle");
  }
}

void write_model(const Summary& saved, sdk::Run& run) {
  // The total run time is 0 if no leader had finished.
  if (saved.total_run_time_s > 0) {
    const double longest_job_s = saved.jobs.figures[time][max].value_or(0);
    run.describe({.wall_ns = rounded(std::max(saved.total_run_time_s, longest_job_s), ns_per_s)});
  }
  write_settings(saved.settings, run);
  std::vector<std::string_view> type_names;
  for (const Aggregate& type : saved.job_types) type_names.push_back(type.name);
  const JobTypes types = describe_job_types(type_names);
  write_terms(types, "the time between jobs, failures, disk requests, ", run);
  GroupWriter groups(types, run);
  for (const Aggregate& type : saved.job_types) {
    groups.note_usage(type.name, {.time_s = type.figures[time][total],
                                  .clock_s = type.figures[clock][total],
                                  .memory_kib = type.figures[memory][max]});
  }
  const Metrics metrics{run};
  for (const Aggregate& type : saved.job_types) {
    const auto& figures = type.figures;
    const std::array measures{metrics.cpu_time(rounded(figures[clock][total], ns_per_s)),
                              metrics.peak_memory(rounded(figures[memory][max], bytes_per_kib)),
                              metrics.disk_bytes(rounded(figures[disk][max])),
                              metrics.requested_cores(figures[cores][max])};
    groups.write(type.name,
                 {.measures = std::span<const sdk::Measure>(measures), .totals = totals_of(type)});
  }
}

}  // namespace toil
