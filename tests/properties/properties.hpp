// What the tests of properties share. Each has a fixed seed, so that a failure comes again.
#pragma once

#include <random>

#include <fmt/format.h>

#include "base/environment.hpp"
#include "fuzz/in_process.hpp"
#include "fuzz/seeds.hpp"
#include "support/scratch.hpp"

inline const analyzer::Strings shipped_plugins{"bigslice", "chrome", "ducc",
                                               "hccl",     "spark",  "toil"};

struct Seeded : Scratch {
  std::size_t below(std::size_t count) { return random() % count; }

  // $ROUNDS times as many as usual, for a longer search.
  static std::size_t rounds(std::size_t usual) {
    const std::string factor = analyzer::environment("ROUNDS");
    return usual * (factor.empty() ? 1 : std::stoul(factor));
  }

  // Each seed of each plugin.
  template <class Check>
  static void for_each_input(Check check) {
    for (const std::string& plugin : shipped_plugins) {
      for (const fuzz::Files& files : fuzz::seeds_of(plugin)) {
        BOOST_TEST_INFO_SCOPE(plugin << ", " << files.begin()->first);
        check(plugin, files);
      }
    }
  }

  std::mt19937 random{1};
};

// All that a user gets: each report, the findings, the warnings and the errors.
inline std::string all_of(const std::string& plugin, const fuzz::Files& files,
                          const fuzz::Reading& how = {}) {
  return fuzz::rendered(fuzz::analysed(plugin, files, how), "json");
}

// It shows the first place where the texts differ, and not all of them.
inline boost::test_tools::predicate_result same(const std::string& a, const std::string& b) {
  boost::test_tools::predicate_result result(a == b);
  const auto place = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto start = static_cast<std::size_t>(std::max<std::ptrdiff_t>(place - 100, 0));
  result.message() << "\n" << a.substr(start, 300) << "\nagainst\n" << b.substr(start, 300);
  return result;
}
