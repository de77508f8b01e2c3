// A plugin's threads, exceptions and progress. tests/cases/engine has the interface's other tests.
#include "support/scratch.hpp"

namespace plugin_interface_test {
namespace {

struct Scripted : Scratch {
  // Writes the action to the file "s", and returns a command that runs the scripted plugin on it.
  std::string command(const std::string& action, const std::string& more = "") const {
    write("s", "script " + action + "\n");
    return "analyzer --plugin=$PLUGINS/scripted/scripted.so s " + more;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host, Scripted)

BOOST_AUTO_TEST_CASE(pieces_merge_in_order_whatever_the_threads) {
  const Ran one = run(command("pieces", "--report=all --format=csv --jobs=1"));
  const Ran many = run(command("pieces", "--report=all --format=csv --jobs=6"));
  BOOST_TEST(one.code == 0);
  BOOST_TEST((one.out == many.out));
  BOOST_TEST(one.err == many.err);
  BOOST_TEST(has(many.out, "before,s\r\npiece0,s\r\npiece1,s\r\npiece2,s\r\n"));
  BOOST_TEST(has(many.out, "piece11,s\r\nafter,s\r\n"));
  BOOST_TEST(has(many.err, "s: odd: piece9\nanalyzer: warning: and 2 more: odd\n"));
}

BOOST_AUTO_TEST_CASE(the_sdk_tells_a_plugins_exception_from_a_bad_input) {
  BOOST_TEST(err(1, command("refuse")) == "analyzer: error: s: refused\n");
  BOOST_TEST(
      has(err(1, command("throw")), "s: the plugin scripted failed (it threw an exception)"));
  BOOST_TEST(has(err(1, command("throw standard")), "failed (it threw an exception: oops)"));
  BOOST_TEST(err(0, "cp $BIGSLICE surprise; analyzer --plugin-dir $PLUGINS/scripted surprise") ==
             "analyzer: note: skipped the plugin scripted, which failed (it threw an exception: "
             "oops) while looking at surprise\n");
}

BOOST_AUTO_TEST_CASE(a_progress_bar_shows_on_a_terminal_for_long_work_and_goes) {
  const std::string shown = on_terminal(command("sleep", "> result"));
  BOOST_TEST(has(shown, "\r\x1b[K[█"));
  BOOST_TEST(shown.ends_with("\r\x1b[K"));
  BOOST_TEST(err(0, command("sleep")) == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace plugin_interface_test
