// A view writes its columns and rows to a Sheet. The subclasses in output/sheets.cpp turn them into
// a typed table, a section of profile.log or the profiler's CSV file.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "spark/application/application.hpp"

namespace spark {

using Applications = std::span<const Application>;

struct Column {
  // How the classic layouts show null: blank, "null" in profile.log only, or "null" in CSV too.
  enum Null { blank, spelled_in_log, spelled };

  std::string name;
  sdk::Type type = sdk::Type::text;
  std::string_view unit{};
  Null null = blank;
  std::optional<int> places{};  // the decimals that the classic layouts show for a real
  // A failure reason is escaped in every output, and truncated in profile.log. It must come last.
  bool is_reason = false;
  // The profiler's profile.log swaps the values of this column and the next, but not the headers.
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

  // Call it once, before adding rows.
  void start(std::vector<Column> columns) {
    columns_ = std::move(columns);
    started();
  }
  virtual void add(sdk::List<sdk::Value> row) = 0;

  // Converts a sum to a cell. If it needs more than 64 bits, returns null and sets overflowed().
  sdk::Value cell_of(Int128 sum) {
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
