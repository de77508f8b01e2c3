// What the rules about a training job's steps share.
#pragma once

#include "diagnosis/rule_context.hpp"
#include "reports/steps.hpp"

namespace analyzer {

// The own times of a sound job's ranks differ by a few percent of a step, so the steps alone show a
// late rank only from this share on.
constexpr double min_own_time_excess = 0.1;

// Returns the step that has the median of each part, among the usual steps of these ranks.
StepParts median_step(const std::vector<const RankSteps*>& ranks);
StepParts median_step(const Steps& steps);

// Returns "12 ms of an average 80 ms step", or "12 ms of the 80 ms recorded" without real steps.
std::string part_of_step(const Steps& steps, double part_ns, double step_ns);

// Whether one pause is most of the idle time. Otherwise the device waits briefly but often.
inline bool has_main_pause(const StepParts& step) { return step.longest_pause > step.idle / 2; }
// Returns " Most of the idle time is one pause, in load_batch.", or as much of it as holds.
std::string idle_time_sentence(const RuleContext& context, const RankSteps& rank);

// One of the ways in which a rank spends its own time, which is all but communicating.
struct OwnActivity {
  std::string_view name;  // for the evidence `reason`
  std::string_view phrase;
  double own_ns, usual_ns;
};

// Returns the activity in which `own` exceeds `usual` most.
OwnActivity main_excess(const StepParts& own, const StepParts& usual, const Terms& terms);

// Adds to a finding on a late rank where that rank loses its time, if its steps show that, and sets
// the cost to what they show. `late_ns` is its lateness in one step.
void explain_lateness(RuleContext& context, const RankSteps& rank, const StepParts& peers,
                      double late_ns, Finding& finding);

}  // namespace analyzer
