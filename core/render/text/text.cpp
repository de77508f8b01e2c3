#include <fmt/format.h>

#include "base/unicode.hpp"
#include "render/formats.hpp"
#include "render/text/findings_text.hpp"
#include "render/text/fleet_text.hpp"
#include "render/text/human_cells.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {

void render_text(const Result& result, const Style& style, Output& out) {
  std::string_view separator;
  for (const RunResult& run : result.runs) {
    for (const Table& table : run.reports) {
      const std::string of_run = result.runs.size() > 1 ? " of " + printable(run.label) : "";
      out.write_trusted(fmt::format("{}{}{}: {}\n", std::exchange(separator, "\n"),
                                    coloured(table.name, Colour::bold, style), of_run,
                                    printable(table.title)));
      const Clock clock = run.info.clock;
      if (holds_findings(table)) {
        for (const Row& finding : rows_of(table)) write_finding(finding, style, out);
      } else {
        write_text_table(is_record(table) ? transposed(table, clock) : table, clock,
                         Overflow::continue_below, style, out);
      }
      if (table.row_count == 0) out.write_trusted("  (no rows)\n");
    }
  }
}

void render_text_list(const Table& table, const Style& style, Output& out) {
  write_text_table(table, Clock::relative, Overflow::continue_below, style, out);
}

void render_text_fleet(const FleetReport& report, const Style& style, Output& out) {
  for (std::string_view separator; const Table& table : report.tables) {
    out.write_trusted(fmt::format("{}{}: {}\n", std::exchange(separator, "\n"),
                                  coloured(table.name, Colour::bold, style), table.title));
    if (table.row_count == 0) {
      out.write_trusted("  " + why_empty(table, report.totals) + "\n");
    } else {
      write_text_table(table, Clock::epoch, Overflow::continue_below, style, out);
    }
  }
}

}  // namespace analyzer
