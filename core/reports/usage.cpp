#include "reports/usage.hpp"

#include <cmath>
#include <unordered_map>

#include <analyzer/sdk/text.hpp>

#include "base/human_units.hpp"
#include "reports/shortage.hpp"

namespace analyzer {
namespace {

// How the figures of two runs are combined.
enum class Merge { sum, greatest, latest };

struct UsageColumn {
  std::string_view name;
  double Usage::*figure;
  Merge merge;
};

// These are in the order of the report's columns.
constexpr UsageColumn usage_columns[] = {
    {"samples", &Usage::samples, Merge::sum},
    {"longest_ns", &Usage::longest_ns, Merge::greatest},
    {"memory_samples", &Usage::memory_samples, Merge::sum},
    {"peak_bytes", &Usage::peak_bytes, Merge::greatest},
    {"core_samples", &Usage::core_samples, Merge::sum},
    {"peak_cores", &Usage::peak_cores, Merge::greatest},
    {"requested_bytes", &Usage::requested_bytes, Merge::latest},
    {"requested_cores", &Usage::requested_cores, Merge::latest},
    {"requested_ns", &Usage::requested_ns, Merge::latest},
    {"requested_disk", &Usage::requested_disk, Merge::latest},
    {"total_ns", &Usage::total_ns, Merge::sum},
    {"core_hours", &Usage::core_hours, Merge::sum},
    {"gib_hours", &Usage::gib_hours, Merge::sum},
    {"out_of_memory", &Usage::out_of_memory, Merge::sum},
    {"too_few_bytes", &Usage::too_few_bytes, Merge::greatest},
    {"out_of_time", &Usage::out_of_time, Merge::sum},
    {"too_few_ns", &Usage::too_few_ns, Merge::greatest}};

void raise_to(double& figure, double other) { figure = std::max(figure, other); }

// What one event, or one group that has only totals, requested and used.
struct Demand {
  double duration_ns, peak_bytes, cpu_ns;
  double requested_bytes, requested_cores, requested_ns, requested_disk;
};

// Schedulers cut a duration down to whole seconds, but not a CPU time. A task that used one core
// for 11.7 s must not seem to need a second one.
double cores_used_by(const Demand& demand) {
  constexpr double cut_step_ns = 1e9;
  const double cores = demand.cpu_ns / demand.duration_ns;
  const bool may_be_cut = std::fmod(demand.duration_ns, cut_step_ns) == 0;
  return may_be_cut && demand.cpu_ns < std::floor(cores) * (demand.duration_ns + cut_step_ns)
             ? std::floor(cores)
             : cores;
}

class UsageMeter {
 public:
  explicit UsageMeter(const RunAnalysis& analysis) : analysis_(analysis), run_(analysis.run) {}

  Usages measure() && {
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      if (is_of_group(row)) add_event(row, usage_of_group(run_.events[row].group));
    }
    add_stated_totals();
    add_unfinished_work();
    if (!has_measurement_) add_processes();
    for (const auto& [row, shortage] : shortages_) add_shortage(row, shortage);
    // Every format has durations, so they alone are no reason to suggest a time limit.
    const auto has_time_limit = [](const auto& each) { return each.second.requested_ns > 0; };
    if (!has_measurement_ && std::ranges::none_of(usages_, has_time_limit)) return {};
    std::erase_if(usages_, [](const auto& each) { return each.second.key.empty(); });
    return std::move(usages_);
  }

 private:
  bool is_of_group(std::size_t row) const {
    return analysis_.is_task(row) || (cached_ != no_name && run_.events.kind(row) == cached_);
  }

  // A group that has no request gets an entry without a key, which measure() removes.
  Usage& usage_of_group(Name name) {
    Usage*& usage = by_group_[name];
    if (usage) return *usage;
    const Name parent = run_.group(name).parent;
    if (run_.names.text(run_.group(parent).kind) == well_known::scatter) name = parent;
    const Group& group = run_.group(name);
    usage = &usages_[std::string(run_.names.text(name))];
    usage->group = run_.names.text(name);
    usage->doubt = run_.attribute_text(group, "usage_doubt");
    usage->details = run_.attribute_text(group, "request_details");
    if (run_.attribute_text(group, "has_no_request").empty())
      usage->key = optional_of<std::string_view>(run_.group_key(name)).value_or("tasks");
    return *usage;
  }

  template <class Read>
  Demand demand_of(double duration_ns, Read read) const {
    const auto figure = [&](std::optional<MetricId> metric) {
      return metric ? std::max(0.0, number_of(read(*metric)).value_or(0)) : 0;
    };
    return {duration_ns,
            figure(peak_memory_),
            figure(cpu_time_),
            figure(requested_memory_),
            figure(requested_cores_),
            figure(requested_time_),
            figure(requested_disk_)};
  }
  Demand demand_of(std::size_t row) const {
    return demand_of(to_double(run_.events[row].duration_ns),
                     [&](MetricId metric) { return run_.measure(row, metric); });
  }

  void add_reservation(const Demand& demand, Usage& usage) {
    has_measurement_ = has_measurement_ || demand.peak_bytes > 0 || demand.cpu_ns > 0;
    raise_to(usage.requested_bytes, demand.requested_bytes);
    raise_to(usage.requested_cores, demand.requested_cores);
    raise_to(usage.requested_ns, demand.requested_ns);
    raise_to(usage.requested_disk, demand.requested_disk);
    const double hours = demand.duration_ns / ns_per_hour;
    usage.total_ns += demand.duration_ns;
    usage.core_hours += hours * demand.requested_cores;
    usage.gib_hours += hours * demand.requested_bytes / bytes_per_gib;
  }

  void add_sample(const Demand& demand, Usage& usage) const {
    ++usage.samples;
    if (demand.peak_bytes > 0) ++usage.memory_samples;
    raise_to(usage.peak_bytes, demand.peak_bytes);
    if (demand.duration_ns <= min_core_sample_ns || demand.cpu_ns <= 0 || is_cpu_partial_) return;
    ++usage.core_samples;
    raise_to(usage.peak_cores, cores_used_by(demand));
  }

  void add_event(std::size_t row, Usage& usage) {
    Demand demand = demand_of(row);
    if (run_.events[row].status == Status::ok) {
      add_sample(demand, usage);
      raise_to(usage.longest_ns, demand.duration_ns);
    } else {
      unfinished_rows_.push_back(row);
    }
    // A result that was taken from a cache reserved nothing in this run.
    if (!analysis_.is_task(row)) demand.duration_ns = 0;
    add_reservation(demand, usage);
  }

  // A task that was stopped from outside needed at least what it had used by then. That is no
  // sample, but no request may be below it. add_shortage() sizes whatever the task ran out of. A
  // task that failed by its own error may have run away, so it does not count.
  void add_unfinished_work() {
    std::unordered_map<std::size_t, std::string_view> shortages;
    for (const auto& [row, shortage] : shortages_) shortages[row] = shortage;
    for (const std::size_t row : unfinished_rows_) {
      const Demand demand = demand_of(row);
      Usage& usage = *by_group_[run_.events[row].group];
      Usage own;
      add_sample(demand, own);
      const std::string_view shortage = shortages.contains(row) ? shortages[row] : "";
      if (run_.events[row].status == Status::failed && shortage.empty()) continue;
      if (usage.memory_samples > 0 && shortage != "memory")
        raise_to(usage.peak_bytes, own.peak_bytes);
      if (usage.core_samples > 0) raise_to(usage.peak_cores, own.peak_cores);
      if (usage.samples > 0 && shortage != "time") raise_to(usage.longest_ns, demand.duration_ns);
    }
  }

  // The totals give no task's own CPU time, and an average would hide the busiest task.
  void add_stated_totals() {
    for (const TaskGroup& tasks : analysis_.task_groups()) {
      const Group& group = run_.group(tasks.name);
      if (tasks.q1_ns || !group.has_task_totals()) continue;
      const Demand demand = demand_of(to_double(tasks.totals.total_ns), [&](MetricId metric) {
        return find_measure(group.measures, metric);
      });
      Usage& usage = usage_of_group(tasks.name);
      add_reservation(demand, usage);
      usage.samples += to_double(tasks.totals.count);
      if (demand.peak_bytes > 0) usage.memory_samples += to_double(tasks.totals.count);
      raise_to(usage.peak_bytes, demand.peak_bytes);
      raise_to(usage.longest_ns, to_double(tasks.max_ns));
    }
  }

  // A process's peak counts however it ended, and its lifetime needs no limit of its own.
  void add_processes() {
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      if (is_of_group(row)) continue;
      const Demand demand = demand_of(row);
      if (demand.peak_bytes <= 0 && demand.cpu_ns <= 0) continue;
      const std::string kind(run_.names.text(run_.events.kind(row)));
      Usage& usage = usages_.try_emplace(kind, Usage{kind, kind}).first->second;
      by_kind_[run_.events.kind(row)] = &usage;
      add_sample(demand, usage);
      add_reservation(demand, usage);
    }
  }

  void add_shortage(std::size_t row, std::string_view shortage) {
    const Event event = run_.events[row];
    Usage* usage = is_of_group(row) ? by_group_[event.group] : by_kind_[event.kind];
    if (!usage) return;
    const Demand demand = demand_of(row);
    if (shortage == "time") {
      ++usage->out_of_time;
      raise_to(usage->too_few_ns, std::max(demand.requested_ns, demand.duration_ns));
    } else if (shortage == "memory") {
      ++usage->out_of_memory;
      raise_to(usage->too_few_bytes, demand.peak_bytes);
      raise_to(usage->too_few_bytes,
               demand.requested_bytes > 0 ? demand.requested_bytes : default_memory_bytes());
    }
  }

  double default_memory_bytes() const {
    return to_double(sdk::whole_number(run_.info.attribute("default_memory_bytes")));
  }

  const RunAnalysis& analysis_;
  const Run& run_;
  const Name cached_ = run_.names.find(well_known::cached);
  const bool is_cpu_partial_ = run_.info.attributes.contains(well_known::cpu_time_is_partial);
  const std::optional<MetricId> peak_memory_ = run_.known_metric(well_known::peak_memory),
                                cpu_time_ = run_.known_metric(well_known::cpu_time),
                                requested_memory_ = run_.known_metric(well_known::requested_memory),
                                requested_cores_ = run_.known_metric(well_known::requested_cores),
                                requested_time_ = run_.known_metric(well_known::requested_time),
                                requested_disk_ = run_.known_metric(well_known::requested_disk);
  const std::vector<ShortEvent> shortages_ = events_that_ran_short(analysis_);
  std::vector<std::size_t> unfinished_rows_;
  Usages usages_;
  std::unordered_map<Name, Usage*> by_group_, by_kind_;
  bool has_measurement_ = false;
};

}  // namespace

void Usage::add_earlier(const Usage& earlier) {
  for (const auto& [name, figure, merge] : usage_columns) {
    if (merge == Merge::sum) {
      this->*figure += earlier.*figure;
    } else if (merge == Merge::greatest || this->*figure == 0) {
      raise_to(this->*figure, earlier.*figure);
    }
  }
  if (doubt.empty()) doubt = earlier.doubt;
  if (!sdk::contains(details, earlier.details))
    details += (details.empty() ? "" : " ") + earlier.details;
}

bool can_request(const RunInfo& run, std::string_view what) {
  const auto listed = run.attributes.find("requests");
  return listed == run.attributes.end() || sdk::contains(listed->second, what);
}

bool has_usage(const Run& run) {
  const auto has_metric = [&](well_known::Metric each) {
    return run.known_metric(each).has_value();
  };
  const auto has_request = [&](std::string_view each) { return can_request(run.info, each); };
  return !run.info.tasks_nest &&
         std::ranges::any_of(std::array{"memory", "cores", "time"}, has_request) &&
         std::ranges::any_of(
             std::array{well_known::peak_memory, well_known::cpu_time, well_known::requested_time},
             has_metric);
}

const Usages& RunAnalysis::usages() const {
  std::call_once(usages_measured_, [&] {
    usages_ = std::make_shared<Usages>(has_usage(run) ? UsageMeter(*this).measure() : Usages());
  });
  return *usages_;
}

Table usage_report(RunAnalysis& analysis) { return usage_table(analysis.usages()); }

Table usage_table(const Usages& usages) {
  TableBuilder table = start_report("usage");
  for (const auto& [name, usage] : usages) {
    std::vector<Value> cells{text_or_null(usage.group), usage.key};
    for (const UsageColumn& each : usage_columns) {
      const Column& column = table.columns()[cells.size()];
      const double figure = usage.*each.figure;
      if (figure == 0 && column.unit != "count") {
        cells.emplace_back();
      } else {
        cells.push_back(column.type == Type::real ? Value(figure) : Value(round_to_int64(figure)));
      }
    }
    cells.insert(cells.end(), {text_or_null(usage.doubt), text_or_null(usage.details)});
    table.add(cells);
  }
  return std::move(table).finish();
}

Usage usage_in(const Row& row) {
  Usage usage{.group = std::string(row.text("group")),
              .key = std::string(row.text("key")),
              .doubt = std::string(row.text("doubt")),
              .details = std::string(row.text("details"))};
  for (const UsageColumn& each : usage_columns)
    usage.*each.figure = std::max(0.0, row.number(each.name));
  return usage;
}

}  // namespace analyzer
