#include "render/text/findings_text.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

// "a.b.c.Error: text" as "Error: text", so that the first line has room for the text.
std::string_view without_package(std::string_view cause) {
  const std::string_view name = cause.substr(0, cause.find(": "));
  const std::size_t start = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.");
  const bool is_class = start != std::string_view::npos && start > 0 && name[start - 1] == '.' &&
                        name[start] >= 'A' && name[start] <= 'Z' &&
                        name.find(' ') == std::string_view::npos;
  return is_class ? cause.substr(start) : cause;
}

}  // namespace

void write_paragraph(std::string_view text, const Style& style, Output& out, Colour ink,
                     std::size_t indent) {
  for (const std::string& line :
       split(wrap(printable(text), style.width.value_or(default_width), indent), '\n')) {
    out.write_trusted(coloured(line, ink, style) + "\n");
  }
}

std::string subject_of(const Row& finding) {
  std::string subject(finding.text("kind"));
  if (!is_null(finding["resource"])) subject += fmt::format(" {}", finding.text("resource"));
  if (!is_null(finding["group"])) subject += fmt::format(" in {}", finding.text("group"));
  return printable(subject);
}

std::string stake_of(const Row& finding) {
  const std::string share = human_percent(finding.number("share"));
  if (is_null(finding["cost_ns"]))
    return finding.number("share") > 0 ? share + " at stake" : "cost unknown";
  const std::string cost = "costs " + human_duration(finding.number("cost_ns"));
  const std::string price =
      is_null(finding["price"]) ? "" : ", worth " + human_price(finding.number("price"));
  return finding.number("share") > 0 ? fmt::format("{}, {} of the run{}", cost, share, price)
                                     : cost;
}

void write_finding(const Row& finding, const Style& style, Output& out) {
  constexpr Colour inks[] = {Colour::plain, Colour::yellow, Colour::red};
  const std::string_view severity = finding.text("severity");
  const std::string change =
      is_null(finding["change"]) ? "" : fmt::format("{}, ", finding.text("change"));
  const bool is_gone = finding.text("change") == "vanished";
  write_paragraph(
      fmt::format("{}{}: {} ({})", change, severity, subject_of(finding), stake_of(finding)), style,
      out,
      is_gone ? Colour::green
              : inks[static_cast<int>(severity_named(severity).value_or(Severity::info))],
      2);
  if (is_gone) return;
  write_paragraph(finding.text("message"), style, out, Colour::plain, 4);
  if (!finding.text("advice").empty()) {
    write_paragraph(fmt::format("Fix: {}", finding.text("advice")), style, out, Colour::cyan, 4);
  }
}

std::string failure_sentence(const RunInfo& info, const Value& wall_ns) {
  if (info.outcome != Outcome::failed) return "";
  const auto wall = number_of(wall_ns);
  const std::string cause = elide(printable(without_package(info.cause)), 3 * default_width);
  return fmt::format("Failed{}{}{}{}", wall ? " after " + human_duration(*wall) : "",
                     cause.empty() ? "" : ": ", cause, cause.ends_with('.') ? "" : ".");
}

}  // namespace analyzer
