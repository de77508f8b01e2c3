#include "spark/output/sheets.hpp"

#include <algorithm>
#include <utility>

#include <analyzer/unicode.hpp>
#include <fmt/format.h>

#include "spark/java.hpp"

namespace spark {
namespace {

// Returns nullopt for a null cell.
Text text_of(const sdk::Value& cell, const Column& column) {
  const analyzer_value& value = cell.abi();
  switch (value.type) {
    case ANALYZER_TYPE_BOOLEAN:
      return value.as.integer != 0 ? "true" : "false";
    case ANALYZER_TYPE_INTEGER:
      return std::to_string(value.as.integer);
    case ANALYZER_TYPE_REAL:
      return column.places ? java::fixed_text(value.as.real, *column.places)
                           : java::double_text(value.as.real);
    case ANALYZER_TYPE_TEXT:
      // Mask secrets here, before the layout truncates and pads the text.
      return sdk::masked({value.as.text.data, value.as.text.size});
    default:
      return std::nullopt;
  }
}

class TableSheet : public Sheet {
 public:
  TableSheet(std::string_view report, sdk::Run& run) : report_(report), run_(run) {}

  void add(sdk::List<sdk::Value> row) override {
    if (!columns().back().is_reason) return run_.add_row(table_, row);
    std::vector<sdk::Value> cells(row.begin(), row.end());
    const std::string reason = java::escaped(text_of(row.back(), columns().back()).value_or(""));
    cells.back() = reason;
    run_.add_row(table_, cells);
  }

 private:
  void started() override {
    std::vector<sdk::Column> declared;
    for (const Column& each : columns()) declared.push_back({each.name, each.type, each.unit});
    table_ = run_.table(report_, declared);
  }

  std::string_view report_;
  sdk::Run& run_;
  sdk::Table table_;
};

// The layout of Spark's Dataset.show(). It buffers all cells to find the column widths.
class LogSheet : public Sheet {
 public:
  void add(sdk::List<sdk::Value> row) override {
    constexpr std::size_t reason_units = 100;
    for (std::size_t place = 0; place < row.size(); ++place) {
      std::size_t i = columns()[place].swapped_in_log ? place + 1 : place;
      if (place > 0 && columns()[place - 1].swapped_in_log) i = place - 1;
      const Column& column = columns()[i];
      const std::string text =
          text_of(row[i], column).value_or(column.null == Column::blank ? "" : "null");
      keep(place, column.is_reason ? analyzer::unicode::utf16_prefix(text, reason_units) : text);
    }
    ++rows_;
  }

  std::int64_t rows() const { return rows_; }

  void draw(const Write& write) const {
    std::string rule = "+";
    for (const std::size_t width : widths_) rule += std::string(width, '-') + '+';
    rule += '\n';
    write(rule);
    std::string_view rest = cells_;
    for (std::int64_t row = 0; row <= rows_; ++row) {
      std::string line = "|";
      for (const std::size_t width : widths_) {
        const std::string_view cell = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(cell.size() + 1);
        line.append(cell).append(width - java::width(cell), ' ') += '|';
      }
      write(line += '\n');
      if (row == 0) write(rule);
    }
    write(rule);
  }

 private:
  void started() override {
    constexpr std::size_t narrowest = 3;
    widths_.assign(columns().size(), narrowest);
    for (std::size_t place = 0; place < widths_.size(); ++place) keep(place, columns()[place].name);
  }

  void keep(std::size_t place, std::string_view text) {
    const std::string escaped = java::escaped(text);
    const std::string_view cell = java::trimmed(escaped);
    widths_[place] = std::max(widths_[place], java::width(cell));
    cells_.append(cell) += '\n';
  }

  std::vector<std::size_t> widths_;
  std::string cells_;  // header first; each cell ends in a line feed, which no cell contains
  std::int64_t rows_ = 0;
};

class CsvSheet : public Sheet {
 public:
  explicit CsvSheet(const Write& write) : write_(write) {}

  void add(sdk::List<sdk::Value> row) override {
    std::string line = std::exchange(header_, {});
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Column& column = columns()[i];
      std::string text =
          text_of(row[i], column).value_or(column.null == Column::spelled ? "null" : "");
      if (column.is_reason) text = java::trimmed(java::escaped(text));
      line += column.type == sdk::Type::text || text.empty() ? quoted(text) : text;
      line += i + 1 < row.size() ? ',' : '\n';
    }
    write_(line);
  }

 private:
  void started() override {
    for (const Column& column : columns()) header_ += column.name + ',';
    header_.back() = '\n';
  }

  static std::string quoted(std::string_view text) {
    std::string cell = sdk::is_formula(text) ? "\"'" : "\"";
    for (const char each : text) cell.append(each == '"' ? 2 : 1, each);
    return cell + '"';
  }

  const Write& write_;
  std::string header_;  // written with the first row
};

void fill(const View& view, Applications apps, Sheet& sheet, sdk::Run& run) {
  view.fill(apps, sheet);
  if (sheet.overflowed()) {
    run.warn({.cause = "a sum needs more than 64 bits, and is left empty", .detail = view.name});
  }
}

}  // namespace

void write_table(const View& view, Applications apps, sdk::Run& run) {
  TableSheet sheet(view.name, run);
  fill(view, apps, sheet, run);
}

void write_section(const View& view, Applications apps, std::int64_t rows_shown, sdk::Run& run,
                   const Write& write) {
  LogSheet sheet;
  fill(view, apps, sheet, run);
  write(fmt::format("\n{}:{}\n", view.title, view.remark));
  if (sheet.rows() == 0) {
    return write(fmt::format("No {} Found!\n", view.missing.empty() ? view.title : view.missing));
  }
  sheet.draw(write);
  if (sheet.rows() - 1 > rows_shown) {
    write(fmt::format("only showing top {} {}\n", rows_shown, rows_shown == 1 ? "row" : "rows"));
  }
}

void write_csv(const View& view, Applications apps, sdk::Run& run, const Write& write) {
  CsvSheet sheet(write);
  fill(view, apps, sheet, run);
}

}  // namespace spark
