#include "model/terms.hpp"

#include <cctype>

namespace analyzer {

Terms terms_of(const RunInfo& info) {
  const auto attribute = [&](const char* key, const std::string& fallback) {
    const auto found = info.attributes.find(key);
    return found == info.attributes.end() || found->second.empty() ? fallback : found->second;
  };
  const std::string task = attribute("task_noun", "task");
  return {.task = task,
          // After --group-by, the groups are no longer the system's own.
          .group = info.slice.group_by ? "group" : attribute("group_noun", "group"),
          .slot = attribute("slot_noun", "slot"),
          .partition = attribute("partition_noun", task),
          .coordinator = attribute("coordinator_noun", "coordinator"),
          .free_phrase = attribute("free_phrase", "waiting for the host"),
          .blind_spots = attribute("blind_spots", "")};
}

bool is_term_attribute(std::string_view key) {
  return contains({"task_noun", "group_noun", "slot_noun", "partition_noun", "coordinator_noun",
                   "free_phrase", "compute_time_includes_waits", "blind_spots", "default_cores",
                   "independent_tasks", "watch_caveat"},
                  key);
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace analyzer
