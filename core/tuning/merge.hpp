// Compares suggestions, and merges those that name the same setting.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "model/suggestion.hpp"

namespace analyzer {

// A group and a setting.
using SettingKey = std::pair<std::string, std::string>;
inline SettingKey key_of(const Suggestion& each) { return {each.group, each.setting}; }

// Returns nullopt unless the whole value is a finite number.
std::optional<double> number_in(const std::string& value);

// Returns whether both would move their setting the same way, if not as far.
bool point_the_same_way(const Suggestion& a, const Suggestion& b);

// Returns the suggestions of all runs as one list, with `dissenting_runs` set.
Suggestions pool_runs(const std::vector<Suggestions>& of_each_run);

// Keeps one suggestion for each setting: the greatest number, or else the first. It drops a
// decrease that some run does not ask for, since too little costs far more than too much.
Suggestions merge_cautiously(const Suggestions& suggestions);

}  // namespace analyzer
