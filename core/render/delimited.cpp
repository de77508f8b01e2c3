// CSV and TSV. The runs share one table for each report, and an empty line parts two reports.
#include <algorithm>
#include <charconv>

#include "exact.hpp"
#include "formats.hpp"
#include "unicode.hpp"

namespace analyzer {
namespace {

struct Dialect {
  char separator;
  std::string_view line_end;
  void (*append_text)(std::string& line, std::string_view text);
};

void append_csv(std::string& line, std::string_view text) {
  const auto special = [](char c) { return c == '"' || c == ',' || c == '\n' || c == '\r'; };
  if (std::ranges::none_of(text, special)) {
    line += text;
    return;
  }
  line += '"';
  for (const char each : text) line.append(each == '"' ? 2 : 1, each);
  line += '"';
}

void append_tsv(std::string& line, std::string_view text) {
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

bool is_signed_number(std::string_view text) {
  if (text.size() < 2 || (text[0] != '-' && text[0] != '+')) return false;
  if (text[1] != '.' && (text[1] < '0' || text[1] > '9')) return false;
  double ignored = 0;
  return std::from_chars(text.begin() + 1, text.end(), ignored).ptr == text.end();
}

// A spreadsheet would run it as a formula.
bool needs_apostrophe(std::string_view text) {
  return !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos &&
         !is_signed_number(text);
}

class LineWriter {
 public:
  LineWriter(const Dialect& dialect, Output& out) : dialect_(dialect), out_(out) {}

  void write(Row cells) {
    line_.clear();
    for (const Value& cell : cells) {
      if (&cell != cells.data()) line_ += dialect_.separator;
      if (const auto* text = std::get_if<std::string_view>(&cell)) {
        append_text(*text);
      } else if (!is_null(cell)) {
        append_exact(line_, cell);
      }
    }
    line_ += dialect_.line_end;
    out_.write(line_);
  }

  void write_header(const Words& names) { write(std::vector<Value>(names.begin(), names.end())); }

 private:
  void append_text(std::string_view text) {
    if (needs_apostrophe(text)) return dialect_.append_text(line_, "'" + std::string(text));
    dialect_.append_text(line_, text);
  }

  const Dialect& dialect_;
  Output& out_;
  std::string line_;
};

void render_report(const Result& result, const std::string& report, LineWriter& writer) {
  // Runs of different formats have different metrics, so the columns are those of any run.
  Words header;
  for (const RunResult& run : result.runs) {
    const Table* table = find_named(run.reports, report);
    if (!table) continue;
    for (const Column& column : table->columns) {
      if (!contains(header, column.name)) header.push_back(column.name);
    }
  }
  header.emplace_back("run");
  writer.write_header(header);

  for (const RunResult& run : result.runs) {
    const Table* table = find_named(run.reports, report);
    if (!table) continue;
    std::vector<std::size_t> places;
    for (const Column& column : table->columns) {
      places.push_back(std::ranges::find(header, column.name) - header.begin());
    }
    const std::string label = to_valid_utf8(run.label);
    std::vector<Value> cells(header.size());
    cells.back() = label;
    table->for_each_row([&](Row row) {
      for (std::size_t i = 0; i < row.size(); ++i) cells[places[i]] = row[i];
      writer.write(cells);
    });
  }
}

void render(const Result& result, const Dialect& dialect, Output& out) {
  LineWriter writer(dialect, out);
  const Words reports = report_names(result);
  for (const std::string& report : reports) {
    if (report != reports.front()) writer.write({});
    render_report(result, report, writer);
  }
}

void render_list(const Table& table, const Dialect& dialect, Output& out) {
  LineWriter writer(dialect, out);
  writer.write_header(names_of(table.columns));
  table.for_each_row([&](Row row) { writer.write(row); });
}

}  // namespace

void render_csv(const Result& result, const Style& /*style*/, Output& out) {
  render(result, csv, out);
}

void render_csv_list(const Table& table, const Style& /*style*/, Output& out) {
  render_list(table, csv, out);
}

void render_tsv(const Result& result, const Style& /*style*/, Output& out) {
  render(result, tsv, out);
}

void render_tsv_list(const Table& table, const Style& /*style*/, Output& out) {
  render_list(table, tsv, out);
}

}  // namespace analyzer
