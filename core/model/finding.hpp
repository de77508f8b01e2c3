// A finding is one cause of lost time, with its evidence and its advice.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/suggestion.hpp"
#include "model/table.hpp"
#include "model/terms.hpp"

namespace analyzer {

enum class Severity : std::uint8_t { info, warning, critical };
std::string_view name_of(Severity severity);
std::optional<Severity> severity_named(std::string_view name);

// One piece of evidence. A number's name ends in its unit, if it has one.
struct Fact {
  std::string name;
  std::variant<std::int64_t, double, std::string> value;

  Value view() const {
    return std::visit([](const auto& held) { return Value(held); }, value);
  }
};

struct Finding {
  std::string kind;
  Severity severity = Severity::info;
  std::optional<std::string> group;
  std::optional<std::string> resource;
  std::optional<std::int64_t> cost_ns;  // the wall time that was lost
  std::optional<double> share;          // the loss as a fraction of the wall time
  std::string message;
  std::vector<Fact> evidence;
  std::string advice;
  std::optional<std::int64_t> core_ns;  // wasted core time: set by the rule, or from `share`
  std::optional<double> price;          // set only with --price
  Suggestions suggestions{};  // the advice as data; a saved result has them in the report `tuning`
};

// Returns an empty string if the evidence has no text of this name.
std::string text_of_fact(const Finding& finding, std::string_view name);
// Returns the text of the fact "cause", which tells apart findings of one kind, or an empty string.
std::string cause_of(const Finding& finding);

// Returns whether the cost may also come from groups other than the one that the finding names.
bool is_pooled(const Finding& finding);

// Returns the evidence as a JSON object on one line.
std::string evidence_text(const Finding& finding);

// Builds the report `findings`. `label_of` maps a group's name to text that outlives the call.
Table findings_report(const std::vector<Finding>& findings, const Terms& terms,
                      std::optional<double> price,
                      const std::function<Value(const std::string&)>& label_of);

}  // namespace analyzer
