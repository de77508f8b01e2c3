#include "model/table.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

// A packed cell is one of these, and then what it says.
enum class Mark : std::uint8_t {
  null,
  boolean,
  integer,
  small_integer,  // in 32 bits
  real,
  zero,
  text,           // its size and its bytes
  short_text,     // the same, with a size of one byte
  repeated_text,  // its size and how far back it is, as keys mostly are those of the row before
};

constexpr std::size_t least_repeated_bytes = 12;

struct Repeat {
  std::uint32_t size;
  std::uint32_t distance;
};

[[noreturn]] void throw_damaged() {
  throw std::runtime_error("a plugin has damaged a table in memory");
}

// The bytes come from a worker, where a plugin may have written over them.
std::string_view take_bytes(std::string_view& packed, std::size_t count) {
  if (count > packed.size()) throw_damaged();
  const std::string_view bytes(packed.data(), count);
  packed.remove_prefix(count);
  return bytes;
}

template <class T>
T take(std::string_view& packed) {
  T value;
  std::memcpy(&value, take_bytes(packed, sizeof value).data(), sizeof value);
  return value;
}

std::string_view take_repeated(std::string_view& packed, const char* first_row) {
  const auto [size, distance] = take<Repeat>(packed);
  if (size > distance || distance > static_cast<std::size_t>(packed.data() - first_row)) {
    throw_damaged();
  }
  return {packed.data() - distance, size};
}

}  // namespace

void Table::take_row(std::string_view& rest, std::span<Value> row) const {
  std::string_view packed = rest;
  for (Value& cell : row) {
    switch (take<Mark>(packed)) {
      case Mark::boolean:
        cell.emplace<bool>(take<std::uint8_t>(packed) != 0);
        break;
      case Mark::integer:
        cell.emplace<std::int64_t>(take<std::int64_t>(packed));
        break;
      case Mark::small_integer:
        cell.emplace<std::int64_t>(take<std::int32_t>(packed));
        break;
      case Mark::real:
        cell.emplace<double>(take<double>(packed));
        break;
      case Mark::zero:
        cell.emplace<double>(0);
        break;
      case Mark::text:
        cell.emplace<std::string_view>(take_bytes(packed, take<std::size_t>(packed)));
        break;
      case Mark::short_text:
        cell.emplace<std::string_view>(take_bytes(packed, take<std::uint8_t>(packed)));
        break;
      case Mark::repeated_text:
        cell.emplace<std::string_view>(take_repeated(packed, packed_rows.bytes().data()));
        break;
      default:
        cell.emplace<std::monostate>();
    }
  }
  rest = packed;
}

std::optional<std::size_t> Table::find_column(std::string_view column) const {
  const Column* found = find_named(columns, column);
  if (!found) return std::nullopt;
  return static_cast<std::size_t>(found - columns.data());
}

std::size_t Table::column_at(std::string_view column) const {
  if (const auto found = find_column(column)) return *found;
  throw std::runtime_error(fmt::format("the report '{}' lacks the column '{}'", name, column));
}

Table Table::with_rows(TableBuilder rows) const {
  Table table = std::move(rows).finish(name, title);
  table.of_plugin = of_plugin;
  table.rows_left_out = rows_left_out + row_count - table.row_count;
  return table;
}

void Table::for_each_row(const std::function<void(Cells)>& visit) const {
  std::vector<Value> row(columns.size());
  for (std::string_view packed = packed_rows.bytes(); !packed.empty();) {
    take_row(packed, row);
    visit(row);
  }
}

inline char* TableBuilder::room_for(std::size_t bytes) {
  if (packed_bytes_ + bytes > packed_row_.size()) packed_row_.resize(2 * (packed_bytes_ + bytes));
  return packed_row_.data() + std::exchange(packed_bytes_, packed_bytes_ + bytes);
}

template <class... T>
void TableBuilder::pack(T... values) {
  char* next = room_for((sizeof values + ...));
  ((std::memcpy(next, &values, sizeof values), next += sizeof values), ...);
}

void TableBuilder::pack_text(std::string_view text, LastText& last) {
  const bool may_repeat = text.size() >= least_repeated_bytes;
  if (may_repeat && text == last.text) {
    const auto distance = rows_.size() + packed_bytes_ + sizeof(Mark) + sizeof(Repeat) - last.start;
    if (std::in_range<std::uint32_t>(distance)) {
      return pack(Mark::repeated_text, Repeat{static_cast<std::uint32_t>(text.size()),
                                              static_cast<std::uint32_t>(distance)});
    }
  }
  if (!is_valid_utf8(text)) return pack_text(to_valid_utf8(text), last);
  may_hold_secrets_ = may_hold_secrets_ || may_hold_secret(text);
  std::in_range<std::uint8_t>(text.size())
      ? pack(Mark::short_text, static_cast<std::uint8_t>(text.size()))
      : pack(Mark::text, text.size());
  if (may_repeat) {
    last.text = text;
    last.start = rows_.size() + packed_bytes_;
  }
  text.copy(room_for(text.size()), text.size());
}

inline void TableBuilder::pack_cell(const Value& cell, LastText& last) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) return pack_text(*text, last);
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    if (!std::in_range<std::int32_t>(*integer)) return pack(Mark::integer, *integer);
    return pack(Mark::small_integer, static_cast<std::int32_t>(*integer));
  }
  if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real)) {
    return std::bit_cast<std::uint64_t>(*real) == 0 ? pack(Mark::zero) : pack(Mark::real, *real);
  }
  const auto* flag = std::get_if<bool>(&cell);
  flag ? pack(Mark::boolean, *flag) : pack(Mark::null);
}

void TableBuilder::add(Cells row) {
  if (row.size() != columns_.size()) {
    throw std::invalid_argument(
        fmt::format("a row has {} cells for {} columns", row.size(), columns_.size()));
  }
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!takes(columns_[i].type, row[i])) {
      throw std::invalid_argument(fmt::format("the {} column '{}' got a cell of type {}",
                                              name_of(columns_[i].type), columns_[i].name,
                                              name_of(type_of(row[i]))));
    }
  }
  packed_bytes_ = 0;
  for (std::size_t i = 0; i < row.size(); ++i) pack_cell(row[i], last_texts_[i]);
  rows_.append({packed_row_.data(), packed_bytes_});
  ++row_count_;
}

void TableBuilder::append(TableBuilder later) {
  row_count_ += later.row_count_;
  may_hold_secrets_ = may_hold_secrets_ || later.may_hold_secrets_;
  rows_.append(std::move(later.rows_).finish().bytes());
}

Table TableBuilder::finish(std::string name, std::string title) && {
  return {.name = std::move(name),
          .title = std::move(title),
          .columns = std::move(columns_),
          .row_count = row_count_,
          .packed_rows = std::move(rows_).finish(),
          .may_hold_secrets = may_hold_secrets_};
}

}  // namespace analyzer
