#include "model/suggestion.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/report_schemas.hpp"

namespace analyzer {

std::string value_text(double value) {
  if (!(value > 0)) return "";
  return value == std::floor(value) ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

Table tuning_report(const Suggestions& suggestions) {
  TableBuilder table = start_report("tuning");
  for (const Suggestion& each : suggestions) {
    table.add({text_or_null(each.group), each.setting, text_or_null(each.current),
               text_or_null(each.suggested), each.samples, each.reason});
  }
  return std::move(table).finish();
}

Suggestions suggestions_in(const Table& report) {
  Suggestions suggestions;
  report.for_each_row([&](Row row) {
    const auto text = [&](std::string_view column) { return std::string(row.text(column)); };
    suggestions.push_back({text("group"), text("setting"), text("current"), text("suggested"),
                           text("reason"), row.integer("samples")});
  });
  return suggestions;
}

}  // namespace analyzer
