// The C++ types for diagnosis. <analyzer/abi/finding.h> says what each member means.
#pragma once

#include "model.hpp"

namespace analyzer::sdk {

enum class Severity : std::uint32_t {
  info = ANALYZER_SEVERITY_INFO,
  warning = ANALYZER_SEVERITY_WARNING,
  critical = ANALYZER_SEVERITY_CRITICAL,
};

struct Fact {
  std::string_view name{};
  Value value{};
};

// The argument of Run::add_finding().
struct Finding {
  std::string_view kind{};
  Severity severity = Severity::info;
  std::string_view group{};
  std::string_view resource{};
  Figure cost_ns{};
  std::string_view message{};
  std::string_view advice{};
  List<Fact> evidence{};
};

// A read-only view of named values: a finding's evidence, or settings, or attributes.
class Facts {
 public:
  explicit Facts(analyzer_facts facts) : facts_(facts) {}

  // These two return nullopt if there is no fact with that name and type.
  std::optional<std::string_view> text(std::string_view name) const {
    const analyzer_value value = find(name);
    if (value.type != ANALYZER_TYPE_TEXT) return std::nullopt;
    return detail::from_abi(value.as.text);
  }
  std::optional<double> number(std::string_view name) const {
    const analyzer_value value = find(name);
    if (value.type == ANALYZER_TYPE_INTEGER) return static_cast<double>(value.as.integer);
    return value.type == ANALYZER_TYPE_REAL ? std::optional(value.as.real) : std::nullopt;
  }

 private:
  analyzer_value find(std::string_view name) const {
    for (std::size_t i = 0; i < facts_.count; ++i) {
      if (detail::from_abi(facts_.items[i].name) == name) return facts_.items[i].value;
    }
    return {};
  }

  analyzer_facts facts_;
};

// The argument of Plugin::advise: one of the host's findings, with facts about its run.
struct Case {
  explicit Case(const analyzer_case& given)
      : kind(detail::from_abi(given.finding->kind)),
        group(detail::from_abi(given.finding->group)),
        resource(detail::from_abi(given.finding->resource)),
        evidence(given.finding->evidence),
        cause(evidence.text("cause").value_or("")),
        settings(given.settings),
        run_attributes(given.run_attributes),
        group_attributes(given.group_attributes) {}

  std::string_view kind, group, resource;
  Facts evidence;
  std::string_view cause;
  Facts settings, run_attributes, group_attributes;
};

}  // namespace analyzer::sdk
