// Reads the rows of one table of a database, with its columns chosen by name. A damaged page costs
// only its own rows, and an invalid cell only its row.
#pragma once

#include <functional>

#include "hccl/database.hpp"

namespace hccl {

class TableReader {
 public:
  // A position among the selected columns. The cells of an absent column are null.
  struct Column {
    explicit operator bool() const { return index > 0; }

    int index = 0;
  };

  // The table must exist, and the database must outlive the reader.
  TableReader(const Database& database, std::string table);

  // Selects a column. `names` has its spellings, separated by '|'. Call this before reading.
  Column column(std::string_view names);
  // If the table lacks this column, it counts as damaged and has no rows.
  void require(std::string_view names);

  // Calls `visit` for each row, and warns of what it had to skip. `warnings` may be null. Returns
  // whether every row was read.
  bool read(sdk::Sink* warnings, const std::function<void()>& visit);
  // Makes read() return after the current row.
  void stop() { has_ended_ = true; }
  // Names the table and its first damage. It is empty if none was met.
  const std::string& damage() const { return damage_; }

  // The functions below are for `visit`. They abandon the row if its cell is invalid.

  bool is_null(Column column) const;
  // Returns "" for null, and a number as text that reads back exactly. The text is valid until the
  // next call.
  std::string_view text(Column column);
  // Accepts a number that is stored as text. Returns nullopt for null or empty text.
  std::optional<double> real(Column column);
  // Accepts a whole number that is not negative, however it is stored.
  std::int64_t natural(Column column);
  [[noreturn]] void reject(Column column);

 private:
  enum class Step { row, end, failure };

  std::optional<std::string> stored_name(std::string_view names) const;
  void note_damage(std::string_view cause);
  Step step();
  Step seek(std::int64_t rowid);
  Step resume_after_damage();

  const Database& database_;
  std::string table_;
  std::vector<std::string> stored_columns_;
  std::vector<std::string> selected_{"_rowid_"};
  Statement statement_{nullptr, sqlite3_finalize};
  std::int64_t least_rowid_ = 0;  // that the next row may have
  std::int64_t text_bytes_ = 0;
  std::string number_text_;
  std::string damage_;
  bool has_ended_ = false;
};

}  // namespace hccl
