#include "draft/column_traits.hpp"

#include <cctype>

namespace analyzer {
namespace {

// A sample may have a few damaged cells.
constexpr double least_readable_share = 0.8;

// Splits "maxRSS_kb" into "max", "rss" and "kb".
Strings words_of(std::string_view heading) {
  std::string spaced;
  for (unsigned char before = ' '; const unsigned char each : heading) {
    if (std::isupper(each) != 0 && std::islower(before) != 0) spaced += ' ';
    spaced += std::isalnum(each) != 0 ? static_cast<char>(std::tolower(each)) : ' ';
    before = each;
  }
  return split(spaced, ' ');
}

template <class Read>
bool are_readable(const Strings& values, table::ValueReader& reader, Read read) {
  // A column of another sort must not teach the reader anything.
  table::ValueReader trial = reader;
  double good = 0, bad = 0;
  for (const std::string& value : values) {
    try {
      good += read(trial, value) ? 1 : 0;
    } catch (const table::BadValue&) {
      if (++bad > static_cast<double>(values.size()) * (1 - least_readable_share)) return false;
    }
  }
  if (good <= bad) return false;
  reader = std::move(trial);
  return true;
}

}  // namespace

ColumnTraits::ColumnTraits(const SampleColumn& sampled, table::ValueReader& reader)
    : column(&sampled), words(words_of(sampled.heading)) {
  for (const std::string& word : words) {
    // "min" and "m" mean too many other things at the start of a heading.
    const bool is_first_of_several = &word == words.data() && words.size() > 1;
    if (table::nanoseconds_in(word) && !is_first_of_several) time_unit = word;
    if (table::bytes_in(word) && !is_first_of_several) size_unit = word;
  }
  const Strings& values = sampled.values;
  using Reader = table::ValueReader;
  has_dates = are_readable(values, reader,
                           [](Reader& each, auto& text) { return each.timestamp_ns(text); });
  const auto as_time_of_day = [](Reader& each, const std::string& text) {
    if (text.find(':') > 2) throw table::BadValue(text, "is not a time of day");
    return each.timestamp_ns("1970-01-01 " + text);
  };
  has_times_of_day = are_readable(values, reader, as_time_of_day);
  try {
    if (!has_dates) Reader().timestamp_ns(values.at(0));
  } catch (const table::BadValue& error) {
    date_problem = error.what();
  }
  has_numbers =
      are_readable(values, reader, [](Reader& each, auto& text) { return each.number(text); });
  has_durations = has_numbers || are_readable(values, reader, [](Reader& each, auto& text) {
                    return each.duration_ns(text, 1);
                  });
  has_sizes = has_numbers || are_readable(values, reader, [](Reader& each, auto& text) {
                return each.size_bytes(text);
              });
}

bool ColumnTraits::has_phrase(std::string_view phrase) const {
  const Strings wanted = split(phrase, ' ');
  return std::search(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end() ||
         contains(words, join(wanted, ""));
}

bool ColumnTraits::is_phrase(std::string_view phrase) const {
  Strings bare = words;
  if (bare.size() > 1 && (bare.back() == time_unit || bare.back() == size_unit)) bare.pop_back();
  return join(bare, "") == join(split(phrase, ' '), "");
}

}  // namespace analyzer
