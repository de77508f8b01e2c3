// A result must not depend on the sizes of reads, the number of threads or the order of JSON keys.
// These tests vary each of them, and also check the report `groups` against a naive computation.
#include <cmath>
#include <numeric>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "fuzz/damage.hpp"
#include "input/codecs.hpp"
#include "properties/properties.hpp"
#include "support/streams.hpp"

namespace properties_sameness_test {
namespace {

namespace bj = boost::json;

struct Sameness : Seeded {
  void shuffle_keys(bj::value& value) {
    if (bj::array* items = value.if_array()) {
      for (bj::value& item : *items) shuffle_keys(item);
    } else if (bj::object* object = value.if_object()) {
      std::vector<std::pair<std::string, bj::value>> members;
      for (const auto& member : *object) members.emplace_back(member.key(), member.value());
      std::ranges::shuffle(members, random);
      object->clear();
      for (auto& [key, member] : members) shuffle_keys((*object)[key] = member);
    }
  }

  // Parses and serialises each line of the JSON files. With `shuffled`, it reorders their keys.
  fuzz::Files rewritten(fuzz::Files files, bool shuffled) {
    for (auto& [path, bytes] : files) {
      if (!bytes.starts_with('{') && !bytes.starts_with('[')) continue;
      for (const std::string& line : analyzer::split(std::exchange(bytes, {}), '\n')) {
        bj::value value = bj::parse(line, {}, {.max_depth = 200});
        if (shuffled) shuffle_keys(value);
        bytes += bj::serialize(value) + "\n";
      }
    }
    return files;
  }
};

// Returns the rows sorted, with reals rounded. Where the input is a JSON object, the order of its
// keys sets the order of rows, and also the last digits of a floating-point sum.
std::string in_any_order(const analyzer::Result& result) {
  analyzer::Strings lines;
  for (const analyzer::RunResult& run : result.runs) {
    lines.insert(lines.end(), run.warnings.begin(), run.warnings.end());
    for (const analyzer::Table& table : run.reports) {
      table.for_each_row([&](analyzer::Row row) {
        std::string& line = lines.emplace_back(table.name);
        for (const analyzer::Value& cell : row.cells()) {
          std::visit(
              [&]<class T>(const T& each) {
                if constexpr (std::is_same_v<T, double>)
                  line += fmt::format("|{:.9g}", each);
                else if constexpr (std::is_same_v<T, std::monostate>)
                  line += "|";
                else
                  line += fmt::format("|{}", each);
              },
              cell);
        }
      });
    }
  }
  std::ranges::sort(lines);
  return analyzer::join(lines, "\n");
}

void check_group(const analyzer::Row& group, std::vector<std::int64_t> durations) {
  std::ranges::sort(durations);
  const auto count = std::ssize(durations);
  const auto total = std::reduce(durations.begin(), durations.end());
  BOOST_TEST(group.integer("total_ns") == total);
  for (const auto& [column, percent] : std::map<std::string, int>{{"min_ns", 0},
                                                                  {"q1_ns", 25},
                                                                  {"median_ns", 50},
                                                                  {"q3_ns", 75},
                                                                  {"p95_ns", 95},
                                                                  {"p99_ns", 99},
                                                                  {"max_ns", 100}}) {
    const auto rank = std::max<std::int64_t>(1, (percent * count + 99) / 100);
    BOOST_TEST(group.integer(column) == durations[rank - 1], column);
  }
  const long double mean = static_cast<long double>(total) / count;
  long double squares = 0;
  for (const std::int64_t each : durations) squares += (each - mean) * (each - mean);
  BOOST_TEST(std::abs(group.number("mean_ns") - mean) <= 1);
  BOOST_TEST(std::abs(group.number("stddev_ns") - std::sqrt(squares / count)) <= 1);
}

// Returns the number of groups that it checked.
int check_groups_against_events(const analyzer::RunResult& run) {
  std::map<std::string_view, std::vector<std::int64_t>> durations;
  std::map<std::string_view, std::int64_t> counts, failed;
  if (!run.report("events")) return 0;
  for (const analyzer::Row& event : run.report("events")->rows()) {
    if (event.text("kind") != "task") continue;
    ++counts[event.text("group")];
    failed[event.text("group")] += event.text("status") == "failed";
    if (analyzer::is_null(event["duration_ns"])) continue;
    durations[event.text("group")].push_back(event.integer("duration_ns"));
  }
  for (const analyzer::Row& group : run.report("groups")->rows()) {
    const std::string_view name = group.text("group");
    BOOST_TEST_INFO_SCOPE(name);
    if (counts.empty()) continue;  // it has only totals
    BOOST_TEST(group.integer("count") == counts[name]);
    BOOST_TEST(group.integer("failed") == failed[name]);
    if (durations.contains(name)) check_group(group, durations[name]);
  }
  return static_cast<int>(durations.size());
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sameness, Sameness)

BOOST_AUTO_TEST_CASE(chunks_and_threads_change_nothing_even_where_there_is_damage) {
  for_each_input([&](const std::string& plugin, const fuzz::Files& sound) {
    for (unsigned round = 0; round < rounds(6); ++round) {
      const fuzz::Files files =
          round == 0 ? sound : fuzz::unbundled(fuzz::damaged(fuzz::bundled(sound), round, {"x"}));
      const fuzz::Reading how{.threads = 2 + round % 3, .chunk_seed = round + 1};
      BOOST_TEST(same(all_of(plugin, files, how), all_of(plugin, files)), "round " << round);
    }
  });
}

BOOST_AUTO_TEST_CASE(nor_do_they_in_any_codec) {
  write("text", noise(300'000));
  analyzer::Strings packed;
  for (const std::string codec : {"lz4", "lzf", "snappy"}) {
    packed.push_back(file_bytes(SOURCE_DIR "/tests/fixtures/codecs/lines." + codec));
  }
  packed.push_back(
      file_bytes(SOURCE_DIR "/plugins/ducc/sample/logs/4021/job-performance-summary.json.gz"));
  for (const std::string codec : {"gzip", "zstd", "bzip2", "xz", "lz4"}) {
    packed.push_back(run(codec + " < text").out);
  }
  for (const std::string& whole : packed) {
    for (unsigned round = 0; round < rounds(8); ++round) {
      const std::string bytes = whole.substr(0, round == 0 ? whole.size() : below(whole.size()));
      const auto decoded = [&](unsigned chunk_seed, unsigned threads, std::size_t step) {
        const analyzer::EntryPtr file = fuzz::entries_of({{"in", bytes}}, chunk_seed).front();
        const auto source = decompressed(*file, file->open(), threads);
        const std::string text = drain(*source, step);
        return std::pair(text, source->damage());
      };
      auto [text, damage] = decoded(0, 1, 1 << 16);
      auto [chunked_text, chunked_damage] = decoded(round + 1, 3, 1 + below(5000));
      BOOST_TEST(chunked_damage == damage);
      // ISA-L decodes up to three literal bytes at once, and at a cut returns all of them or none.
      const std::size_t shorter = std::min(text.size(), chunked_text.size());
      const std::size_t slack = damage.starts_with("the gzip") ? 2 : 0;
      BOOST_TEST(std::max(text.size(), chunked_text.size()) <= shorter + slack);
      BOOST_TEST(same(chunked_text.substr(0, shorter), text.substr(0, shorter)));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_order_of_keys_changes_no_row) {
  for_each_input([&](const std::string& plugin, const fuzz::Files& files) {
    const std::string usual = in_any_order(fuzz::analysed(plugin, rewritten(files, false)));
    BOOST_TEST(has(usual, "\noverview|"));
    for (std::size_t round = 0; round < rounds(3); ++round) {
      BOOST_TEST(same(in_any_order(fuzz::analysed(plugin, rewritten(files, true))), usual));
    }
  });
}

BOOST_AUTO_TEST_CASE(each_plugins_groups_are_what_its_events_add_up_to) {
  for (const std::string& plugin : shipped_plugins) {
    BOOST_TEST_INFO_SCOPE(plugin);
    const analyzer::Result result = fuzz::analysed(plugin, fuzz::seeds_of(plugin).front());
    BOOST_TEST(check_groups_against_events(result.runs.at(0)) > 0);
  }
}

BOOST_AUTO_TEST_CASE(statistics_of_any_durations_equal_a_naive_computation) {
  for (std::size_t round = 0; round < rounds(40); ++round) {
    std::vector<std::int64_t> durations(1 + below(std::size_t{2} << below(10)));
    const std::size_t spread = std::size_t{1} << below(32), least = below(2) << 32U;
    analyzer::Strings events;
    for (std::int64_t& each : durations) {
      const std::size_t microseconds = least + below(spread);
      events.push_back(fmt::format(R"({{"ph":"X","name":"a","ts":0,"dur":{}}})", microseconds));
      each = static_cast<std::int64_t>(microseconds) * 1000;
    }
    const auto result = fuzz::analysed("chrome", {{"in", "[" + analyzer::join(events) + "]"}},
                                       {{.named = {"groups"}}});
    check_group(result.runs.at(0).report("groups")->row(0), durations);
  }
}

// A mapping keeps its compiled expressions from one run to the next.
BOOST_AUTO_TEST_CASE(an_earlier_run_of_a_mapping_changes_nothing) {
  for (const std::string& plugin : fuzz::mapped_plugins) {
    const fuzz::Files sound = fuzz::seeds_of(plugin).front();
    const std::string first = all_of(plugin, sound);
    for (unsigned round = 0; round < rounds(3); ++round) {
      all_of(plugin, fuzz::unbundled(fuzz::damaged(fuzz::bundled(sound), round, {"x"})));
      BOOST_TEST(same(all_of(plugin, sound), first), plugin << ", round " << round);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace properties_sameness_test
