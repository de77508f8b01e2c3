// The rule `pipeline_bubble` looks for stages of a pipeline that wait for each other's results. The
// cost is the bubble of the mean rank, less the part that a slow or overloaded stage explains.
#include "base/strings.hpp"
#include "diagnosis/step_rules.hpp"

namespace analyzer {

Findings find_pipeline_bubble(RuleContext& context) {
  const Steps& steps = context.analysis.steps();
  if (steps.mean.bubble <= 0) return {};
  // The stages differ, and a profiler may miss the bubble of some. So the message describes the
  // ranks whose bubble is at least half of the longest.
  double longest_ns = 0;
  for (const RankSteps& rank : steps.ranks) longest_ns = std::max(longest_ns, rank.mean.bubble);
  Strings names;
  StepParts sum;
  for (const RankSteps& rank : steps.ranks) {
    if (rank.mean.bubble < longest_ns / 2) continue;
    names.push_back(context.text(rank.resource));
    sum.add(rank.mean, 1);
  }
  const auto count = static_cast<double>(names.size());
  const double bubble_ns = sum.bubble / count, step_ns = sum.whole() / count;
  const bool are_all = names.size() == steps.ranks.size() && names.size() > 1;

  Finding finding =
      context.finding(no_name, steps.mean.bubble * steps.count - context.explained_waiting_ns);
  finding.message = fmt::format(
      "Sends and receives, as between the stages of a pipeline, take {} on {}.",
      part_of_step(steps, bubble_ns, step_ns), are_all ? "the mean rank" : list_in_prose(names));
  finding.evidence = {{"ranks", std::ssize(names)},
                      {"bubble_ns", round_to_int64(bubble_ns)},
                      {"step_ns", round_to_int64(step_ns)}};
  finding.advice =
      "Split each batch into more micro-batches, so that all stages have work at once. If the "
      "stages compute for different times, move layers to the lighter ones.";
  return {finding};
}

}  // namespace analyzer
