// Replays a run's tasks on other numbers of slots, for the report `scaling` and for tuning.
#pragma once

#include <memory>

#include "reports/run_analysis.hpp"

namespace analyzer {

struct ReplayTimes {
  double wall_ns, work_ns;
};

class ReplayPlan;

class Replayer {
 public:
  // why_no_slots() must have no objection to the run.
  explicit Replayer(const RunAnalysis& analysis);

  ReplayTimes replay(std::int64_t slots) const;

 private:
  std::shared_ptr<const ReplayPlan> plan_;
};

}  // namespace analyzer
