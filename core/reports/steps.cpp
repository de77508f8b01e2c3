// A profiler says how long a rank communicated, but not how much of that was waiting. The members
// of a collective end together, so the shortest member shows how long the transfer takes, and the
// others waited for the rest of their time. A rank's exposed communication is divided in the same
// ratio as its collectives. Without collectives to compare, the rank that communicated least in a
// step shows how long the transfers take.
#include "reports/steps.hpp"

#include <cmath>
#include <map>
#include <unordered_map>

#include "base/strings.hpp"

namespace analyzer {
namespace {

// A few recorded collectives say nothing about the rest of the communication.
constexpr double min_recorded_share = 0.5;

// The time of some collectives that computing does not hide.
struct Exposure {
  double transfer_ns = 0;
  double waiting_ns = 0;
  bool shows_waiting = false;

  double whole_ns() const { return transfer_ns + waiting_ns; }
};

struct Exposures {
  std::unordered_map<Name, Exposure> by_resource, by_group;
};

Exposures exposures_of(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const auto for_each_member = [&](const auto& visit) {
    for (std::size_t row = 0; row < run.events.size(); ++row) {
      if (!analysis.is_task(row)) continue;
      const Event task = run.events[row];
      if (task.sync != no_name && task.duration_ns) visit(task, to_double(task.duration_ns), row);
    }
  };
  struct Members {
    double shortest_ns = HUGE_VAL;
    std::int64_t count = 0;
  };
  std::vector<Members> by_sync(run.names.size());
  for_each_member([&](const Event& task, double duration_ns, std::size_t) {
    Members& members = by_sync[task.sync];
    members = {std::min(members.shortest_ns, duration_ns), members.count + 1};
  });
  const auto overlapped = run.known_metric(well_known::overlapped_time);
  const auto waiting = run.known_metric(well_known::wait_time);
  Exposures found;
  for_each_member([&](const Event& task, double duration_ns, std::size_t row) {
    const double exposed_ns = std::max(0.0, duration_ns - metric_or(run, row, overlapped, 0));
    // The profiler may know of waiting for a rank that was not recorded.
    const double waited_ns = std::min(duration_ns, metric_or(run, row, waiting, 0));
    const double transfer_ns =
        std::min({exposed_ns, by_sync[task.sync].shortest_ns, duration_ns - waited_ns});
    for (Exposure* each : {&found.by_resource[task.resource], &found.by_group[task.group]}) {
      each->transfer_ns += transfer_ns;
      each->waiting_ns += exposed_ns - transfer_ns;
      each->shows_waiting = each->shows_waiting || by_sync[task.sync].count > 1 || waited_ns > 0;
    }
  });
  return found;
}

bool has_attribute(const Run& run, std::string_view key) {
  return std::ranges::count(run.events.attribute_keys(), run.names.find(key)) > 0;
}

// Returns each rank's steps, with all waiting still counted as transfer.
std::vector<RankSteps> recorded_steps(const Run& run) {
  const Name kind = run.names.find(well_known::step);
  const auto communication = run.known_metric(well_known::communication_time);
  if (kind == no_name || !communication || !run.known_metric(well_known::compute_time)) return {};
  const Name idle_in = run.names.find(well_known::idle_in);
  const bool has_places = has_attribute(run, well_known::idle_in);
  std::map<Name, std::vector<RankStep>> by_resource;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    if (run.events.kind(row) != kind || is_null(run.measure(row, *communication))) continue;
    const Event step = run.events[row];
    if (step.resource == no_name || step.duration_ns <= 0) continue;
    // Each part is taken out of what is left, so that inexact timers cannot exceed the whole.
    const auto take = [&](well_known::Metric metric, double& left_ns) {
      const double part_ns =
          std::clamp(metric_or(run, row, run.known_metric(metric), 0), 0.0, left_ns);
      left_ns -= part_ns;
      return part_ns;
    };
    StepParts parts{.idle = to_double(step.duration_ns)};
    parts.computing = take(well_known::compute_time, parts.idle);
    parts.transfer = take(well_known::communication_time, parts.idle);
    parts.bubble = take(well_known::bubble_time, parts.transfer);
    parts.data_loading = take(well_known::data_loading_time, parts.idle);
    parts.copying = take(well_known::copy_time, parts.idle);
    double computing_ns = parts.computing;
    parts.overlapped = take(well_known::overlapped_time, computing_ns);
    double idle_ns = parts.idle;
    parts.longest_pause = take(well_known::longest_pause, idle_ns);
    by_resource[step.resource].push_back(
        {step.sync, parts, has_places ? run.events.attribute(row, idle_in) : no_name});
  }
  std::vector<RankSteps> ranks;
  for (auto& [resource, steps] : by_resource) ranks.push_back({resource, std::move(steps)});
  std::ranges::sort(ranks, [&](const RankSteps& a, const RankSteps& b) {
    return natural_less(run.names.text(a.resource), run.names.text(b.resource));
  });
  return ranks;
}

void separate_waiting(std::vector<RankSteps>& ranks, const Exposures& exposures) {
  std::unordered_map<Name, double> least_ns;  // by the step's sync id
  for (const RankSteps& rank : ranks) {
    for (const auto& [sync, parts, idle_in] : rank.steps) {
      // A rank that shows no communication at all has lost its records.
      if (sync == no_name || parts.transfer + parts.overlapped == 0) continue;
      double& known_ns = least_ns.try_emplace(sync, parts.transfer).first->second;
      known_ns = std::min(known_ns, parts.transfer);
    }
  }
  for (RankSteps& rank : ranks) {
    const auto own = exposures.by_resource.find(rank.resource);
    const Exposure exposure = own == exposures.by_resource.end() ? Exposure() : own->second;
    double communication_ns = 0;
    for (const RankStep& step : rank.steps) communication_ns += step.parts.transfer;
    const bool is_telling =
        exposure.shows_waiting && exposure.whole_ns() > min_recorded_share * communication_ns;
    for (auto& [sync, parts, idle_in] : rank.steps) {
      if (is_telling) {
        parts.waiting = parts.transfer * (exposure.waiting_ns / exposure.whole_ns());
      } else if (const auto least = least_ns.find(sync); least != least_ns.end()) {
        parts.waiting = std::max(0.0, parts.transfer - least->second);
      }
      parts.transfer -= parts.waiting;
    }
  }
}

std::vector<GroupShare> shares_of(const Run& run, const Exposures& exposures,
                                  double Exposure::*part) {
  std::vector<GroupShare> shares;
  for (const auto& [group, exposure] : exposures.by_group) {
    if (exposure.*part > 0) shares.push_back({group, exposure.*part});
  }
  std::ranges::sort(shares, {}, [&](const GroupShare& each) {
    return std::pair(-each.share, run.names.text(each.group));
  });
  double whole = 0;
  for (const GroupShare& each : shares) whole += each.share;
  for (GroupShare& each : shares) each.share /= whole;
  return shares;
}

StepParts usual_step_of(const RankSteps& rank) {
  if (rank.steps.size() == 1) return rank.mean;
  const auto count = static_cast<double>(rank.steps.size());
  StepParts usual;
  for (const auto part : StepParts::all) {
    double worst_ns = 0;
    for (const RankStep& step : rank.steps) worst_ns = std::max(worst_ns, step.parts.*part);
    usual.*part = std::max(0.0, (rank.mean.*part * count - worst_ns) / (count - 1));
  }
  return usual;
}

Steps divide_steps(const RunAnalysis& analysis) {
  Steps found{recorded_steps(analysis.run)};
  if (found.ranks.empty()) return found;
  found.are_real =
      has_attribute(analysis.run, well_known::step) || found.ranks.front().steps.size() > 1;
  const Exposures exposures = exposures_of(analysis);
  separate_waiting(found.ranks, exposures);
  const double rank_weight = 1 / static_cast<double>(found.ranks.size());
  for (RankSteps& rank : found.ranks) {
    const auto count = static_cast<double>(rank.steps.size());
    for (const RankStep& step : rank.steps) rank.mean.add(step.parts, 1 / count);
    rank.usual = usual_step_of(rank);
    found.mean.add(rank.mean, rank_weight);
    found.count += count * rank_weight;
  }
  double recorded_ns = 0;
  for (const RankSteps& rank : found.ranks) {
    const auto own = exposures.by_resource.find(rank.resource);
    if (own != exposures.by_resource.end()) recorded_ns += own->second.whole_ns() * rank_weight;
  }
  if (recorded_ns < min_recorded_share * (found.mean.transfer + found.mean.waiting) * found.count)
    return found;
  found.transfer_shares = shares_of(analysis.run, exposures, &Exposure::transfer_ns);
  found.waiting_shares = shares_of(analysis.run, exposures, &Exposure::waiting_ns);
  return found;
}

}  // namespace

const Steps& RunAnalysis::steps() const {
  std::call_once(steps_divided_,
                 [&] { steps_ = std::make_shared<const Steps>(divide_steps(*this)); });
  return *steps_;
}

}  // namespace analyzer
