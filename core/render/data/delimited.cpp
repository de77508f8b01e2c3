// CSV and TSV. The runs share one table for each report, and an empty line parts two reports.
#include <algorithm>

#include <analyzer/sdk/text.hpp>

#include "base/unicode.hpp"
#include "model/exact.hpp"
#include "render/data/rows.hpp"
#include "render/formats.hpp"

namespace analyzer {
namespace {

struct Dialect {
  char separator;
  std::string_view line_end;
  void (*append_text)(std::string& line, std::string_view text);
};

// With no early exit, this takes many bytes at a time.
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

void write_line(const Dialect& dialect, Cells cells, Output& out) {
  std::string line;
  for (const Value& cell : cells) {
    if (&cell != cells.data()) line += dialect.separator;
    append_cell(dialect, cell, line);
  }
  out.write(line += dialect.line_end);
}

void write_header(const Dialect& dialect, const Strings& names, Output& out) {
  write_line(dialect, std::vector<Value>(names.begin(), names.end()), out);
}

// Rows often begin with the same keys as the row above, whose text is then copied.
class LineFormat {
 public:
  LineFormat(const Dialect& dialect, const Strings& header, const Table& table,
             std::string_view run)
      : dialect_(dialect) {
    for (const std::string& name : header) cells_.push_back({table.find_column(name)});
    append_cell(dialect, to_valid_utf8(run), ending_);
    ending_ += dialect.line_end;
  }

  void operator()(std::size_t /*number*/, Cells row, std::string& text) {
    const std::size_t start = text.size();
    auto cell = cells_.begin();
    while (start > 0 && cell != cells_.end() && cell->is_as_above(row)) ++cell;
    if (cell != cells_.begin()) text.append(text, start_above_, std::prev(cell)->end);
    for (; cell != cells_.end(); ++cell) {
      if (cell->source) append_cell(dialect_, cell->above = row[*cell->source], text);
      text += dialect_.separator;
      cell->end = text.size() - start;
    }
    text += ending_;
    start_above_ = start;
  }

 private:
  struct Cell {
    std::optional<std::size_t> source;  // none if this run lacks the column
    Value above{};
    std::size_t end = 0;  // within the line above

    // Reals are no keys, and -0 would pass for 0.
    bool is_as_above(Cells row) const {
      return !source || (type_of(above) != Type::real && row[*source] == above);
    }
  };

  const Dialect& dialect_;
  std::vector<Cell> cells_;
  std::string ending_;
  std::size_t start_above_ = 0;
};

void render_report(const Result& result, const std::string& report, const Dialect& dialect,
                   unsigned threads, Output& out) {
  // Runs of different formats have different metrics, so the columns are those of any run.
  Strings header;
  for (const RunResult& run : result.runs) {
    const Table* table = find_named(run.reports, report);
    if (!table) continue;
    for (const Column& column : table->columns) {
      if (!contains(header, column.name)) header.push_back(column.name);
    }
  }
  Strings with_run = header;
  with_run.emplace_back("run");
  write_header(dialect, with_run, out);

  for (const RunResult& run : result.runs) {
    const Table* table = find_named(run.reports, report);
    if (table) write_rows(*table, LineFormat(dialect, header, *table, run.label), threads, out);
  }
}

void render(const Result& result, const Dialect& dialect, unsigned threads, Output& out) {
  const Strings reports = report_names(result);
  for (const std::string& report : reports) {
    if (report != reports.front()) out.write(dialect.line_end);
    render_report(result, report, dialect, threads, out);
  }
}

void render_list(const Table& table, const Dialect& dialect, Output& out) {
  write_header(dialect, names_of(table.columns), out);
  table.for_each_row([&](Cells row) { write_line(dialect, row, out); });
}

void render_lists(const std::vector<Table>& tables, const Dialect& dialect, Output& out) {
  for (const Table& table : tables) {
    if (&table != tables.data()) out.write(dialect.line_end);
    render_list(table, dialect, out);
  }
}

}  // namespace

void render_csv(const Result& result, const Style& style, Output& out) {
  render(result, csv, style.threads, out);
}

void render_csv_list(const Table& table, const Style& /*style*/, Output& out) {
  render_list(table, csv, out);
}

void render_tsv(const Result& result, const Style& style, Output& out) {
  render(result, tsv, style.threads, out);
}

void render_tsv_list(const Table& table, const Style& /*style*/, Output& out) {
  render_list(table, tsv, out);
}

void render_csv_fleet(const FleetReport& report, const Style& /*style*/, Output& out) {
  render_lists(report.tables, csv, out);
}

void render_tsv_fleet(const FleetReport& report, const Style& /*style*/, Output& out) {
  render_lists(report.tables, tsv, out);
}

}  // namespace analyzer
