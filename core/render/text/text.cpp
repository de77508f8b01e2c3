// The format `text`: the summary screens, or whole tables in human units.
#include <fmt/format.h>

#include "render/text/human_cells.hpp"
#include "render/text/screen.hpp"
#include "render/text/sentences.hpp"

namespace analyzer {
namespace {

void write_reports_of_runs(const Result& result, const Style& style, Output& out) {
  constexpr std::size_t most_columns_in_a_line = 8;
  std::string_view separator;
  for (const RunResult& run : result.runs) {
    for (const Table& table : run.reports) {
      const std::string of_run = result.runs.size() > 1 ? " of " + printable(run.label) : "";
      out.write_trusted(fmt::format("{}{}{}: {}\n", std::exchange(separator, "\n"),
                                    coloured(table.name, Colour::bold, style), of_run,
                                    printable(table.title)));
      const Clock clock = run.info.clock;
      if (holds_findings(table)) {
        const Screen screen(style, out);
        for (const Row& finding : table.rows()) write_finding(finding, screen, whole_at_stake(run));
        screen.footnote(capitalised(help_hint(table.rows())));
      } else {
        const bool is_wide_row =
            table.row_count == 1 && table.columns.size() > most_columns_in_a_line;
        write_text_table(is_wide_row ? transposed(table, clock) : table, clock,
                         Overflow::continue_below, style, out);
      }
      if (table.row_count == 0) out.write_trusted("  (no rows)\n");
    }
  }
}

void write_fleet_reports(const Result& result, const Style& style, Output& out) {
  for (std::string_view separator; const Table& table : result.tables) {
    out.write_trusted(fmt::format("{}{}: {}\n", std::exchange(separator, "\n"),
                                  coloured(table.name, Colour::bold, style), table.title));
    if (table.row_count == 0) {
      out.write_trusted("  " + why_empty(table, result.fleet_totals()) + "\n");
    } else {
      write_text_table(table, Clock::epoch, Overflow::continue_below, style, out);
    }
  }
}

}  // namespace

void write_finding_title(const Row& finding, const Screen& screen, std::string_view whole) {
  constexpr Colour colours[] = {Colour::plain, Colour::yellow, Colour::red};
  const std::string_view severity = finding.text("severity");
  const std::string change =
      is_null(finding["change"]) ? "" : fmt::format("{}, ", finding.text("change"));
  const std::string title =
      fmt::format("{}{}: {} ({})", change, severity, subject_of(finding), stake_of(finding, whole));
  if (finding.text("change") == "vanished") return screen.paragraph(title, Colour::green, 2);
  const auto level = static_cast<int>(severity_named(severity).value_or(Severity::info));
  screen.paragraph(title, colours[level], 2);
}

void write_finding(const Row& finding, const Screen& screen, std::string_view whole,
                   std::string_view advice_above) {
  write_finding_title(finding, screen, whole);
  if (finding.text("change") == "vanished") return;
  const std::string_view advice = finding.text("advice");
  screen.paragraph(finding.text("message"), Colour::plain, 4);
  if (advice.empty()) return;
  screen.paragraph(fmt::format("Fix: {}", advice == advice_above ? "The same as above." : advice),
                   Colour::cyan, 4);
}

void render_text(const Result& result, const Style& style, Output& out) {
  const Screen screen(style, out);
  if (result.is_fleet()) {
    style.is_summary ? write_fleet_screen(result, screen) : write_fleet_reports(result, style, out);
  } else if (!result.tables.empty()) {
    write_text_table(result.tables.front(), Clock::relative, Overflow::continue_below, style, out);
  } else if (!style.is_summary) {
    write_reports_of_runs(result, style, out);
  } else if (result.base) {
    write_comparison_screen(result, screen);
  } else {
    for (const RunResult& run : result.runs) {
      if (&run != result.runs.data()) out.write_trusted("\n");
      write_run_screen(run, screen);
    }
  }
}

}  // namespace analyzer
