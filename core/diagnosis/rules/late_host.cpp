// The rule `slow_resource` also finds a late rank from the steps alone. That serves a profile with
// too few collectives for late_arrival.cpp, or none.
//
// In one step, a rank is late by how much longer it was free than the median rank, but by no more
// than its computing and free time together exceed that rank's. Otherwise it merely has less to
// compute. A rank that computes longer is left to the rule `imbalance`. The cost is the rank's mean
// lateness, in every step.
#include <unordered_map>

#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// The hosts of a sound job differ by a few percent of a step. A single step cannot tell a habit
// from chance, so it needs a far larger difference.
constexpr double min_late_host_share = 0.1;
constexpr double min_share_of_single_step = 0.25;

struct MedianRank {
  double free_ns, own_ns;
};

std::unordered_map<Name, MedianRank> median_rank_by_step(const Steps& steps) {
  std::unordered_map<Name, std::pair<std::vector<double>, std::vector<double>>> times;
  for (const RankSteps& rank : steps.ranks) {
    for (const auto& [sync, parts, idle_in] : rank.steps) {
      times[sync].first.push_back(parts.free());
      times[sync].second.push_back(parts.free() + parts.computing);
    }
  }
  std::unordered_map<Name, MedianRank> medians;
  for (auto& [sync, each] : times) {
    if (sync != no_name) medians[sync] = {median_of(each.first), median_of(each.second)};
  }
  return medians;
}

// Leaves out the rank's worst step, so that one checkpoint does not make it look slow.
double mean_lateness_ns(const RankSteps& rank,
                        const std::unordered_map<Name, MedianRank>& medians) {
  double sum_ns = 0, worst_ns = -HUGE_VAL;
  for (const auto& [sync, parts, idle_in] : rank.steps) {
    const auto median = medians.find(sync);
    if (median == medians.end()) return 0;
    const double late_ns = std::min(parts.free() - median->second.free_ns,
                                    parts.free() + parts.computing - median->second.own_ns);
    sum_ns += late_ns;
    worst_ns = std::max(worst_ns, late_ns);
  }
  const auto count = static_cast<double>(rank.steps.size());
  return count > 1 ? (sum_ns - worst_ns) / (count - 1) : sum_ns;
}

}  // namespace

Findings find_late_hosts(RuleContext& context) {
  const Steps& steps = context.analysis.steps();
  if (steps.ranks.size() < 2) return {};
  const std::unordered_map<Name, MedianRank> medians = median_rank_by_step(steps);
  const StepParts peers = median_step(steps);
  Findings findings;
  for (const RankSteps& rank : steps.ranks) {
    const double late_ns = mean_lateness_ns(rank, medians);
    const double min_share = rank.steps.size() > 1 ? min_late_host_share : min_share_of_single_step;
    if (late_ns < min_share * steps.mean.whole()) continue;
    if (!context.explained_resources.insert(rank.resource).second) continue;
    Finding finding = context.finding(no_name, late_ns * steps.count);
    finding.resource = context.text(rank.resource);
    finding.message = fmt::format("It holds up the others by {}.",
                                  part_of_step(steps, late_ns, steps.mean.whole()));
    finding.evidence = {{"cause", "arrives_last"},
                        {"steps", std::ssize(rank.steps)},
                        {"late_ns", round_to_int64(late_ns * steps.count)}};
    finding.advice = "Check what its host does between the collectives.";
    explain_lateness(context, rank, peers, late_ns, finding);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace analyzer
