#include "model/table_builder.hpp"

#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "base/secrets.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

// A row group of this size stays in the processor's cache while it is built or formatted.
constexpr std::size_t rows_per_group = 1024;
constexpr std::size_t text_bytes_per_group = 256 << 10;
constexpr std::size_t text_hash_slots = 1024;

// In a table of settings, a secret's name is all that shows that the next cell is one.
bool holds_or_names_secret(std::string_view text) {
  return may_hold_secret(text) && (Secrets().may_name_secret(text) || Secrets().in_text(text));
}

}  // namespace

TableBuilder::TableBuilder(std::vector<Column> columns, std::string name, std::string title)
    : table_{std::move(name), std::move(title), std::move(columns)},
      pending_(table_.columns.size()),
      texts_by_hash_(text_hash_slots) {}

TableBuilder TableBuilder::replacing(const Table& original) {
  TableBuilder builder(original.columns, original.name, original.title);
  builder.table_.of_plugin = original.of_plugin;
  builder.table_.rows_left_out = original.rows_left_out;
  builder.original_row_count_ = original.row_count;
  return builder;
}

Name TableBuilder::intern(std::string_view text) {
  Name& known = texts_by_hash_[std::hash<std::string_view>()(text) % text_hash_slots];
  if (known == no_name || texts_[known - 1] != text) {
    texts_.add(decoder_ ? decoder_->decode(text) : text);
    known = static_cast<Name>(texts_.size);
  }
  return known;
}

inline void TableBuilder::add_cell(const Value& cell, Type column_type, PendingColumn& column) {
  std::int64_t bits = 0;
  if (const auto* text = std::get_if<std::string_view>(&cell)) {
    // Most texts equal the one above them, which saves hashing them.
    if (column.last_text == no_name || texts_[column.last_text - 1] != *text) {
      column.last_text = intern(*text);
    }
    return column.texts.set(pending_rows_, column.last_text);
  } else if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    bits = *integer;
  } else if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real)) {
    bits = std::bit_cast<std::int64_t>(*real);
  } else if (const auto* flag = std::get_if<bool>(&cell)) {
    bits = *flag ? 1 : 0;
  } else {
    return;
  }
  column.numbers.set(pending_rows_, bits);
  if (bits == null_number || type_of(cell) != column_type) {
    column.exact_types.set(pending_rows_, type_of(cell));
  }
}

void TableBuilder::add(Cells row) {
  const std::vector<Column>& columns = table_.columns;
  if (row.size() != columns.size()) {
    throw std::invalid_argument(
        fmt::format("a row has {} cells for {} columns", row.size(), columns.size()));
  }
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (fits_type(row[i], columns[i].type)) continue;
    throw std::invalid_argument(fmt::format("the {} column '{}' got a cell of type {}",
                                            name_of(columns[i].type), columns[i].name,
                                            name_of(type_of(row[i]))));
  }
  for (std::size_t i = 0; i < row.size(); ++i) add_cell(row[i], columns[i].type, pending_[i]);
  if (++pending_rows_ == rows_per_group || texts_.bytes.size() > text_bytes_per_group) flush();
}

void TableBuilder::add(std::initializer_list<Value> row, std::optional<double> price) {
  std::vector<Value> cells(row);
  if (cells.size() < table_.columns.size()) cells.push_back(or_null(price));
  add(cells);
}

ByteRange TableBuilder::store(std::string_view bytes) {
  storage_.append(bytes);
  return {storage_.size() - bytes.size(), bytes.size()};
}

RowGroup& TableBuilder::start_row_group(std::size_t row_count, const TextList& texts) {
  const std::string_view text = texts.bytes.bytes();
  // One search of all the texts is quick, but it can also match across the end of a text.
  if (!table_.may_hold_secrets && may_hold_secret(text)) {
    for (std::size_t i = 0; i < texts.size && !table_.may_hold_secrets; ++i) {
      table_.may_hold_secrets = holds_or_names_secret(texts[i]);
    }
  }
  table_.row_groups.push_back(
      {table_.row_count, row_count, store(text), store(texts.ends.bytes())});
  table_.row_count += row_count;
  return table_.row_groups.back();
}

void TableBuilder::flush() {
  if (pending_rows_ == 0) return;
  RowGroup& group = start_row_group(std::exchange(pending_rows_, 0), texts_);
  for (PendingColumn& column : pending_) {
    const auto [dense, listed] =
        column.texts.is_empty() ? column.numbers.bytes() : column.texts.bytes();
    group.columns.push_back({store(dense), store(listed), store(column.exact_types.bytes())});
    column.texts.clear();
    column.numbers.clear();
    column.exact_types.clear();
    column.last_text = no_name;
  }
  texts_.clear();
  std::ranges::fill(texts_by_hash_, no_name);
}

void TableBuilder::add_row_group(std::size_t row_count, const TextList& texts,
                                 std::span<const ColumnBytes> values) {
  flush();
  if (row_count == 0) return;
  RowGroup& group = start_row_group(row_count, texts);
  for (const auto& [dense, listed] : values) group.columns.push_back({store(dense), store(listed)});
}

void TableBuilder::append(TableBuilder later) {
  flush();
  Table added = std::move(later).finish();
  const std::uint64_t shift = store(added.storage.bytes()).offset;
  for (RowGroup& group : added.row_groups) {
    group.first_row += table_.row_count;
    group.text_bytes.offset += shift;
    group.text_ends.offset += shift;
    for (RowGroup::Chunk& chunk : group.columns) {
      for (ByteRange* range : {&chunk.dense, &chunk.listed, &chunk.exact_types})
        range->offset += shift;
    }
    table_.row_groups.push_back(std::move(group));
  }
  table_.row_count += added.row_count;
  table_.rows_left_out += added.rows_left_out;
  table_.may_hold_secrets = table_.may_hold_secrets || added.may_hold_secrets;
}

Table TableBuilder::finish() && {
  flush();
  table_.rows_left_out += std::max(original_row_count_, table_.row_count) - table_.row_count;
  table_.storage = std::move(storage_).finish();
  return std::move(table_);
}

}  // namespace analyzer
