#include "table.hpp"

#include <cmath>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

#include "unicode.hpp"
#include "words.hpp"

namespace analyzer {
namespace {

// A packed cell is its Type, then its value; text is its length, then its bytes.
template <class T>
void pack(std::string& packed, T value) {
  packed.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void pack(std::string& /*packed*/, std::monostate /*null*/) {}

void pack(std::string& packed, std::string_view text) {
  if (!is_valid_utf8(text)) return pack(packed, std::string_view(to_valid_utf8(text)));
  pack(packed, text.size());
  packed += text;
}

// The bytes come from a worker, where a plugin may have written over them.
std::string_view take_bytes(std::string_view& packed, std::size_t count) {
  if (count > packed.size()) throw std::runtime_error("a plugin has damaged a table in memory");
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

Value take_cell(std::string_view& packed) {
  switch (take<Type>(packed)) {
    case Type::null:
      break;
    case Type::boolean:
      return take<bool>(packed);
    case Type::integer:
      return take<std::int64_t>(packed);
    case Type::real:
      return take<double>(packed);
    case Type::text:
      return take_bytes(packed, take<std::size_t>(packed));
  }
  return {};
}

}  // namespace

void take_row(std::string_view& packed, std::span<Value> row) {
  for (Value& cell : row) cell = take_cell(packed);
}

std::optional<std::size_t> Table::find_column(std::string_view column) const {
  const Column* found = find_named(columns, column);
  if (!found) return std::nullopt;
  return static_cast<std::size_t>(found - columns.data());
}

void Table::for_each_row(const std::function<void(Row)>& visit) const {
  std::vector<Value> row(columns.size());
  for (std::string_view packed = packed_rows.bytes(); !packed.empty();) {
    take_row(packed, row);
    visit(row);
  }
}

void TableBuilder::add(Row row) {
  if (row.size() != columns_.size()) {
    throw std::invalid_argument(
        fmt::format("a row has {} cells for {} columns", row.size(), columns_.size()));
  }
  packed_row_.clear();
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!takes(columns_[i].type, row[i])) {
      throw std::invalid_argument(fmt::format("the {} column '{}' got a cell of type {}",
                                              name_of(columns_[i].type), columns_[i].name,
                                              name_of(type_of(row[i]))));
    }
    const auto* real = std::get_if<double>(&row[i]);
    const Value cell = real && !std::isfinite(*real) ? Value() : row[i];
    pack(packed_row_, type_of(cell));
    std::visit([&](auto held) { pack(packed_row_, held); }, cell);
  }
  rows_.append(packed_row_);
  ++row_count_;
}

void TableBuilder::append(TableBuilder later) {
  row_count_ += later.row_count_;
  rows_.append(std::move(later.rows_).finish().bytes());
}

Table TableBuilder::finish(std::string name, std::string title) && {
  return {std::move(name), std::move(title), std::move(columns_), row_count_,
          std::move(rows_).finish()};
}

}  // namespace analyzer
