#include "model/finding.hpp"

#include "base/strings.hpp"
#include "model/exact.hpp"

namespace analyzer {

std::string_view name_of(Severity severity) {
  constexpr std::string_view names[] = {"info", "warning", "critical"};
  return names[static_cast<int>(severity)];
}

std::optional<Severity> severity_named(std::string_view name) {
  for (const Severity each : {Severity::info, Severity::warning, Severity::critical}) {
    if (name_of(each) == name) return each;
  }
  return std::nullopt;
}

std::string cause_of(const Finding& finding) {
  const Fact* cause = find_named(finding.evidence, "cause");
  const auto* text = cause ? std::get_if<std::string>(&cause->value) : nullptr;
  return text ? *text : "";
}

bool is_pooled(const Finding& finding) {
  return finding.kind == "failures" || find_named(finding.evidence, "more_groups");
}

std::string evidence_text(const Finding& finding) {
  std::string text = "{";
  for (const Fact& fact : finding.evidence) {
    text += (text.size() > 1 ? ", " : "") + quote(fact.name) + ": ";
    if (const auto* words = std::get_if<std::string>(&fact.value)) {
      text += quote(*words);
    } else if (const auto* real = std::get_if<double>(&fact.value)) {
      std::isfinite(*real) ? append_exact(text, *real) : void(text += "null");
    } else {
      append_exact(text, std::get<std::int64_t>(fact.value));
    }
  }
  return text + "}";
}

}  // namespace analyzer
