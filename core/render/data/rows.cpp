#include "render/data/rows.hpp"

#include <analyzer/sdk/ahead.hpp>

namespace analyzer {
namespace {

// Repeated texts take no room when packed, so the rows are bounded too.
constexpr std::size_t most_packed_bytes = 64 << 10;
constexpr std::size_t most_rows = 1024;

struct Stretch {
  std::size_t first_row = 0;
  std::string_view packed;
  std::string text;
};

}  // namespace

void write_rows(const Table& table, const RowFormat& format, unsigned threads, Output& out) {
  std::string_view rest = table.packed_rows.bytes();
  std::size_t rows_taken = 0;
  const auto take = [&](Stretch& stretch) {
    const std::string_view start = rest;
    std::vector<Value> row(table.columns.size());
    for (stretch.first_row = rows_taken;
         !rest.empty() && start.size() - rest.size() < most_packed_bytes &&
         rows_taken - stretch.first_row < most_rows;
         ++rows_taken) {
      table.take_row(rest, row);
    }
    stretch.packed = start.substr(0, start.size() - rest.size());
    return !start.empty();
  };
  const auto prepare = [&](Stretch& stretch) {
    stretch.text.clear();
    const RowFormat own = format;
    std::vector<Value> row(table.columns.size());
    for (std::size_t number = stretch.first_row; !stretch.packed.empty(); ++number) {
      table.take_row(stretch.packed, row);
      own(number, row, stretch.text);
    }
  };
  sdk::Ahead<Stretch> stretches(threads, take, prepare);
  while (const Stretch* stretch = stretches.next()) out.write(stretch->text);
}

}  // namespace analyzer
