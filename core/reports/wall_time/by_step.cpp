// Accounts for the wall time of a training job by the parts of its mean rank's steps.
#include "reports/steps.hpp"
#include "reports/wall_time/account.hpp"

namespace analyzer {

std::int64_t account_for_steps(const Steps& steps, WallTimeAccount& account) {
  const auto add_by_group = [&](TimeCause cause, const std::vector<GroupShare>& shares,
                                double part_ns) {
    if (shares.empty()) account.add_part(cause, no_name, part_ns);
    for (const auto& [group, share] : shares) account.add_part(cause, group, part_ns * share);
  };
  const StepParts& step = steps.mean;
  account.add_part(TimeCause::computing, no_name, step.computing);
  add_by_group(TimeCause::communication, steps.transfer_shares, step.transfer);
  add_by_group(TimeCause::stragglers, steps.waiting_shares, step.waiting);
  account.add_part(TimeCause::pipeline_bubble, no_name, step.bubble);
  account.add_part(TimeCause::data_loading, no_name, step.data_loading);
  account.add_part(TimeCause::copying, no_name, step.copying);
  account.add_part(TimeCause::idle_device, no_name, step.idle);
  return round_to_int64(step.whole() * steps.count);
}

}  // namespace analyzer
