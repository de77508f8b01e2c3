// `plugins new`, the man page and the shells' completion.
#include "support/scratch.hpp"

namespace cli_plugin_tools_test {
namespace {

struct Shells : Scratch {
  // Returns bash's completions for these words, which must be split as bash would split them.
  std::string bash(const std::string& words) const {
    return quiet("source \"$SOURCE/core/cli/shell/analyzer.bash\"; COMP_WORDS=(analyzer " + words +
                 "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _analyzer; echo -n ${COMPREPLY[@]}");
  }

  // Types these keys into a real zsh, and returns the resulting command line.
  std::string zsh(const std::string& keys) const {
    write(".zshrc", R"(fpath=("$SOURCE/core/cli/shell" $fpath); autoload compinit; compinit -uD
      accept-line() { print -rn -- $BUFFER > typed; BUFFER='print fini""shed'; zle .accept-line }
      zle -N accept-line; PS1=ready)");
    write("type.zsh", R"(zmodload zsh/zpty; export ZDOTDIR=$PWD; zpty shell zsh -di
      zpty -r shell text '*ready*'; zpty -w shell "$1"; zpty -r shell text '*finished*')");
    out("timeout 60 zsh -f type.zsh '" + keys + "'");
    return read("typed");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(cli, Shells)

BOOST_AUTO_TEST_CASE(a_new_plugin_is_short_has_its_name_and_replaces_nothing) {
  BOOST_TEST(has(quiet("analyzer plugins new my-jobs"), "cmake -S my-jobs -B my-jobs/build"));
  BOOST_TEST(quiet("cd my-jobs; LC_ALL=C ls | xargs") ==
             "CMakeLists.txt README.md plugin.cpp sample test\n");
  BOOST_TEST(std::ranges::count(read("my-jobs/plugin.cpp"), '\n') < 80);
  BOOST_TEST(has(read("my-jobs/plugin.cpp"), R"(.name = "my-jobs")"));
  BOOST_TEST(run("grep -r myformat my-jobs").out == "");
  BOOST_TEST(has(err(1, "analyzer plugins new my-jobs"), "my-jobs exists already"));
  BOOST_TEST(has(err(2, "analyzer plugins new ../up"), "is not made of letters"));
}

BOOST_AUTO_TEST_CASE(the_man_page_has_every_option) {
  const std::string options = " | grep -oE -- '^ *--[a-z-]+' | tr -d ' ' | sort -u";
  const std::string helped = quiet("analyzer help options" + options);
  BOOST_TEST(has(helped, "--max-memory\n"));
  BOOST_TEST(quiet("groff -man -ww -Tascii -P-cbou '" BUILD_DIR "/core/analyzer.1'" + options) ==
             helped);
}

BOOST_AUTO_TEST_CASE(bash_completes_plugins_their_options_and_their_reports) {
  BOOST_TEST(bash("--plugin = t") == "toil");
  BOOST_TEST(bash("--plugin=t") == "--plugin=toil");
  BOOST_TEST(bash("--plugin-dir $PLUGINS/plain --plugin pl") == "plain");
  BOOST_TEST(bash("--format =") == "text classic json csv tsv markdown html trace sqlite python");
  BOOST_TEST(bash("--pre") == "");
  BOOST_TEST(bash("--plugin = toil --pre") == "--pretty");
  BOOST_TEST(bash("--plugin toil --sort des") == "descending");
  BOOST_TEST(bash("--plugin = toil --report = groups,job_") == "groups,job_types");
  BOOST_TEST(bash("--report invoc") == "invocations");
  BOOST_TEST(bash("plugins ''") == "list info new check");
  BOOST_TEST(bash("plugins check h") == "hccl");
  BOOST_TEST(bash("help sk") == "skew");
  write("plan.json", "");
  BOOST_TEST(bash("pl") == "plugins plan.json");
}

BOOST_AUTO_TEST_CASE(zsh_completes_them_too) {
  write("plan.json", "");
  BOOST_TEST(zsh("analyzer --plugin=to\t--pre\t--rep\tgroups,job_\tpla\t") ==
             "analyzer --plugin=toil --pretty --report=groups,job_types plan.json ");
  BOOST_TEST(zsh("analyzer plugins ch\thc\t") == "analyzer plugins check hccl ");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cli_plugin_tools_test
