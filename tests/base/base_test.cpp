// The core's basic helpers, such as spool files, threads and containers.
#include <atomic>
#include <chrono>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "base/parallel.hpp"
#include "base/plain_vector.hpp"
#include "base/spool.hpp"
#include "base/strings.hpp"
#include "base/time_sort.hpp"
#include "base/unicode.hpp"
#include "support/scratch.hpp"

namespace base_test {

using namespace analyzer;

BOOST_AUTO_TEST_SUITE(base)

BOOST_AUTO_TEST_CASE(a_spool_reads_across_its_file_and_its_memory) {
  Spool spool;
  spool.append(std::string(Spool::memory_bytes, 'a'));
  spool.append("bc");
  spool.append("de");
  std::string bytes(9, '.');
  BOOST_TEST(spool.read_at(Spool::memory_bytes - 1, bytes) == 5U);
  BOOST_TEST(bytes == "abcde....");
  BOOST_TEST(spool.read_at(spool.size(), bytes) == 0U);
  const Blob all = std::move(spool).finish();
  BOOST_TEST(all.bytes().substr(Spool::memory_bytes - 1) == "abcde");
}

BOOST_AUTO_TEST_CASE(parallel_work_is_all_done_and_fails_with_its_first_failure) {
  std::atomic<std::size_t> sum = 0;
  parallel_for(100, 4, [&](std::size_t index) { sum += index; });
  BOOST_TEST(sum == 4950U);
  const auto failing = [](std::size_t index) {
    if (index >= 10) throw std::runtime_error(std::to_string(index));
  };
  BOOST_CHECK_EXCEPTION(parallel_for(100, 4, failing), std::runtime_error,
                        [](const auto& error) { return error.what() == std::string("10"); });
}

BOOST_AUTO_TEST_CASE(two_jobs_on_two_threads_run_at_the_same_time) {
  for (int round = 0; round < 200; ++round) {
    std::atomic<int> started = 0, met = 0;
    // The deadline only keeps a failure from hanging.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    parallel_for(2, 2, [&](std::size_t) {
      ++started;
      while (started < 2 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
      if (started == 2) ++met;
    });
    BOOST_TEST_REQUIRE(met == 2);
  }
}

BOOST_AUTO_TEST_CASE(a_plain_vector_keeps_its_values_as_it_grows) {
  PlainVector<std::size_t> numbers;
  for (std::size_t number = 0; number < 600'000; ++number) numbers.push_back(number);
  numbers.resize(600'002, 7);
  BOOST_TEST(std::reduce(numbers.all().begin(), numbers.all().end()) == 599'999ULL * 300'000 + 14);
}

BOOST_AUTO_TEST_CASE(times_are_sorted_stably_however_they_are_spread) {
  using Item = std::pair<std::int64_t, std::size_t>;  // a time, and the place before sorting
  std::mt19937_64 random(1);
  const auto below = [&](std::uint64_t end) { return static_cast<std::int64_t>(random() % end); };
  const std::map<std::string, std::function<std::int64_t()>> spreads{
      {"all alike", [] { return -5; }},
      {"many ties", [&] { return below(20) * 1'000'000; }},
      {"all 64 bits", [&] { return static_cast<std::int64_t>(random()); }},
      {"clusters within clusters", [&] { return (std::int64_t{1} << below(63)) + below(50); }},
      {"both extremes", [&] { return below(2) == 0 ? INT64_MIN + below(9) : INT64_MAX; }}};
  for (const auto& [name, next_time] : spreads) {
    for (const std::size_t count : {0, 1, 32, 33, 20'000}) {
      std::vector<Item> items;
      while (items.size() < count) items.emplace_back(next_time(), items.size());
      std::vector<Item> expected = items, ranked(items.rbegin(), items.rend());
      std::ranges::sort(expected);
      stable_sort_by_time(std::span(items), [](const Item& each) { return each.first; });
      sort_by_time(std::span(ranked), &Item::first, &Item::second);
      BOOST_TEST((items == expected), name << ", " << count);
      BOOST_TEST((ranked == expected), name << ", " << count);
    }
  }
}

BOOST_AUTO_TEST_CASE(text_cannot_steer_a_terminal) {
  BOOST_TEST(printable("a\x1b[2J\r\n\t\x7f\u009b\u2066\u2069é") ==
             "a\\x1b[2J\\r\\n\\t\\x7f\\u009b\\u2066\\u2069é");
  BOOST_TEST(printable_lines("a\r\n\tb\rc") == "a\r\n\tb\\rc");
  BOOST_TEST(printable("caf\xe9") == "caf\uFFFD");
}

BOOST_AUTO_TEST_CASE(widths_are_those_on_screen) {
  BOOST_TEST(display_width("比对e\u0301") == 5U);
  BOOST_TEST(elide("abcdefghijklmnop", 7) == "ab…mnop");
  BOOST_TEST(elide("比对样本比对样本", 8) == "比…样本");
  BOOST_TEST(elide("short", 5) == "short");
}

BOOST_AUTO_TEST_CASE(a_slip_finds_its_word_and_nonsense_none) {
  const Strings known{"groups", "resources", "toil"};
  BOOST_TEST(nearest_word("gruops", known) == "groups");
  BOOST_TEST(nearest_word("res", known) == "resources");
  BOOST_TEST(nearest_word("TOIL", known) == "toil");
  BOOST_TEST(nearest_word("spark", known) == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace base_test
