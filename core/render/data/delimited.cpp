// Writes CSV and TSV. All runs share one table for each report, and an empty line separates
// reports.
#include <algorithm>
#include <array>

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

// Appends the cells of one column in one batch. Most cells repeat one of the last few, such as a
// name or a zero, so it copies those from earlier in the text instead of formatting them again.
class CellWriter {
 public:
  CellWriter(const Dialect& dialect, std::optional<ColumnReader> column, bool is_first)
      : dialect_(dialect), column_(column), is_first_(is_first) {}

  void append(std::size_t row, std::string& text) {
    const ColumnReader::Stored cell = column_ ? column_->stored(row) : ColumnReader::Stored();
    Written& recent = recent_[static_cast<std::uint64_t>(cell.bits) * hash_factor >> hash_shift];
    if (recent.size > 0 && recent.cell == cell) {
      text.append(text.data() + recent.start, recent.size);
      return;
    }
    const std::size_t start = text.size();
    if (!is_first_) text += dialect_.separator;
    Value value;
    if (column_) column_->read(row, value);
    append_cell(dialect_, value, text);
    recent = {cell, start, text.size() - start};
  }

 private:
  struct Written {
    ColumnReader::Stored cell;
    std::size_t start = 0, size = 0;
  };
  // Fibonacci hashing picks one of the 32 places.
  static constexpr std::uint64_t hash_factor = 0x9e3779b97f4a7c15U, hash_shift = 64 - 5;

  const Dialect& dialect_;
  std::optional<ColumnReader> column_;
  bool is_first_;
  std::array<Written, 32> recent_;
};

void write_rows(const Table& table, const ColumnMap& sources, std::string ending,
                const Dialect& dialect, unsigned threads, Output& out) {
  ending += dialect.line_end;
  const auto format = [&](const RowBatch& rows, std::string& text) {
    std::vector<CellWriter> writers;
    writers.reserve(sources.size());
    for (const auto& source : sources) {
      const auto column =
          source ? std::optional(ColumnReader(table, *rows.group, *source)) : std::nullopt;
      writers.emplace_back(dialect, column, writers.empty());
    }
    for (std::size_t row = rows.first; row < rows.end; ++row) {
      for (CellWriter& writer : writers) writer.append(row, text);
      text += ending;
    }
  };
  format_batches(table, format, threads, [&](std::string_view text) { out.write(text); });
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
