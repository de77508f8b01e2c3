// Says what a sample's column looks like, by the words of its heading and by its values.
#pragma once

#include <analyzer/values.hpp>

#include "draft/sample.hpp"

namespace analyzer {

struct ColumnTraits {
  // `reader` learns from the column's dates and numbers how the file writes them.
  ColumnTraits(const SampleColumn& sampled, table::ValueReader& reader);

  // Returns whether the heading has the phrase's words in a row, as "Max RSS (KB)" has "max rss".
  bool has_phrase(std::string_view phrase) const;
  // Returns whether the heading is the phrase, apart from a unit.
  bool is_phrase(std::string_view phrase) const;

  const SampleColumn* column;
  Strings words;                     // of the heading, in lower case
  std::string time_unit, size_unit;  // that the heading names, or empty
  // Each is true if nearly all the values can be read in that way.
  bool has_numbers, has_dates, has_durations, has_sizes;
  bool has_times_of_day = false;  // such as "9:15" or "09:15:00 PM"
  std::string date_problem;       // why its first value is no date, if it is none
};

}  // namespace analyzer
