#include "store/report_restorer.hpp"

#include <analyzer/json.hpp>

#include "base/unicode.hpp"
#include "store/database.hpp"
#include "store/schema.hpp"

namespace analyzer {
namespace {

std::size_t select_column(const std::string& column, Strings& selected) {
  const std::size_t place = std::ranges::find(selected, column) - selected.begin();
  if (place == selected.size()) selected.push_back(column);
  return place;
}

// A real is always written with a point or an exponent, so any other number is an integer.
Value unfolded_cell(const json::Value& value, std::string& text) {
  if (value.kind == json::Kind::string) return text = decode_utf8(value.text);
  if (value.kind == json::Kind::boolean) return value.text == "true";
  const bool is_real = value.text.find_first_of(".eE") != std::string_view::npos;
  return is_real ? or_null(value.real()) : or_null(value.integer());
}

}  // namespace

ReportRestorer::ReportRestorer(const SavedReport& saved, Strings& selected)
    : rows(saved.report.columns, saved.report.name, saved.report.title),
      sources_(saved.sql_columns.size()),
      cells_(sources_.size()),
      unfolded_texts_(sources_.size()) {
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    if (saved.sql_columns[i].empty()) {
      folded_.emplace(saved.report.columns[i].name, i);
    } else {
      sources_[i] = select_column(saved.sql_columns[i], selected);
    }
  }
  if (!folded_.empty()) other_columns_at_ = select_column(sql_name(other_columns), selected);
}

void ReportRestorer::add(Cells row) {
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    cells_[i] = sources_[i] ? row[*sources_[i]] : Value();
    if (rows.columns()[i].type == Type::boolean && !is_null(cells_[i]))
      cells_[i] = optional_of<std::int64_t>(cells_[i]) > 0;
  }
  if (other_columns_at_)
    unfold(optional_of<std::string_view>(row[*other_columns_at_]).value_or(""));
  rows.add(cells_);
}

void ReportRestorer::unfold(std::string_view object) {
  auto column = folded_.end();
  json::Node root;
  root.on_key([&](std::string_view key) { column = folded_.find(key); });
  root.other_members().on_value([&](const json::Value& value) {
    if (column == folded_.end()) return;
    cells_[column->second] = unfolded_cell(value, unfolded_texts_[column->second]);
  });
  if (json::Reader(root).read_text(object).state != json::Ending::complete)
    throw std::invalid_argument(std::string(other_columns) + " holds no JSON object");
}

}  // namespace analyzer
