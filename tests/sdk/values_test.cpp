// The readers of numbers, lengths of time, sizes and dates.
#include <analyzer/values.hpp>

#include "support/scratch.hpp"

namespace values_test {

using analyzer::table::BadValue;
using analyzer::table::ValueReader;
using Examples = std::initializer_list<std::pair<const char*, std::int64_t>>;

constexpr std::int64_t second = 1'000'000'000;

BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(numbers_have_either_decimal_mark) {
  ValueReader reader;
  for (const char* text :
       {"1234567.5", "1,234,567.5", "1.234.567,5", "1 234 567,5", "+1.2345675e6", "1234567.5 %"})
    BOOST_TEST(reader.number(text).value() == 1234567.5, text);
  for (const char* text : {"", " NA ", "-", "null"}) BOOST_TEST(!reader.number(text), text);
  for (const char* text : {"1.2.3", "12,34,5", "1e999", "inf", "3 apples", "1 2"})
    BOOST_CHECK_THROW(reader.number(text), BadValue);
}

BOOST_AUTO_TEST_CASE(lengths_are_exact) {
  ValueReader reader;
  for (const auto& [text, ns] : Examples{{"297ms", 297'000'000},
                                         {"1d 2h 5s", 93'605 * second},
                                         {"1h30m", 5400 * second},
                                         {"12:34.5", 754'500'000'000},
                                         {"2-03:04:05", 183'845 * second},
                                         {"2-03:04", 183'840 * second},
                                         {"1 day, 10:44:50", 125'090 * second},
                                         {"PT1M0.5S", 60'500'000'000},
                                         {"-2.5 µs", -2500},
                                         {"125090.2216", 125'090'221'600'000},
                                         {"0.0000000005", 1}}) {
    BOOST_TEST(reader.duration_ns(text, second).value() == ns, text);
  }
  for (const char* text : {"12", "1:75", "P1M", "3 weeks", "1-23:50:1+", "400000 days", "1s 2"})
    BOOST_CHECK_THROW(reader.duration_ns(text), BadValue);
}

BOOST_AUTO_TEST_CASE(sizes_are_powers_of_1024_unless_stated) {
  ValueReader reader;
  for (const auto& [text, bytes] :
       Examples{{"468 B", 468}, {"9356K", 9'580'544}, {"3.4 gb", 3'650'722'202}, {"7", 7}})
    BOOST_TEST(reader.size_bytes(text).value() == bytes, text);
  BOOST_TEST(reader.size_bytes("2 MB", 1, 1000).value() == 2'000'000);
  BOOST_TEST(reader.size_bytes("2 MiB", 1, 1000).value() == 2'097'152);
  for (const char* text : {"2 Gn", "9999999 PB", "K"})
    BOOST_CHECK_THROW(reader.size_bytes(text), BadValue);
}

// `date -u -d '2026-02-13 15:04:05' +%s` gives the expected value.
BOOST_AUTO_TEST_CASE(one_moment_has_many_spellings) {
  constexpr std::int64_t moment_ns = 1'770'995'045 * second;
  for (const char* text :
       {"2026-02-13T15:04:05", "2026-02-13 15:04:05 UTC", "2026/2/13 11:04:05-0400",
        "2026-02-14T00:34:05+09:30", "20260213T150405Z", "20260213150405",
        "2026-02-13 16:04:05 CET", "13.02.2026 15:04:05", "2/13/26 3:04:05 pm",
        "13-FEB-2026 15:04:05", "February 13, 2026 15:04:05", "Fri Feb 13 15:04:05 2026",
        "Fri, 13 Feb 2026 15:04:05 GMT", "1770995045", "1770995045000", "1770995045000000000"}) {
    BOOST_TEST(ValueReader().timestamp_ns(text).value() == moment_ns, text);
  }
  BOOST_TEST(ValueReader().timestamp_ns("2026-02-13T15:04:05.123456789Z").value() ==
             moment_ns + 123'456'789);
  for (const char* text : {"2026-02-30", "15:04:05", "2026-02-13 25:00", "2026-02-13 15:04 IST",
                           "26-02-13", "46066.5", "1.77E+12", "9999-01-01"})
    BOOST_CHECK_THROW(ValueReader().timestamp_ns(text), BadValue);
}

BOOST_AUTO_TEST_CASE(a_guess_is_reported_until_another_value_settles_it) {
  ValueReader reader, other;
  reader.timestamp_ns("02/03/2026");
  BOOST_TEST(reader.ambiguity().value().text == "02/03/2026");
  other.timestamp_ns("02/13/2026");
  reader.learn_from(other);
  BOOST_TEST(!reader.ambiguity());
  BOOST_TEST(reader.guessed_wrongly());
  // A file that has both orders settles nothing.
  reader.timestamp_ns("13/02/2026");
  BOOST_TEST(reader.ambiguity().has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace values_test
