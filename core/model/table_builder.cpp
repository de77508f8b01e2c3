#include "model/table_builder.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "base/secrets.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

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

void TableBuilder::refuse(Type of_cell, std::size_t column) const {
  throw std::invalid_argument(fmt::format("the {} column '{}' got a cell of type {}",
                                          name_of(table_.columns[column].type),
                                          table_.columns[column].name, name_of(of_cell)));
}

void TableBuilder::add(Cells row) {
  if (row.size() != table_.columns.size()) {
    throw std::invalid_argument(
        fmt::format("a row has {} cells for {} columns", row.size(), table_.columns.size()));
  }
  add_rows(1, [&](std::size_t /*row*/, std::size_t column) -> const Value& { return row[column]; });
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
