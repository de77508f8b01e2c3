// The final suggestions for a job, with at most one for each setting.
#pragma once

#include "spark/tuning/configuration.hpp"

namespace spark {

// Says whether the suggestion moves its setting to the less safe side, as fewer partitions do.
bool is_cut(const Setting& setting, const Suggestion& each);

class Changes {
 public:
  // Merges the suggestions for Spark's own settings, and ignores all others.
  Changes(const Configuration& config, const Suggestions& suggestions);

  bool has(const Setting& each) const;
  // Returns the suggested value, or else the one that the run had.
  double new_value(const Setting& each) const;
  bool has_cut(const Setting& each) const;
  // Returns the reason of a setting that has a suggestion.
  std::string reason_of(const Setting& each) const;

  // Replaces any earlier suggestion for the setting.
  void set(const Setting& each, double value, std::string reason);
  void drop(const Setting& each);
  // Adds a sentence to the reason of a setting that has a suggestion.
  void add_to_reason(const Setting& each, std::string_view sentence);
  // Suggests no value, and leaves the choice to the user.
  void remark(std::string_view name, std::string reason);

  const Suggestions& all() const { return all_; }

 private:
  const Suggestion* find(std::string_view name) const;
  void replace(Suggestion suggestion);

  const Configuration& config_;
  Suggestions all_;
};

}  // namespace spark
