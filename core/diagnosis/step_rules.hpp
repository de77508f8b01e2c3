// What the rules about a training job's steps share.
#pragma once

#include "diagnosis/rule_context.hpp"
#include "reports/steps.hpp"

namespace analyzer {

// Returns the step that has the median of each part, among the mean steps of these ranks.
StepParts median_step(const std::vector<const RankSteps*>& ranks);
StepParts median_step(const Steps& steps);

// Returns "12 ms of each 80 ms step", or "12 ms of the 80 ms recorded" if there are no steps.
std::string part_of_step(const Steps& steps, double part_ns, double step_ns);

const RankStep& median_by_idle_time(std::vector<const RankStep*> steps);
// Returns the rank's step with the median idle time, so that one checkpoint does not count.
const RankStep& usual_step(const RankSteps& rank);
// Whether one pause is most of the idle time. Otherwise the device waits briefly but often.
inline bool has_main_pause(const StepParts& step) { return step.longest_pause > step.idle / 2; }
// Returns " Most of the idle time is one pause of 60 ms, in load_batch.", or as much of it as
// holds.
std::string idle_time_sentence(const RuleContext& context, const RankStep& step);

// Adds to a finding on a late rank where that rank loses its time, if its steps show that: the
// fact `reason`, a sentence and the fix. `late_ns` is its lateness in one step.
void explain_lateness(RuleContext& context, const RankSteps& rank, const StepParts& peers,
                      double late_ns, Finding& finding);

}  // namespace analyzer
