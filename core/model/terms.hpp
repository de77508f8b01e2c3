// The words in which a run's own system speaks, such as "stage" and "core" for our group and slot.
// A plugin supplies them as run attributes, which the plugin interface's event.h lists.
#pragma once

#include <string>

#include "model/run_info.hpp"

namespace analyzer {

struct Terms {
  std::string task, group, slot, partition, coordinator;
  std::string free_phrase;  // how a rank spends the time in which it is free
  std::string blind_spots;  // what the format cannot show, or empty if the plugin does not say
};

// Uses our own word wherever the plugin supplies none.
Terms terms_of(const RunInfo& info);
// Returns whether a run attribute only supplies a term, and so is no fact about the run.
bool is_term_attribute(std::string_view key);

// Turns "query" into "Query".
std::string capitalised(std::string text);

}  // namespace analyzer
