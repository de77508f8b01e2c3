// The named values that the host passes to `Plugin::advise` and `Plugin::tune`.
#pragma once

#include "model.hpp"

namespace analyzer::sdk {

// A read-only view of named values: a finding's evidence, or settings, or attributes. It is valid
// until the callback returns.
class Facts {
 public:
  // Wraps the C interface's list. The SDK calls this.
  explicit Facts(analyzer_facts facts) : facts_(facts) {}

  // Returns the text with this name, or nullopt if there is none. Settings and attributes are
  // always texts.
  std::optional<std::string_view> text(std::string_view name) const {
    const analyzer_value value = find(name);
    if (value.type != ANALYZER_TYPE_TEXT) return std::nullopt;
    return detail::from_abi(value.as.text);
  }
  // Returns the number with this name, or nullopt if there is none. It does not convert a text.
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

}  // namespace analyzer::sdk
