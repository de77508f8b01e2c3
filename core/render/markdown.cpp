// GitHub's dialect, in human units.
#include <cctype>

#include <fmt/format.h>

#include "formats.hpp"
#include "human.hpp"
#include "unicode.hpp"

namespace analyzer {
namespace {

// Printable text that shows as itself: no markup, link, mention or end of a cell.
std::string literal(std::string_view text) {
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

void write_line(const Words& cells, Output& out) {
  std::string line = "|";
  for (const std::string& cell : cells) line += " " + literal(cell) + " |";
  out.write(line + "\n");
}

void write_table(const Table& table, Clock clock, Output& out) {
  Words header;
  std::string rule = "|";
  for (const Column& column : table.columns) {
    header.push_back(printable(column.name));
    rule += column.type == Type::text ? " --- |" : " ---: |";
  }
  write_line(header, out);
  out.write(rule + "\n");
  table.for_each_row([&](Row row) { write_line(human_row(table, row, clock), out); });
}

}  // namespace

void render_markdown(const Result& result, const Style& /*style*/, Output& out) {
  for (const RunResult& run : result.runs) {
    if (&run != result.runs.data()) out.write("\n");
    out.write(fmt::format("# {} ({})\n", literal(printable(run.label)), literal(run.info.plugin)));
    for (const std::string& warning : run.warnings) {
      out.write(fmt::format("\n> Warning: {}\n", literal(printable(warning))));
    }
    for (const Table& table : run.reports) {
      out.write(fmt::format("\n## {}\n\n", literal(table.name)));
      const Clock clock = run.info.clock;
      write_table(table.name == "overview" ? transposed(table, clock) : table, clock, out);
    }
  }
}

void render_markdown_list(const Table& table, const Style& /*style*/, Output& out) {
  write_table(table, Clock::relative, out);
}

}  // namespace analyzer
