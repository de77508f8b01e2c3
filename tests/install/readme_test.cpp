// Runs the README's commands word for word. `./dev test` is left to `.ci/run`.
#include "base/strings.hpp"
#include "support/pages.hpp"
#include "support/scratch.hpp"

namespace install_readme_test {
namespace {

std::string readme_block_with(const std::string& text) {
  for (const Block& block : blocks_of(file_bytes(SOURCE_DIR "/README.md"))) {
    if (block.language == "sh" && block.text.find(text) != std::string::npos) return block.text;
  }
  throw std::runtime_error("the README has no " + text);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(readme, Scratch)

BOOST_AUTO_TEST_CASE(each_example_works_on_the_samples) {
  // Maps each input that a README command may name to a command that creates it.
  const std::map<std::string, std::string> inputs{
      {"LOG", "cp $SPARK LOG"},
      {"NEW", "cp $SPARK BASE; cp $SPARK NEW"},
      {"eventLogs-app.zip", "zip -qj eventLogs-app.zip $SPARK"},
      {"eventlog_v2_app-0007", "install -D $SPARK eventlog_v2_app-0007/events_1_app-0007.zstd"},
      {"jobstore", "cp -r $TOIL ."},
      {"jobstore.tar.zst", "tar caf jobstore.tar.zst -C $TOIL/.. jobstore"},
      {"--plugin=toil", "cp -r $TOIL ."},
      {"trace.json.gz", "gzip < $BIGSLICE > trace.json.gz"},
      {"4021", "cp -r $DUCC/logs/4021 ."},
      {"profile/", "tar xf $HCCL"},
      {"runs/", "mkdir runs; cp -r $TOIL $SPARK $BIGSLICE $DUCC $HCCL runs"}};
  const std::string commands =
      readme_block_with("analyzer jobstore ") + readme_block_with("analyzer compare");
  BOOST_TEST(analyzer::split(commands, '\n').size() > 15U);
  for (const std::string& line : analyzer::split(commands, '\n')) {
    BOOST_TEST_INFO_SCOPE(line);
    out("rm -rf ./*");
    for (const std::string& word : analyzer::split(line.substr(0, line.find('#')), ' ')) {
      if (inputs.contains(word)) out(inputs.at(word));
    }
    const std::string written =
        out("touch ../before; " + line + "\nfind . -type f -cnewer ../before -size +0");
    BOOST_TEST(!written.empty());
    BOOST_TEST(lacks(read("../err"), "warning"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(readme_builds, Scratch, *boost::unit_test::label("slow"))

BOOST_AUTO_TEST_CASE(the_first_command_shows_the_screen_below_it) {
  const std::string command = analyzer::split(readme_block_with("./dev run"), '\n').front();
  const std::string screen = out("cd \"$SOURCE\"; " + command);
  BOOST_TEST(has(screen, "Findings"));
  BOOST_TEST(has(file_bytes(SOURCE_DIR "/README.md"), screen));
}

BOOST_AUTO_TEST_CASE(a_plugin_of_ones_own_builds_with_only_the_program_on_the_path) {
  const std::string said = out("set -e\n" + readme_block_with("plugins new"));
  BOOST_TEST(has(said, "6 tasks on 2 resources"));
  BOOST_TEST(has(said, "10 passed, 0 failed"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace install_readme_test
