// Finds a table's heading among its first lines, and learns from it how to cut the rows.
#pragma once

#include <analyzer/table.hpp>

#include "table/cutter.hpp"

namespace analyzer::table {

struct Heading {
  std::vector<std::string> names;  // empty if no line is a heading
  std::size_t lines_taken = 0;     // up to and including the heading
  Cutter cutter;
};

Heading find_heading(std::span<const std::string_view> lines, const Layout& layout);

// Returns whether the line only underlines a heading, as "----- ---" does.
bool is_ruler(std::string_view line);

}  // namespace analyzer::table
