// A finding is one cause of lost time, with its evidence and its advice.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/table.hpp"

namespace analyzer {

enum class Severity : std::uint8_t { info, warning, critical };
std::string_view name_of(Severity severity);
std::optional<Severity> severity_named(std::string_view name);

// One piece of evidence. A figure's name ends in its unit, if it has one.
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
  std::optional<std::int64_t> cost_ns;  // of the wall time
  std::optional<double> share;          // of the run that is at stake
  std::string message;
  std::vector<Fact> evidence;
  std::string advice;
  std::optional<std::int64_t> core_ns;  // that it wastes: by the rule, or else from its share
  std::optional<double> price;          // under --price
};

// Which of its kind's causes it is. Empty if the evidence has no such text.
std::string cause_of(const Finding& finding);

// Whether its cost may lie in other groups besides the one that it names.
bool is_pooled(const Finding& finding);

// The evidence as a JSON object on one line.
std::string evidence_text(const Finding& finding);

// The report `findings`. `label_of` gets a group's name, and must return text that outlives the
// call.
Table findings_report(const std::vector<Finding>& findings, std::optional<double> price,
                      const std::function<Value(const std::string&)>& label_of);

}  // namespace analyzer
