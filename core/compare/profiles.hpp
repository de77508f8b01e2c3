// What is particular to comparing two profiles of a training job. A profile records some steps out
// of many, and most of its time is in kernels, which are not tasks.
#pragma once

#include "compare/explainer.hpp"

namespace analyzer {

bool is_profile(const RunResult& run);

// If the profiles record different numbers of steps, returns the base as if it had as many as the
// new one. Otherwise the one that records more steps would always be slower.
std::optional<RunResult> scaled_to_same_steps(const RunResult& base, const RunResult& now);

// Matches the kernels in the reports `breakdown` by name. The object must outlive its matches.
class KernelMatches {
 public:
  KernelMatches(const RunResult& base, const RunResult& now);
  KernelMatches(const KernelMatches&) = delete;

  const std::vector<Match>& all() const { return matches_; }

 private:
  std::vector<Row> base_, now_;
  std::vector<Match> matches_;
};

bool is_kernel(const Match& match);
Explanation explain_kernel(const Match& match);

// Names the parts of a step that account for a change in the wall time.
std::string why_steps_changed(const RunResult& base, const RunResult& now, bool is_slower);

}  // namespace analyzer
