// Reads numbers, lengths of time, sizes and dates as programs print them and as spreadsheets save
// them. The results come from the decimal digits, and are exact to the nanosecond or byte. Link
// `Analyzer::table` to use it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>

namespace analyzer::table {

// A `ValueReader` throws this for a text that is not a value of the wanted sort. The message quotes
// the text, as in "'soon' is not a date".
class BadValue : public std::runtime_error {
 public:
  // Makes an error that says `'TEXT' PROBLEM`.
  BadValue(std::string_view text, std::string_view problem);
};

// How a file writes the values that could be read in two ways.
struct Notation {
  // Whether "1,234" and "1.234" have a decimal comma, or nullopt if that is unknown.
  std::optional<bool> has_decimal_comma{};
  // Whether "01/02/2025" is the first of February, or nullopt if that is unknown.
  std::optional<bool> has_day_first{};
};

// Returns the nanoseconds in a unit of time such as "ms" or "hours", or nullopt for another text.
std::optional<std::int64_t> nanoseconds_in(std::string_view unit);
// Returns the bytes in a unit of size such as "K", "MB" or "GiB", or nullopt for another text. A
// unit with an "i" is a power of 1024, and any other is a power of `base`.
std::optional<std::int64_t> bytes_in(std::string_view unit, int base = 1024);

// Reads the values of one file. Each function returns nullopt for an empty text, and for a word
// such as "NA" or "null" that stands for a missing value.
//
// A value such as "1,234" or "01/02/2025" can be read in two ways. The reader guesses, and notes
// what the other values show. So after the last value, check `ambiguity()` and `guessed_wrongly()`.
class ValueReader {
 public:
  // Makes a reader that needs no guess for what `stated` says.
  explicit ValueReader(Notation stated = {}) : stated_(stated) {}

  // Reads a number such as "12", "1,5", "1,234,567.8" or "1e-3". A "%" at its end is ignored.
  std::optional<double> number(std::string_view text);
  // Reads a length of time such as "297ms", "1d 2h 5s", "12:34.5" (minutes and seconds),
  // "1-02:03:04" or "PT1H30M" as nanoseconds. A bare number is an error without `bare_unit_ns`.
  std::optional<std::int64_t> duration_ns(std::string_view text,
                                          std::optional<std::int64_t> bare_unit_ns = {});
  // Reads a size such as "9356K" or "3.4 GB" as bytes. A bare number is an error without
  // `bare_unit_bytes`. `base` is that of `bytes_in()`.
  std::optional<std::int64_t> size_bytes(std::string_view text,
                                         std::optional<std::int64_t> bare_unit_bytes = 1,
                                         int base = 1024);
  // Reads a date, with an optional time of day and zone, as nanoseconds since 1970. A time without
  // a zone is read as UTC. A bare number counts `bare_unit_ns`. Without that, its unit is the one
  // of s, ms, us and ns that puts it between 1990 and 2100.
  std::optional<std::int64_t> timestamp_ns(std::string_view text,
                                           std::optional<std::int64_t> bare_unit_ns = {});

  // Takes in what another reader has seen, which read another part of the same file.
  void learn_from(const ValueReader& other);
  // Returns what was stated, together with what the values so far have shown.
  Notation notation() const;
  // Returns whether a guess has turned out wrong. If so, read the file again with `notation()`.
  bool guessed_wrongly() const;

  // A value that can be read in two ways, where no other value shows which is right.
  struct Ambiguity {
    // The first such value.
    std::string text;
    // Whether its day and month are in doubt. Otherwise its decimal mark is.
    bool is_date = false;
  };
  // Returns such a value, if there was one. Do not use the results then, but tell the user.
  std::optional<Ambiguity> ambiguity() const;

 private:
  struct Decimal;
  std::optional<Decimal> take_decimal(std::string_view& rest);
  char decimal_mark_of(std::string_view number);
  std::optional<std::int64_t> epoch_number_ns(std::string_view text,
                                              std::optional<std::int64_t> unit_ns);
  std::optional<std::int64_t> day_of(const std::string& date);

  Notation stated_;
  bool saw_decimal_comma_ = false, saw_decimal_point_ = false;
  bool saw_day_first_ = false, saw_month_first_ = false;
  // The first value of each sort that needed a guess, or an empty string.
  std::string guessed_comma_, guessed_point_, guessed_date_;
  std::unordered_map<std::string, std::int64_t> days_;  // a file has few dates, in many rows
};

}  // namespace analyzer::table
