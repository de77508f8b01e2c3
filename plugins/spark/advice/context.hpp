// What the advice for one finding works from. Naming a new value through it also suggests that
// value for `analyzer tune`, so the advice and the tuned file cannot disagree.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "spark/tuning/configuration.hpp"

namespace spark {

using analyzer::sdk::Case;

class AdviceContext : public Configuration {
 public:
  explicit AdviceContext(const Case& given)
      : Configuration(given.settings, given.run_attributes, given.group_attributes),
        finding(given) {}

  const Case& finding;

  // Returns an attribute of the finding's group, or an empty string.
  std::string_view attribute(std::string_view name) const {
    return finding.group_attributes.text(name).value_or("");
  }
  // Returns a figure of the evidence, or 0.
  double number(std::string_view name) const { return finding.evidence.number(name).value_or(0); }

  bool is_sql() const { return attribute("api") == "sql"; }
  bool reads_shuffle() const { return attribute("reads") == "shuffle"; }
  // Says whether the type of any plan node that runs in the group contains one of these words.
  bool runs_operator(std::initializer_list<std::string_view> words) const;

  // Each of these suggests the value. They return "8g", "spark.x=8g", "spark.x=8g (now 4g)" and
  // "spark.x (now 4g) to 8g".
  std::string suggest(const Setting& each, double new_value, std::string reason = {}) const;
  std::string assigned(const Setting& each, double new_value) const;
  std::string changed(const Setting& each, double new_value) const;
  std::string moved(const Setting& each, double new_value) const;
  std::string turned_on(const Setting& flag) const { return assigned(flag, 1); }
  bool has_suggested() const { return has_suggested_; }

  // Returns a context that suggests nothing unless `applies`. It words an alternative, or a change
  // that only the user can judge.
  AdviceContext suggesting_if(bool applies) const;
  AdviceContext as_alternative() const { return suggesting_if(false); }

 private:
  std::string present_value(const Setting& each) const;

  bool suggests_ = true;
  mutable bool has_suggested_ = false;
};

}  // namespace spark
