// Prints a table in a form that a test can compare at a glance.
#pragma once

#include <string>

#include "base/strings.hpp"
#include "model/table.hpp"

// The named columns, with a space between cells, ';' after each row and '-' for null.
inline std::string cells_of(const analyzer::Table& table, const analyzer::Strings& columns) {
  std::string text;
  table.for_each_row([&](analyzer::Row row) {
    for (const std::string& name : columns) {
      const analyzer::Value cell = row[table.find_column(name).value()];
      if (const auto* words = std::get_if<std::string_view>(&cell)) {
        text += *words;
      } else if (analyzer::is_null(cell)) {
        text += '-';
      } else {
        analyzer::append_exact(text, cell);
      }
      text += &name == &columns.back() ? ';' : ' ';
    }
  });
  return text;
}
