// Writes Markdown in GitHub's dialect, with numbers in human units.
#include <cctype>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "model/headings.hpp"
#include "render/formats.hpp"
#include "render/text/comparison.hpp"
#include "render/text/human_cells.hpp"
#include "render/text/sentences.hpp"

namespace analyzer {
namespace {

// Escapes text, so that no part of it becomes markup, a link, a mention or the end of a cell.
std::string literal(std::string_view given) {
  const std::string text = printable(given);
  constexpr std::string_view special = "\\`*_[]<>|~&#@!$";
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool harmless = text[at] == '_' && in_word(at - 1) && in_word(at + 1);
    if (special.find(text[at]) != std::string_view::npos && !harmless) escaped += '\\';
    escaped += text[at];
  }
  return escaped;
}

void write_line(const Strings& cells, Output& out) {
  std::string line = "|";
  for (const std::string& cell : cells) line += " " + literal(cell) + " |";
  out.write(line + "\n");
}

void write_table(const Table& table, Clock clock, Output& out) {
  std::string rule = "|";
  for (const Column& column : table.columns) {
    rule += column.type == Type::text ? " --- |" : " ---: |";
  }
  write_line(headings_of(table), out);
  out.write(rule + "\n");
  table.for_each_row([&](Row row) { write_line(human_row(table, row, clock), out); });
}

void write_findings(const std::vector<Row>& findings, std::string_view whole, Output& out) {
  if (findings.empty()) out.write("None.\n");
  for (const Row& each : findings) {
    const std::string change =
        is_null(each["change"]) ? "" : fmt::format("{}, ", each.text("change"));
    out.write(fmt::format("- **{}{}**: {} ({}).", literal(change), literal(each.text("severity")),
                          literal(subject_of(each)), literal(stake_of(each, whole))));
    if (each.text("change") != "vanished") {
      out.write(" " + literal(each.text("message")));
      if (!each.text("advice").empty()) out.write("\n  - Fix: " + literal(each.text("advice")));
    }
    out.write("\n");
  }
}

void write_comparison(const ComparisonSummary& summary, Output& out) {
  const auto section = [&](std::string_view title, const Table& table) {
    if (table.rows_before_cuts() == 0) return;
    out.write(fmt::format("\n### {}\n\n", title));
    write_table(table, Clock::relative, out);
    if (table.rows_left_out > 0) out.write("\n" + literal(left_out_note(table)) + "\n");
  };
  out.write(fmt::format("## {}\n\nRun {}:\n\n", literal(summary.verdict), literal(summary.title)));
  if (!summary.why.empty()) out.write("- " + literal(summary.why) + "\n");
  for (const std::string& sentence : summary.sentences) out.write("- " + literal(sentence) + "\n");
  section("Task time", summary.groups);
  if (!summary.findings.empty()) {
    out.write("\n### Findings\n\n");
    write_findings(summary.findings, whole_run, out);
  }
  section("Settings", summary.settings);
}

void write_runs(const Result& result, Output& out) {
  for (const RunResult& run : result.runs) {
    if (&run != result.runs.data()) out.write("\n");
    if (const std::string failure = failure_sentence(run.info); !failure.empty()) {
      out.write("**" + literal(failure) + "**\n\n");
    }
    out.write(fmt::format("# {} ({})\n", literal(run.label), literal(run.info.plugin)));
    for (const std::string& warning : run.warnings) {
      out.write(fmt::format("\n> Warning: {}\n", literal(warning)));
    }
    for (const Table& table : run.reports) {
      out.write(fmt::format("\n## {}\n\n", literal(table.name)));
      const Clock clock = run.info.clock;
      const Strings no_problem =
          holds_findings(table) ? no_problem_sentences(run, run.overview()) : Strings();
      if (!no_problem.empty())
        out.write(literal(join(no_problem, " ")) + (table.row_count > 0 ? "\n\n" : "\n"));
      if (holds_findings(table)) {
        if (no_problem.empty() || table.row_count > 0)
          write_findings(table.rows(), whole_at_stake(run), out);
      } else {
        write_table(table.name == "overview" ? transposed(table, clock) : table, clock, out);
      }
    }
  }
}

void write_fleet(const Result& result, Output& out) {
  out.write("# Fleet\n\n" + literal(join(fleet_sentences(result), " ")) + "\n");
  for (const Table& table : result.tables) {
    out.write(fmt::format("\n## {}\n\n", table.name));
    if (table.row_count == 0) {
      out.write(why_empty(table, result.fleet_totals()) + "\n");
    } else {
      write_table(table, Clock::epoch, out);
    }
  }
}

}  // namespace

void render_markdown(const Result& result, const Style& style, Output& out) {
  if (result.is_fleet()) {
    write_fleet(result, out);
  } else if (!result.tables.empty()) {
    write_table(result.tables.front(), Clock::relative, out);
  } else if (result.base && style.is_summary) {
    write_comparison(summarise_comparison(result, style.summary_rows), out);
  } else {
    write_runs(result, out);
  }
}

}  // namespace analyzer
