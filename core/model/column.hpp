// The arrays that store both a run's events and the cells of tables. Because the two share this
// layout, the report `events` reuses the events' columns without converting any row.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "base/plain_vector.hpp"

namespace analyzer {

// A column that is only as long as its last value, so a column that stays empty costs nothing.
template <class T, T Absent = T{}>
class SparseColumn {
 public:
  T operator[](std::size_t row) const { return row < cells_.size() ? cells_[row] : Absent; }
  bool is_empty() const { return cells_.size() == 0; }
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(cells_.data()), cells_.size() * sizeof(T)};
  }

  // Rows must be set in ascending order. The last row may be set again.
  void set(std::size_t row, T value) {
    if (value == Absent) return;
    if (row != cells_.size()) cells_.resize(row, Absent);
    cells_.push_back(value);
  }
  void remove(std::size_t row) {
    if (row < cells_.size()) cells_.all()[row] = Absent;
  }
  void append(std::size_t first_row, const SparseColumn& other) {
    if (other.is_empty()) return;
    cells_.resize(first_row, Absent);
    cells_.append(other.cells_.all());
  }
  // Keeps the memory for reuse.
  void clear() { cells_.resize(0, Absent); }

 private:
  PlainVector<T> cells_;
};

// Holds integers, booleans, or the bits of reals. As a real, null has the bits of -0.0.
constexpr std::int64_t null_number = std::numeric_limits<std::int64_t>::min();
using NumberColumn = SparseColumn<std::int64_t, null_number>;

// A list of strings, stored end to end in one buffer.
struct TextList {
  PlainVector<char> bytes;
  SparseColumn<std::uint64_t> ends;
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
