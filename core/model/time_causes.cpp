#include "model/time_causes.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"

namespace analyzer {

std::string words_for_cause(std::string_view cause, const Terms& terms, bool has_steps) {
  const std::string tasks = plural_of(terms.task);
  const std::pair<TimeCause, std::string> wordings[] = {
      {TimeCause::start_up, "start-up"},
      {TimeCause::coordinator, terms.coordinator + " working alone"},
      {TimeCause::waiting_by_design, "nothing to do"},
      {TimeCause::waiting_for_slot, fmt::format("{} waiting to start", tasks)},
      {TimeCause::work, fmt::format("{} at work", tasks)},
      {TimeCause::too_few_tasks, fmt::format("too few {} at once", tasks)},
      {TimeCause::stragglers, has_steps ? "waiting for other ranks" : "waiting for stragglers"},
      {TimeCause::computing, "computing"},
      {TimeCause::communication, "exposed communication"},
      {TimeCause::pipeline_bubble, "pipeline bubble"},
      {TimeCause::data_loading, "waiting for data"},
      {TimeCause::copying, "copying memory"},
      {TimeCause::idle_device, terms.free_phrase},
      {TimeCause::lost_work, fmt::format("failed or killed {}", tasks)}};
  for (const auto& [known, words] : wordings) {
    if (name_of(known) == cause) return words;
  }
  return std::string(cause);
}

}  // namespace analyzer
