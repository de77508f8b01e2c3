// Declares and parses the flags of `toil stats`.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "toil/summary.hpp"

namespace toil {

// The categories and fields that the classic layout can show, with Toil's names and in its order.
inline constexpr std::array shown_categories{time, clock, wait, memory, disk};
inline constexpr std::array<std::pair<std::string_view, Field>, 5> shown_fields{
    {{"min", min}, {"med", median}, {"ave", average}, {"max", max}, {"total", total}}};

struct Options {
  bool raw = false;
  bool pretty = false;
  std::set<Category> categories;
  std::string_view sort_category;  // a category's name, "alpha" or "count"
  Field sort_field = median;
  bool descending = true;
};

std::vector<sdk::Option> declared_options();
// Throws sdk::UsageError for an unknown category.
Options read_options(const sdk::Call& call);

// Ties are ordered by name in both directions. Toil's own order of ties is arbitrary.
std::vector<const Aggregate*> sorted_job_types(const Summary& summary, const Options& options);

}  // namespace toil
