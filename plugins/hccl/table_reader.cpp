#include "hccl/table_reader.hpp"

#include <cmath>

#include <analyzer/json.hpp>
#include <analyzer/unicode.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hccl {
namespace {

// Real rowids count the rows from 1. The bound keeps the search for a readable row from
// overflowing.
constexpr std::int64_t greatest_rowid = std::int64_t{1} << 60;

// In a damaged file many rows can point at one long text, which would take quadratic time. A sound
// file's cells, even if read several times, stay well below this multiple of its size.
constexpr std::int64_t most_text_per_byte = 16;

struct InvalidCell : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char each) { return each < 0x80; })) return true;
  while (!text.empty()) {
    if (analyzer::unicode::take_character(text) == U'\uFFFD') return false;
  }
  return true;
}

std::string_view stored_text(sqlite3_stmt* statement, int index) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, index));
  return text ? std::string_view(text, sqlite3_column_bytes(statement, index)) : "";
}

}  // namespace

TableReader::TableReader(const Database& database, std::string table)
    : database_(database), table_(std::move(table)) {
  // This pragma leaves out generated columns, so their expressions are never selected.
  const Statement columns = database.prepare(fmt::format("PRAGMA table_info({})", table_));
  while (columns && sqlite3_step(columns.get()) == SQLITE_ROW) {
    stored_columns_.push_back(sdk::lower_case(stored_text(columns.get(), 1)));
  }
  if (stored_columns_.empty()) note_damage(database.last_failure());
  const Statement hidden = database.prepare(fmt::format("PRAGMA table_xinfo({})", table_));
  while (hidden && sqlite3_step(hidden.get()) == SQLITE_ROW) {
    if (sdk::equal_ignoring_case(stored_text(hidden.get(), 1), selected_.front())) {
      note_damage("a column has the reserved name _rowid_");
    }
  }
}

std::optional<std::string> TableReader::stored_name(std::string_view names) const {
  for (const std::string_view name : sdk::split(names, '|')) {
    if (sdk::is_one_of(name, stored_columns_)) return std::string(name);
  }
  return std::nullopt;
}

TableReader::Column TableReader::column(std::string_view names) {
  const auto name = stored_name(names);
  if (!name) return {};
  selected_.push_back(*name);
  return {static_cast<int>(selected_.size()) - 1};
}

void TableReader::require(std::string_view names) {
  if (stored_name(names)) return;
  note_damage(fmt::format("it has no column {}", fmt::join(sdk::split(names, '|'), " or ")));
}

void TableReader::note_damage(std::string_view cause) {
  if (!damage_.empty()) return;
  damage_ = least_rowid_ > 0 ? fmt::format("{}, after row {}: {}", table_, least_rowid_ - 1, cause)
                             : fmt::format("{}: {}", table_, cause);
}

TableReader::Step TableReader::step() {
  const int status = sqlite3_step(statement_.get());
  if (status == SQLITE_DONE) return Step::end;
  if (status != SQLITE_ROW) {
    note_damage(database_.last_failure());
    return Step::failure;
  }
  // Damage can link a page into the table twice, and its rows must not count twice.
  const std::int64_t rowid = sqlite3_column_int64(statement_.get(), 0);
  if (rowid >= least_rowid_ && rowid < greatest_rowid) return Step::row;
  note_damage("its rows are out of order");
  return Step::failure;
}

TableReader::Step TableReader::seek(std::int64_t rowid) {
  sqlite3_reset(statement_.get());
  sqlite3_bind_int64(statement_.get(), 1, rowid);
  return step();
}

// SQLite stops at a damaged page, but can reach the later ones by rowid. This doubles its stride
// until a seek works, and then bisects to find the first row behind the damage.
TableReader::Step TableReader::resume_after_damage() {
  std::int64_t failing = least_rowid_;
  std::int64_t working = failing + 1;
  for (std::int64_t stride = 1; seek(working) == Step::failure; stride *= 2) {
    if (working >= greatest_rowid) return Step::end;
    failing = std::exchange(working, working + stride);
  }
  while (working - failing > 1) {
    const std::int64_t middle = failing + (working - failing) / 2;
    (seek(middle) == Step::failure ? failing : working) = middle;
  }
  return seek(working);
}

bool TableReader::read(sdk::Sink* warnings, const std::function<void()>& visit) {
  const auto warn = [&](std::string_view cause, std::string_view detail) {
    if (warnings) warnings->warn({database_.entry(), {}, cause, detail, true});
  };
  if (damage_.empty()) {
    statement_ =
        database_.prepare(fmt::format(R"(SELECT "{}" FROM {} NOT INDEXED WHERE _rowid_ >= ?)",
                                      fmt::join(selected_, R"(", ")"), table_));
    if (!statement_) note_damage(database_.last_failure());
  }
  bool skipped_a_row = false;
  for (Step found = statement_ ? seek(0) : Step::end; found != Step::end; found = step()) {
    if (found == Step::failure && resume_after_damage() != Step::row) break;
    const std::int64_t rowid = sqlite3_column_int64(statement_.get(), 0);
    least_rowid_ = rowid + 1;
    try {
      visit();
    } catch (const InvalidCell& invalid) {
      skipped_a_row = true;
      warn("skipped a row of a table",
           fmt::format("{}, row {}: {}", table_, rowid, invalid.what()));
    }
    if (text_bytes_ > most_text_per_byte * database_.bytes()) {
      note_damage("its rows hold more text than the file");
      break;
    }
    if (has_ended_) break;
  }
  if (!damage_.empty()) warn("rows of a table are lost", damage_);
  return damage_.empty() && !skipped_a_row;
}

bool TableReader::is_null(Column column) const {
  return !column || sqlite3_column_type(statement_.get(), column.index) == SQLITE_NULL;
}

std::string_view TableReader::text(Column column) {
  if (!column) return "";
  // SQLite's own conversion keeps only 15 digits, and a start has 17.
  if (sqlite3_column_type(statement_.get(), column.index) == SQLITE_FLOAT) {
    number_text_ = fmt::to_string(sqlite3_column_double(statement_.get(), column.index));
    return number_text_;
  }
  const std::string_view stored = stored_text(statement_.get(), column.index);
  text_bytes_ += std::ssize(stored);
  if (!is_utf8(stored))
    throw InvalidCell(fmt::format("its {} is not UTF-8", selected_[column.index]));
  return stored;
}

std::optional<double> TableReader::real(Column column) {
  const int type = column ? sqlite3_column_type(statement_.get(), column.index) : SQLITE_NULL;
  if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
    return sqlite3_column_double(statement_.get(), column.index);
  }
  const analyzer::json::Value written{analyzer::json::Kind::string, text(column)};
  if (written.text.empty()) return std::nullopt;
  const auto number = written.any_real();
  if (!number) reject(column);
  return number;
}

std::int64_t TableReader::natural(Column column) {
  constexpr double greatest_exact = 0x1p53;
  const double number = real(column).value_or(-1);
  if (number < 0 || number > greatest_exact || number != std::floor(number)) reject(column);
  return static_cast<std::int64_t>(number);
}

void TableReader::reject(Column column) {
  const std::string cell = is_null(column) ? "null" : fmt::format("'{:.60}'", text(column));
  throw InvalidCell(fmt::format("its {} is {}", selected_[column.index], cell));
}

}  // namespace hccl
