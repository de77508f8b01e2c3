// What the rules about a training job's steps share.
#pragma once

#include "diagnosis/rule_context.hpp"
#include "reports/steps.hpp"

namespace analyzer {

// Returns the step that has the median of each part, among the mean steps of these ranks.
StepParts median_step(const std::vector<const RankSteps*>& ranks);
StepParts median_step(const Steps& steps);

// Returns "12 ms of each step of 80 ms", or "12 ms of the 80 ms recorded" if there are no steps.
std::string part_of_step(const Steps& steps, double part_ns, double step_ns);

// Adds to a finding on a late rank where that rank loses its time, if its mean step shows that:
// the fact `reason`, a sentence and the fix. `late_ns` is its lateness in one step.
void explain_lateness(const StepParts& own, const StepParts& peers, double late_ns,
                      const Terms& terms, Finding& finding);

}  // namespace analyzer
