// The rule `idle_device` looks for devices that neither compute nor communicate for much of a step,
// because they wait for data or for their hosts. The cost is that time in the median rank's usual
// step. What a single rank loses beyond it is the matter of `slow_resource`.
#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

Finding idle_device_finding(const RuleContext& context, const char* cause, double free_ns,
                            std::string_view activity) {
  const Steps& steps = context.analysis.steps();
  const StepParts& step = steps.mean;
  Finding finding = context.finding(no_name, free_ns * steps.count);
  finding.message = fmt::format("{} spends {} {}, and {} computing.",
                                steps.ranks.size() > 1 ? "The median rank" : "The rank",
                                part_of_step(steps, free_ns, step.whole()), activity,
                                human_duration(median_step(steps).computing));
  finding.evidence = {{"cause", cause},
                      {"free_ns", round_to_int64(free_ns)},
                      {"step_ns", round_to_int64(step.whole())}};
  return finding;
}

const RankSteps& median_rank_by_idle_time(const Steps& steps) {
  std::vector<const RankSteps*> ranks;
  for (const RankSteps& rank : steps.ranks) ranks.push_back(&rank);
  std::ranges::stable_sort(ranks, {}, [](const RankSteps* each) { return each->usual.idle; });
  return *ranks[(ranks.size() - 1) / 2];
}

}  // namespace

Findings find_slow_data_loading(RuleContext& context) {
  const Steps& steps = context.analysis.steps();
  if (steps.ranks.empty()) return {};
  Finding finding = idle_device_finding(context, "data_loading", median_step(steps).data_loading,
                                        "waiting for its data loader");
  finding.advice = "Give the data loader more workers, so that it prepares batches ahead.";
  return {finding};
}

Findings find_idle_devices(RuleContext& context) {
  const Steps& steps = context.analysis.steps();
  if (steps.ranks.empty()) return {};
  const RankSteps& rank = median_rank_by_idle_time(steps);
  const StepParts& step = rank.usual;
  // Without steps, nothing shows that the longest pause recurs. It is often the profiler's start.
  const double idle_ns = step.idle - (steps.are_real ? 0 : step.longest_pause);
  if (const double copying_ns = median_step(steps).copying; copying_ns > idle_ns) {
    Finding finding = idle_device_finding(context, "copies", copying_ns, "only copying memory");
    finding.advice = "Use pinned memory for the copies, and run them while the device computes.";
    return {finding};
  }
  const bool is_pause = steps.are_real && has_main_pause(step);
  Finding finding =
      idle_device_finding(context, is_pause ? "pause" : "host", idle_ns, context.terms.free_phrase);
  finding.message += idle_time_sentence(context, rank);
  finding.advice =
      is_pause ? "Move what the host does in that pause to another thread, or out of the loop."
               : "Give the device more work for each call of the host, as with a larger batch.";
  return {finding};
}

}  // namespace analyzer
