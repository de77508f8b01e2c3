// Remembers an expression's results by the cells that it reads. Most columns of a log, such as a
// state or a request, have few distinct values, and a look-up is several times as fast as SQLite.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "mapping/cell.hpp"

namespace mapping {

class ResultCache {
 public:
  // Returns the result for the same cells, if it is known. `layout` must differ between rows that
  // lack different columns.
  std::optional<Cell> find(Row row, std::span<const std::size_t> columns, std::uint64_t layout) {
    constexpr std::size_t longest_key = 200;
    can_keep_ = false;
    if (results_.size() == most_results && hits_ < misses_) return std::nullopt;
    key_.assign(reinterpret_cast<const char*>(&layout), sizeof layout);
    for (const std::size_t column : columns) {
      if (key_.size() + row[column].size() > longest_key) return std::nullopt;
      key_.append(1, static_cast<char>(row[column].size())).append(row[column]);
    }
    const auto found = results_.find(key_);
    if (found == results_.end()) {
      ++misses_;
      can_keep_ = results_.size() < most_results;
      return std::nullopt;
    }
    ++hits_;
    const auto& [cell, text] = found->second;
    return std::holds_alternative<std::string_view>(cell) ? Cell(text) : cell;
  }

  // Records the result for the cells of the last find().
  void keep(const Cell& cell) {
    constexpr std::size_t longest_text = 1000;
    const auto* text = std::get_if<std::string_view>(&cell);
    if (can_keep_ && (!text || text->size() <= longest_text))
      results_.emplace(key_, std::pair(cell, std::string(text ? *text : "")));
  }

 private:
  static constexpr std::size_t most_results = 2048;

  boost::unordered_flat_map<std::string, std::pair<Cell, std::string>, std::hash<std::string>>
      results_;
  std::string key_;
  bool can_keep_ = false;
  std::size_t hits_ = 0, misses_ = 0;
};

}  // namespace mapping
