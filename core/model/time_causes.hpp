// The causes among which the report `wall_time` divides a run's wall time. The report's declaration
// in schemas/common.cpp says what each means.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/finding.hpp"
#include "model/terms.hpp"

namespace analyzer {

enum class TimeCause : std::uint8_t {
  start_up,
  coordinator,
  waiting_by_design,
  waiting_for_slot,
  work,
  too_few_tasks,
  stragglers,
  lost_work,
  computing,
  communication,
  pipeline_bubble,
  data_loading,
  copying,
  idle_device,
  unknown,
};

inline std::string_view name_of(TimeCause cause) {
  constexpr std::string_view names[] = {
      "start_up",        "coordinator",  "waiting_by_design", "waiting_for_slot", "work",
      "too_few_tasks",   "stragglers",   "lost_work",         "computing",        "communication",
      "pipeline_bubble", "data_loading", "copying",           "idle_device",      "unknown"};
  return names[static_cast<int>(cause)];
}

// Returns how the screen words a cause. `has_steps` says that the run is a training job.
std::string words_for_cause(std::string_view cause, const Terms& terms, bool has_steps);

// Returns the cause whose time the finding explains, or nullopt if it is not about the wall time.
// `wall_time` is the run's report of that name.
std::optional<TimeCause> cause_explained_by(const Finding& finding, const Table& wall_time);

}  // namespace analyzer
