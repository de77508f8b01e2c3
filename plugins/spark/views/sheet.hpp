// A view writes its columns and rows to a sheet, which makes a typed table of them, or a section of
// profile.log, or the profiler's CSV file.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "spark/application/application.hpp"

namespace spark {

using Applications = std::span<const Application>;

struct Column {
  // How the classic layouts show null, which is otherwise blank.
  enum Null { blank, word_in_log, word };

  std::string name;
  sdk::Type type = sdk::Type::text;
  std::string_view unit{};
  Null null = blank;
  std::optional<int> places{};  // of a real that the classic layouts show with so many
  // Only for the last column: it is escaped in every output, and cut short in profile.log.
  bool is_reason = false;
  // profile.log has this column's values under the next header, and the next one's under this.
  bool swapped_in_log = false;

  Column null_as(Null shown) const {
    Column changed = *this;
    changed.null = shown;
    return changed;
  }
};

namespace column {

inline Column text(std::string name) { return {std::move(name)}; }
inline Column flag(std::string name) { return {std::move(name), sdk::Type::boolean}; }
inline Column integer(std::string name, std::string_view unit = {}) {
  return {std::move(name), sdk::Type::integer, unit};
}
inline Column real(std::string name, std::string_view unit = {}, std::optional<int> places = {}) {
  return {std::move(name), sdk::Type::real, unit, Column::blank, places};
}
inline Column count(std::string name) { return integer(std::move(name), "count"); }
inline Column bytes(std::string name) { return integer(std::move(name), "bytes"); }
inline Column ms(std::string name) { return integer(std::move(name), "ms"); }
inline Column instant(std::string name) { return integer(std::move(name), "epoch_ms"); }
inline Column app_index() { return integer("appIndex"); }

}  // namespace column

class Sheet {
 public:
  Sheet() = default;
  Sheet(const Sheet&) = delete;
  virtual ~Sheet() = default;

  // Once, before the rows.
  void start(std::vector<Column> columns) {
    columns_ = std::move(columns);
    started();
  }
  virtual void add(sdk::List<sdk::Value> row) = 0;

  // A sum as a cell: null if it needs more than 64 bits, which overflowed() then tells.
  sdk::Value fit(Wide sum) {
    using Limits = std::numeric_limits<std::int64_t>;
    if (sum >= Limits::min() && sum <= Limits::max()) return static_cast<std::int64_t>(sum);
    overflowed_ = true;
    return {};
  }
  bool overflowed() const { return overflowed_; }

 protected:
  const std::vector<Column>& columns() const { return columns_; }

 private:
  virtual void started() = 0;

  std::vector<Column> columns_;
  bool overflowed_ = false;
};

}  // namespace spark
