// The arrays that store both a run's events and the cells of tables. Because the two share this
// layout, the report `events` reuses the events' columns without converting any row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "base/plain_vector.hpp"

namespace analyzer {

// A column that is only as long as its last value, so a column that stays empty costs nothing.
template <class T, T Absent = T{}>
class DenseColumn {
 public:
  T operator[](std::size_t row) const { return row < cells_.size() ? cells_[row] : Absent; }
  std::size_t size() const { return cells_.size(); }
  bool is_empty() const { return cells_.size() == 0; }
  std::string_view bytes() const { return cells_.bytes(); }

  // Rows must be set in ascending order. The last row may be set again.
  void set(std::size_t row, T value) {
    if (value == Absent) return;
    if (row != cells_.size()) cells_.resize(row, Absent);
    cells_.push_back(value);
  }
  void remove(std::size_t row) {
    if (row < cells_.size()) cells_.all()[row] = Absent;
  }
  void append(std::size_t first_row, const DenseColumn& other) {
    if (other.is_empty()) return;
    cells_.resize(first_row, Absent);
    cells_.append(other.cells_.all());
  }
  // Keeps the memory for reuse.
  void clear() { cells_.resize(0, Absent); }

 private:
  PlainVector<T> cells_;
};

// A value that is stored with its row's number.
struct ListedCell {
  std::uint64_t row;
  std::int64_t value;
};

// The two arrays of a SparseColumn.
struct ColumnBytes {
  std::string_view dense, listed{};
};

// A column that most rows may lack, as when each event has one of hundreds of metrics. Its memory
// grows with its values, and not with its rows. It is a DenseColumn, followed by a list of the
// later values for as long as those lie far apart. The functions are those of DenseColumn.
template <class T, T Absent = T{}>
class SparseColumn {
 public:
  T operator[](std::size_t row) const {
    if (row < dense_.size()) return dense_[row];
    const ListedCell* cell = listed_.size() == 0 ? nullptr : find_listed(listed_.all(), row);
    return cell ? static_cast<T>(cell->value) : Absent;
  }
  bool is_empty() const { return dense_.is_empty() && listed_.size() == 0; }
  ColumnBytes bytes() const { return {dense_.bytes(), listed_.bytes()}; }
  // Calls `visit(row, value)` for each row that has a value, in ascending order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t row = 0; row < dense_.size(); ++row) {
      if (dense_[row] != Absent) visit(row, dense_[row]);
    }
    for (const auto [row, value] : listed_.all()) {
      if (value != Absent) visit(row, static_cast<T>(value));
    }
  }

  void set(std::size_t row, T value) {
    if (listed_.size() == 0 && row <= dense_.size() + widest_gap) return dense_.set(row, value);
    if (value != Absent) add_to_list(row, value);
  }
  void remove(std::size_t row) {
    dense_.remove(row);
    if (ListedCell* cell = find_listed(listed_.all(), row)) cell->value = Absent;
  }
  void append(std::size_t first_row, const SparseColumn& other) {
    other.for_each([&](std::size_t row, T value) { set(first_row + row, value); });
  }
  void clear() {
    dense_.clear();
    listed_.resize(0, {});
  }

 private:
  // Values that are at most this many rows apart, on average, are stored densely.
  static constexpr std::size_t widest_gap = 8;

  template <class Cell>
  static Cell* find_listed(std::span<Cell> cells, std::size_t row) {
    const auto found = std::ranges::lower_bound(cells, row, {}, &ListedCell::row);
    return found != cells.end() && found->row == row ? &*found : nullptr;
  }

  [[gnu::noinline]] void add_to_list(std::size_t row, T value) {
    const bool is_set_again = listed_.size() > 0 && listed_.all().back().row == row;
    if (is_set_again) listed_.resize(listed_.size() - 1, {});
    listed_.push_back({row, value});
    if (row - dense_.size() > listed_.size() * widest_gap) return;
    for (const ListedCell cell : listed_.all()) dense_.set(cell.row, static_cast<T>(cell.value));
    listed_.resize(0, {});
  }

  DenseColumn<T, Absent> dense_;
  PlainVector<ListedCell> listed_;  // in ascending order, and all after the rows of `dense_`
};

// Holds integers, booleans, or the bits of reals. As a real, null has the bits of -0.0.
constexpr std::int64_t null_number = std::numeric_limits<std::int64_t>::min();
using NumberColumn = DenseColumn<std::int64_t, null_number>;
using SparseNumberColumn = SparseColumn<std::int64_t, null_number>;

// A list of strings, stored end to end in one buffer.
struct TextList {
  PlainVector<char> bytes;
  DenseColumn<std::uint64_t> ends;
  std::size_t size = 0;

  std::string_view operator[](std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : ends[index - 1];
    return {bytes.data() + start, ends[index] - start};
  }
  void add(std::string_view text) {
    bytes.append(text);
    ends.set(size++, bytes.size());
  }
  void append(const TextList& other) {
    for (std::size_t i = 0; i < other.size; ++i) ends.set(size++, bytes.size() + other.ends[i]);
    bytes.append(other.bytes.all());
  }
  void clear() {
    bytes.resize(0, 0);
    ends.clear();
    size = 0;
  }
};

}  // namespace analyzer
