// The rule `slow_resource` also finds a late rank from the steps alone. That serves a profile with
// too few collectives for late_arrival.cpp, or none.
//
// If no rank were free for longer than the median rank, the one with the most work of its own would
// set the pace. A rank is late by how far its own time exceeds that pace, and that is the cost in
// each step. A rank that computes longer is left to the rule `imbalance`.
#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// A single step cannot tell a habit from chance, so it needs a far larger difference.
constexpr double min_share_of_single_step = 0.25;

}  // namespace

Findings find_late_hosts(RuleContext& context) {
  const Steps& steps = context.analysis.steps();
  std::vector<const RankSteps*> in_lockstep;
  for (const RankSteps& rank : steps.ranks) {
    if (rank.steps.front().sync != no_name) in_lockstep.push_back(&rank);
  }
  if (in_lockstep.size() < 2) return {};
  const StepParts peers = median_step(in_lockstep);
  double pace_ns = 0;
  for (const RankSteps* rank : in_lockstep)
    pace_ns = std::max(pace_ns, rank->usual.computing + std::min(rank->usual.free(), peers.free()));

  Findings findings;
  for (const RankSteps* rank : in_lockstep) {
    const double late_ns = rank->usual.own() - pace_ns;
    const double min_share =
        rank->steps.size() > 1 ? min_own_time_excess : min_share_of_single_step;
    if (late_ns < min_share * steps.mean.whole()) continue;
    if (!context.explained_resources.insert(rank->resource).second) continue;
    Finding finding = context.finding(no_name, late_ns * steps.count);
    finding.resource = context.text(rank->resource);
    finding.message = fmt::format("That holds up the others by {}.", human_duration(late_ns));
    finding.evidence = {{"cause", "arrives_last"},
                        {"steps", std::ssize(rank->steps)},
                        {"late_ns", round_to_int64(late_ns * steps.count)}};
    // Its computing is part of the pace, so only its free time is set against its peers'.
    StepParts at_pace = peers;
    at_pace.computing = pace_ns - peers.free();
    explain_lateness(context, *rank, at_pace, late_ns, finding);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace analyzer
