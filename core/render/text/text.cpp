// The format `text`: the summary screens, or whole tables in human units.
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "render/formats.hpp"
#include "render/text/comparison.hpp"
#include "render/text/findings_text.hpp"
#include "render/text/fleet_text.hpp"
#include "render/text/human_cells.hpp"
#include "render/text/screen.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {
namespace {

void write_reports_of_runs(const Result& result, const Style& style, Output& out) {
  std::string_view separator;
  for (const RunResult& run : result.runs) {
    for (const Table& table : run.reports) {
      const std::string of_run = result.runs.size() > 1 ? " of " + printable(run.label) : "";
      out.write_trusted(fmt::format("{}{}{}: {}\n", std::exchange(separator, "\n"),
                                    coloured(table.name, Colour::bold, style), of_run,
                                    printable(table.title)));
      const Clock clock = run.info.clock;
      if (holds_findings(table)) {
        for (const Row& finding : table.rows()) write_finding(finding, style, out);
      } else {
        write_text_table(is_record(table) ? transposed(table, clock) : table, clock,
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

void render_text(const Result& result, const Style& style, Output& out) {
  if (result.is_fleet()) {
    style.is_summary ? write_fleet_screen(result, style, out)
                     : write_fleet_reports(result, style, out);
  } else if (!result.tables.empty()) {
    write_text_table(result.tables.front(), Clock::relative, Overflow::continue_below, style, out);
  } else if (!style.is_summary) {
    write_reports_of_runs(result, style, out);
  } else if (result.base) {
    write_comparison_screen(summarise_comparison(result, style.summary_rows), style, out);
  } else {
    write_run_screens(result, style, out);
  }
}

}  // namespace analyzer
