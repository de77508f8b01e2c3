// Writes CSV and TSV. All runs share one table for each report, and an empty line separates
// reports.
#include <algorithm>

#include <analyzer/sdk/text.hpp>

#include "model/format_rows.hpp"
#include "render/formats.hpp"

namespace analyzer {
namespace {

// The table's column for each position in a line, or nullopt where the table lacks that column.
using ColumnMap = std::vector<std::optional<std::size_t>>;

struct Dialect {
  char separator;
  std::string_view line_end;
  void (*append_text)(std::string& line, std::string_view text);
};

// The loop has no early exit, so that the compiler can vectorise it.
template <char... Special>
bool holds_any(std::string_view text) {
  unsigned char found = 0;
  for (const char each : text) found |= static_cast<unsigned char>(((each == Special) | ...));
  return found != 0;
}

void append_csv(std::string& line, std::string_view text) {
  if (!holds_any<'"', ',', '\n', '\r'>(text)) {
    line += text;
    return;
  }
  line += '"';
  for (auto at = text.find('"'); at != std::string_view::npos; at = text.find('"')) {
    line.append(text.substr(0, at + 1)) += '"';
    text.remove_prefix(at + 1);
  }
  line.append(text) += '"';
}

void append_tsv(std::string& line, std::string_view text) {
  if (!holds_any<'\t', '\n', '\r', '\\'>(text)) {
    line += text;
    return;
  }
  constexpr std::string_view special = "\t\n\r\\";
  constexpr std::string_view letters = "tnr\\";
  for (const char each : text) {
    const std::size_t at = special.find(each);
    if (at != std::string_view::npos) line += '\\';
    line += at == std::string_view::npos ? each : letters[at];
  }
}

constexpr Dialect csv{',', "\r\n", append_csv};
constexpr Dialect tsv{'\t', "\n", append_tsv};

void append_cell(const Dialect& dialect, const Value& cell, std::string& line) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) {
    if (sdk::is_formula(*text)) return dialect.append_text(line, "'" + std::string(*text));
    dialect.append_text(line, *text);
  } else if (!is_null(cell)) {
    append_exact(line, cell);
  }
}

void write_header(const Dialect& dialect, const Strings& names, Output& out) {
  std::string line;
  for (const std::string& name : names) {
    if (&name != names.data()) line += dialect.separator;
    append_cell(dialect, name, line);
  }
  out.write(line += dialect.line_end);
}

void write_rows(const Table& table, const ColumnMap& sources, std::string ending,
                const Dialect& dialect, unsigned threads, Output& out) {
  ending += dialect.line_end;
  const auto format = [&](Cells row, std::size_t /*row_number*/, std::string& text) {
    for (const auto& source : sources) {
      if (&source != sources.data()) text += dialect.separator;
      if (source) append_cell(dialect, row[*source], text);
    }
    text += ending;
  };
  format_rows(table, format, threads, [&](std::string_view text) { out.write(text); });
}

void write_report_of_runs(const Result& result, const std::string& report, const Dialect& dialect,
                          unsigned threads, Output& out) {
  // Runs of different formats have different metrics, so the header has the columns of all runs.
  Strings header;
  for (const RunResult& run : result.runs) {
    const Table* table = find_named(run.reports, report);
    for (const std::string& name : table ? names_of(table->columns) : Strings()) {
      if (!contains(header, name)) header.push_back(name);
    }
  }
  Strings with_run = header;
  with_run.emplace_back("run");
  write_header(dialect, with_run, out);
  for (const RunResult& run : result.runs) {
    const Table* table = find_named(run.reports, report);
    if (!table) continue;
    ColumnMap sources;
    for (const std::string& name : header) sources.push_back(table->find_column(name));
    std::string ending(1, dialect.separator);
    append_cell(dialect, run.label, ending);
    write_rows(*table, sources, ending, dialect, threads, out);
  }
}

void render_delimited(const Result& result, const Dialect& dialect, unsigned threads, Output& out) {
  const Strings reports = result.report_names();
  for (const std::string& report : reports) {
    if (report != reports.front()) out.write(dialect.line_end);
    const Table* table = find_named(result.tables, report);
    if (!table) {
      write_report_of_runs(result, report, dialect, threads, out);
      continue;
    }
    // Select columns by position, because two columns of a query's answer may have the same name.
    ColumnMap sources;
    while (sources.size() < table->columns.size()) sources.emplace_back(sources.size());
    write_header(dialect, names_of(table->columns), out);
    write_rows(*table, sources, "", dialect, threads, out);
  }
}

}  // namespace

void render_csv(const Result& result, const Style& style, Output& out) {
  render_delimited(result, csv, style.threads, out);
}

void render_tsv(const Result& result, const Style& style, Output& out) {
  render_delimited(result, tsv, style.threads, out);
}

}  // namespace analyzer
