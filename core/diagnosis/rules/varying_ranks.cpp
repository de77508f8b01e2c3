// The rule `imbalance`, with the cause `varying`, looks for steps in which some rank takes much
// longer than it usually does. Samples of uneven length and stalls of a loader hit another rank in
// each step, so no rank's usual step shows them.
//
// The cost is how much sooner each step would have ended if its extra time had been spread evenly.
// A single such step is no habit, and gives only a note.
#include <unordered_map>

#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

struct StepOfRank {
  Name resource;
  const StepParts* parts;
  const StepParts* typical;  // the step of that rank which has the median own time
};

// What one step lost, and to which rank.
struct Delay {
  double lost_ns;
  StepOfRank last;
};

// The steps are in the order of their first events, which does not depend on threads.
std::vector<std::vector<StepOfRank>> ranks_by_step(const RuleContext& context) {
  std::vector<std::vector<StepOfRank>> by_step;
  std::unordered_map<Name, std::size_t> indices;
  for (const RankSteps& rank : context.analysis.steps().ranks) {
    std::vector<const StepParts*> sorted;
    for (const RankStep& each : rank.steps) sorted.push_back(&each.parts);
    std::ranges::stable_sort(sorted, {}, &StepParts::own);
    // The finding on a late rank already covers its stalls.
    const bool is_explained = context.explained_resources.contains(rank.resource);
    for (const RankStep& each : rank.steps) {
      if (each.sync == no_name) continue;
      const auto [index, is_new] = indices.try_emplace(each.sync, by_step.size());
      if (is_new) by_step.emplace_back();
      by_step[index->second].push_back(
          {rank.resource, &each.parts,
           is_explained ? &each.parts : sorted[(sorted.size() - 1) / 2]});
    }
  }
  return by_step;
}

Delay delay_in(const std::vector<StepOfRank>& ranks) {
  double pace_ns = 0, extra_ns = 0;
  for (const StepOfRank& each : ranks) {
    pace_ns = std::max(pace_ns, each.typical->own());
    extra_ns += (each.parts->own() - each.typical->own()) / static_cast<double>(ranks.size());
  }
  const StepOfRank& last = *std::ranges::max_element(
      ranks, {}, [](const StepOfRank& each) { return each.parts->own(); });
  return {std::max(0.0, last.parts->own() - pace_ns - std::max(0.0, extra_ns)), last};
}

Finding varying_finding(RuleContext& context, std::span<const Delay> delays, double lost_ns) {
  StepParts slow, typical;
  std::set<Name> culprits;
  for (const Delay& each : delays) {
    slow.add(*each.last.parts, each.lost_ns / lost_ns);
    typical.add(*each.last.typical, each.lost_ns / lost_ns);
    culprits.insert(each.last.resource);
  }
  const OwnActivity reason = main_excess(slow, typical, context.terms);
  Finding finding = context.finding(no_name, lost_ns);
  if (culprits.size() == 1) finding.resource = context.text(*culprits.begin());
  finding.message = fmt::format(
      "In {} of {}, {} spends {} {}, where it usually spends {}. The others wait for it.",
      human_count(std::ssize(delays)),
      count_with_noun(std::llround(context.analysis.steps().count), "step"),
      finding.resource.value_or("some rank"), human_duration(reason.own_ns), reason.phrase,
      human_duration(reason.usual_ns));
  finding.evidence = {{"cause", delays.size() > 1 ? "varying" : isolated_cause},
                      {"reason", std::string(reason.name)},
                      {"slow_steps", std::ssize(delays)},
                      {"reason_ns", round_to_int64(reason.own_ns)},
                      {"usual_reason_ns", round_to_int64(reason.usual_ns)}};
  if (reason.name == "computing") {
    finding.advice =
        "Give all ranks the same work in each step: group or pack the samples by length.";
  } else if (reason.name == "data_loading") {
    finding.advice =
        "Give the data loader more workers, so that it stays ahead when a batch is slow to read.";
  } else {
    finding.advice =
        "Find what pauses a host now and then, such as garbage collection or logging, and do it on "
        "all ranks in the same step.";
  }
  context.explained_waiting_ns += lost_ns;
  return finding;
}

}  // namespace

Findings find_varying_ranks(RuleContext& context) {
  // Every step has some jitter, which is not worth counting.
  constexpr double min_delay_share = 0.05;
  std::vector<Delay> delays;
  double lost_ns = 0;
  for (const std::vector<StepOfRank>& ranks : ranks_by_step(context)) {
    const Delay delay = delay_in(ranks);
    if (delay.lost_ns <= min_delay_share * delay.last.parts->whole()) continue;
    delays.push_back(delay);
    lost_ns += delay.lost_ns;
  }
  if (delays.empty()) return {};
  // One long stall must not turn the jitter of other steps into a habit.
  const auto worst = std::ranges::max_element(delays, {}, &Delay::lost_ns);
  if (constexpr double dominant_share = 0.8; worst->lost_ns > dominant_share * lost_ns)
    return {varying_finding(context, {&*worst, 1}, worst->lost_ns)};
  return {varying_finding(context, delays, lost_ns)};
}

}  // namespace analyzer
