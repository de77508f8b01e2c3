// The rule `idle_device` looks for devices that neither compute nor communicate for much of a step,
// because they wait for data or for their hosts. The cost is that time on the median rank. What a
// single rank loses beyond it is the matter of `slow_resource`.
#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

Finding idle_device_finding(const RuleContext& context, const char* cause, double free_ns,
                            std::string_view activity) {
  const Steps& steps = context.analysis.steps();
  const StepParts& step = steps.mean;
  Finding finding = context.finding(no_name, free_ns * steps.count);
  finding.message = fmt::format("{} spends {} {}, and computes for {}.",
                                steps.ranks.size() > 1 ? "The median rank" : "The rank",
                                part_of_step(steps, free_ns, step.whole()), activity,
                                human_duration(median_step(steps).computing));
  finding.evidence = {{"cause", cause},
                      {"free_ns", round_to_int64(free_ns)},
                      {"step_ns", round_to_int64(step.whole())}};
  return finding;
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
  const StepParts step = median_step(steps);
  if (step.copying > step.idle) {
    Finding finding = idle_device_finding(context, "copies", step.copying, "only copying memory");
    finding.advice = "Copy from pinned memory, and while the previous batch is computed.";
    return {finding};
  }
  Finding finding = idle_device_finding(context, "host", step.idle, context.terms.free_phrase);
  finding.advice =
      "Give the device more work for each call of the host, as with a larger batch, and move "
      "loading and logging out of the training loop.";
  return {finding};
}

}  // namespace analyzer
