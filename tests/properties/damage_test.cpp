// No input may crash the program, hang it or be misread in silence. These tests cut and damage each
// plugin's inputs. A cut must yield a message unless it changes nothing, and a run that lost tasks
// must not count as complete.
#include "fuzz/damage.hpp"

#include <filesystem>

#include "base/files.hpp"
#include "fuzz/targets.hpp"
#include "properties/properties.hpp"

namespace properties_damage_test {
namespace {

using analyzer::Result;

bool is_whole(const Result& result) {
  return result.errors.empty() &&
         std::ranges::all_of(result.runs, [](const auto& run) { return run.info.complete; });
}

analyzer::Strings messages_of(const Result& result) {
  analyzer::Strings all = result.notes;
  for (const auto& error : result.errors) all.push_back(error.message);
  for (const auto& run : result.runs)
    all.insert(all.end(), run.warnings.begin(), run.warnings.end());
  return all;
}

std::int64_t tasks_of(const Result& result) {
  std::int64_t tasks = 0;
  for (const auto& run : result.runs) tasks += run.overview().integer("tasks");
  return tasks;
}

// A part of Spark's rolling log that is cut between two lines can look whole, so that is excused.
bool cannot_show(const std::string& path, const std::string& bytes, std::size_t cut) {
  const bool is_list = path.ends_with("events_1_a");
  return is_list && cut > 0 && (bytes[cut - 1] == '\n' || bytes[cut] == '\n');
}

std::string fault_in(const fuzz::Target& target, const std::string& bytes) try {
  target.run(bytes);
  return "";
} catch (const std::exception& error) {
  return error.what();
}

struct Cuts : Seeded {
  // Picks where to cut. Half of the cuts are at the end of a line or a value, where a cut is
  // hardest to detect.
  std::size_t place_in(const std::string& bytes) {
    const std::size_t any = below(bytes.size());
    const std::size_t end = bytes.find_first_of(below(2) == 0 ? "\n" : "}]", any);
    return below(2) == 0 || end >= bytes.size() - 1 ? any : end + 1;
  }

  void check_cuts(const std::string& plugin, const fuzz::Files& files) {
    const Result whole = fuzz::analysed(plugin, files);
    BOOST_TEST_REQUIRE(is_whole(whole), analyzer::join(messages_of(whole)));
    for (std::size_t round = 0; round < rounds(60); ++round) {
      const auto& [path, bytes] = *std::next(files.begin(), static_cast<long>(below(files.size())));
      if (bytes.empty()) continue;
      const std::size_t cut = round < 3 ? round % bytes.size() : place_in(bytes);
      BOOST_TEST_INFO_SCOPE(path << " cut at " << cut << " of " << bytes.size());
      fuzz::Files left = files;
      left[path].resize(cut);
      const Result part = fuzz::analysed(plugin, left);
      ++tried;
      if (cannot_show(path, bytes, cut)) continue;
      if (tasks_of(part) < tasks_of(whole)) BOOST_TEST(!is_whole(part));
      if (messages_of(part) != messages_of(whole)) continue;
      BOOST_TEST(same(fuzz::rendered(part, "json"), fuzz::rendered(whole, "json")));
    }
  }

  ~Cuts() {
    if (tried > 0) BOOST_TEST_MESSAGE(tried << " damaged inputs");
  }

  std::size_t tried = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(damage, Cuts, *boost::unit_test::label("long"))

BOOST_AUTO_TEST_CASE(a_cut_is_told_unless_it_changes_nothing) {
  for_each_input([&](const auto& plugin, const auto& files) { check_cuts(plugin, files); });
}

BOOST_AUTO_TEST_CASE(no_cut_of_a_packed_input_looks_complete) {
  for (const std::string& plugin : shipped_plugins) {
    const fuzz::Files files = fuzz::seeds_of(plugin).front();
    out("rm -rf in");
    for (const auto& [path, bytes] : files) write(path, bytes);
    const std::string stream = files.contains("in") ? "cat in | " : "tar c in | ";
    for (const std::string& packer : {stream + "gzip", stream + "zstd", stream + "bzip2",
                                      stream + "xz", stream + "lz4", std::string("zip -qr - in")}) {
      out(packer + " > packed");
      const std::string packed = read("packed");
      BOOST_TEST(tasks_of(fuzz::analysed(plugin, {{"in", packed}})) > 0);
      for (std::size_t round = 0; round < rounds(6); ++round, ++tried) {
        const std::size_t cut = round == 0 ? packed.size() - 1 : below(packed.size());
        const Result part = fuzz::analysed(plugin, {{"in", packed.substr(0, cut)}});
        // A zip's members come before its index, so a cut within the index loses nothing.
        const bool is_all = packer.starts_with("zip") && cut > packed.find("PK\1\2");
        BOOST_TEST((is_all || !is_whole(part)), plugin << ", " << packer << ", cut at " << cut);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(no_mishap_is_a_fault_of_any_parser) {
  for (const fuzz::Target& target : fuzz::targets()) {
    const analyzer::Strings seeds = target.seeds(), words = fuzz::literals_in(target.sources);
    const std::size_t count = rounds(std::max<std::size_t>(60, 15 * seeds.size()));
    for (unsigned round = 0; round < count; ++round, ++tried) {
      BOOST_TEST_INFO_SCOPE(target.name << ", round " << round);
      BOOST_TEST(fault_in(target, fuzz::damaged(seeds[round % seeds.size()], round, words)) == "");
    }
  }
}

// The name of each file starts with its target and a hyphen.
BOOST_AUTO_TEST_CASE(what_the_fuzzers_found_stays_mended) {
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/tests/fuzz/found")) {
    const std::string name = file.path().filename();
    BOOST_TEST_INFO_SCOPE(name);
    const fuzz::Target* target =
        analyzer::find_named(fuzz::targets(), name.substr(0, name.find('-')));
    BOOST_TEST_REQUIRE(target != nullptr);
    BOOST_TEST(fault_in(*target, analyzer::read_file(file.path())) == "");
  }
}

BOOST_AUTO_TEST_CASE(and_each_of_those_gets_the_right_answer) {
  const std::string found = "analyzer $SOURCE/tests/fuzz/found/";
  BOOST_TEST(has(err(0, found + "pipeline-end_beyond_64_bits"), "9223372036854775"));
  BOOST_TEST(has(err(1, found + "saved_json-report_without_columns"), "'own' has no columns"));
  BOOST_TEST(quiet(found + "saved_json-report_named_like_the_catalogue -o a.db; sqlite3 a.db "
                           "'SELECT a FROM reports_'") == "b\n");
  BOOST_TEST(
      has(err(1, found + "saved_json-report_named_like_a_path -o d/"), "'../\\x1b[2J' is no name"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace properties_damage_test
