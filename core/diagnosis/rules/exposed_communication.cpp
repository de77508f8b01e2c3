// The rule `exposed_communication` looks for collectives that run while nothing computes. The cost
// is that time on the mean rank, without the waiting for other ranks, which no overlap would save,
// and without what a slow link explains.
#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

bool lacks_ranks(const RunInfo& info, const Steps& steps) {
  const auto stated = info.settings.find("world_size");
  const auto ranks =
      stated == info.settings.end() ? std::nullopt : sdk::whole_number(stated->second);
  return std::ssize(steps.ranks) < ranks.value_or(2);
}

}  // namespace

Findings find_exposed_communication(RuleContext& context) {
  const Steps& steps = context.analysis.steps();
  if (steps.ranks.empty()) return {};
  const StepParts& step = steps.mean;
  // An operation is named only if it is most of the problem.
  const bool has_main_group =
      !steps.transfer_shares.empty() && steps.transfer_shares[0].share > 0.5;
  const Name group = has_main_group ? steps.transfer_shares[0].group : no_name;
  Finding finding =
      context.finding(group, step.transfer * steps.count - context.explained_transfer_ns);
  finding.message = fmt::format("A rank communicates for {} while it computes nothing.",
                                part_of_step(steps, step.transfer, step.whole()));
  const double hidden_share =
      step.overlapped / std::max(1.0, step.overlapped + step.transfer + step.waiting);
  finding.message +=
      fmt::format(" Computing hides {} of its collectives' time.", human_percent(hidden_share));
  if (lacks_ranks(context.run.info, steps))
    finding.message += " Some ranks were not recorded, so this may be waiting for them.";
  finding.evidence = {{"exposed_ns", round_to_int64(step.transfer)},
                      {"overlapped_ns", round_to_int64(step.overlapped)},
                      {"compute_ns", round_to_int64(step.computing)},
                      {"step_ns", round_to_int64(step.whole())}};
  finding.advice =
      "Start the collectives while the backward pass still runs, or communicate less often by "
      "accumulating gradients over several micro-batches.";
  return {finding};
}

}  // namespace analyzer
