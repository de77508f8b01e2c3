// A plugin that crashes, hangs or misbehaves costs only the input that it was working on.
#include "support/faulty.hpp"

namespace plugin_faults_test {
namespace {

struct Deed {
  std::string name;
  std::string limit;
  std::string cause;
};

const Deed deeds[] = {
    {"crash", "", "crashed (Segmentation fault)"},
    {"abort", "", "crashed (Aborted)"},
    {"exit", "", "exited with code"},
    {"throw", "", "threw an exception: oops"},
    {"print", "", "printed to standard output ('chatter')"},
    {"flood", "", "printed to standard output ('chatter')"},
    {"hang", "--plugin-timeout=1500ms ", "timed out after 1.5 s (--plugin-timeout)"},
    {"eat", "--max-memory=150M ", "took more than 150 MiB of memory (--max-memory)"},
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(faults, Faulty, *boost::unit_test::label("long"))

BOOST_AUTO_TEST_CASE(a_fault_in_parsing_fails_that_input_alone) {
  const std::string others = run(with("") + "--format=csv good $BIGSLICE good").out;
  for (const auto& [deed, limit, cause] : deeds) {
    const Ran ran = run(with("parse " + deed) + limit + "-j1 --format=csv good bad $BIGSLICE good");
    BOOST_TEST(ran.code == 1);
    BOOST_TEST(has(ran.err, "analyzer: error: bad: the plugin faulty " + cause));
    BOOST_TEST(ran.out == others);
  }
}

BOOST_AUTO_TEST_CASE(a_fault_in_loading_or_probing_changes_nothing_but_for_one_note) {
  const std::string arguments = "--strict --format=json $BIGSLICE $TOIL $BIGSLICE";
  const std::string clean = quiet("analyzer " + arguments);
  for (const std::string moment : {"load ", "describe ", "probe "}) {
    for (const auto& [deed, limit, cause] : deeds) {
      const Ran ran = run(with(moment + deed) + limit + arguments);
      BOOST_TEST(ran.code == 0);
      BOOST_TEST((ran.out == clean));
      BOOST_TEST(has(ran.err, moment == "probe " ? "note: skipped the plugin faulty, which " + cause
                                                 : "note: skipped the library " BUILD_DIR
                                                   "/tests/plugins/faulty/"));
      BOOST_TEST(ran.err.find("skipped") == ran.err.rfind("skipped"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_named_plugin_that_fails_in_probing_fails_the_input_and_names_the_file) {
  BOOST_TEST(has(err(1, with("probe abort") + "--plugin=faulty ."),
                 "./bad: the plugin faulty crashed (Aborted) while looking at ./bad"));
  BOOST_TEST(has(err(1, with("probe abort") + "--plugin=faulty"), "crashed (Aborted)"));
  BOOST_TEST(has(err(1, with("load abort") + "--plugin=faulty good"),
                 "faulty.so: it crashed (Aborted) while loading"));
}

BOOST_AUTO_TEST_CASE(harm_from_an_earlier_input_does_not_fail_a_later_one) {
  BOOST_TEST(quiet(with("spoils") + "-j1 --report=figures --format=csv good bad") ==
             "a,b,run\n0,,good\n0,,bad\n");
}

BOOST_AUTO_TEST_CASE(nor_does_harm_from_another_plugin) {
  write("slow", "script sleep\n");
  BOOST_TEST(has(out(with("load alarm") + "--plugin-dir $PLUGINS/scripted slow"), "(scripted)"));
}

BOOST_AUTO_TEST_CASE(a_skipped_plugin_shadows_no_other) {
  BOOST_TEST(
      has(err(1, "mkdir a; cp $PLUGINS/faulty/* a;" + with("probe abort") + "--plugin-dir a good"),
          "at good\nanalyzer: note: skipped the plugin faulty"));
}

BOOST_AUTO_TEST_CASE(a_change_of_folder_is_undone) {
  BOOST_TEST(has(quiet(with("load wander") + "good"), "good (faulty)"));
}

BOOST_AUTO_TEST_CASE(a_crash_is_seen_though_the_plugins_child_lives_on) {
  BOOST_TEST(has(err(1, with("parse fork") + "--plugin-timeout=20 bad"), "crashed (Aborted)"));
}

BOOST_AUTO_TEST_CASE(limits_leave_a_sound_plugin_alone) {
  const std::string arguments = "--report=all $TOIL $SPARK";
  const std::string unlimited = out("analyzer " + arguments);
  for (const std::string limits :
       {"--plugin-timeout 2m --max-memory 1.5GiB ", "--plugin-timeout=0 --max-memory=0 "}) {
    BOOST_TEST((out("analyzer " + limits + arguments) == unlimited));
  }
}

BOOST_AUTO_TEST_CASE(what_crosses_the_boundary_is_checked) {
  for (const auto& [defect, rule] : {
           std::pair("null run", "a null handle"),
           std::pair("null entry", "a null handle"),
           std::pair("null text", "a null pointer has a length"),
           std::pair("text length", "an impossible length"),
           std::pair("event count", "an impossible length"),
           std::pair("stride", "the structs of an array differ in size"),
           std::pair("struct size", "a struct is null or its size is not set"),
           std::pair("table id", "an unknown table id"),
           std::pair("group id", "a name that was never interned"),
           std::pair("status", "an unknown constant"),
           std::pair("cell type", "the integer column 'a' got a cell of type real"),
           std::pair("short row", "the cells do not make whole rows"),
       }) {
    BOOST_TEST(has(err(1, with(defect) + "bad"),
                   std::string("bad: the plugin faulty broke a rule of the interface: ") + rule));
  }
  BOOST_TEST(has(err(1, with("mute") + "bad"), "bad: the plugin faulty failed and gave no reason"));
  BOOST_TEST(has(err(1, with("greedy") + "$BIGSLICE"), "2 plugins are equally sure"));
}

BOOST_AUTO_TEST_CASE(no_invalid_utf8_gets_through) {
  for (const std::string format : {"text", "json", "csv", "tsv", "markdown"}) {
    const std::string output =
        out(with("latin1") + "--report=all bad --format=" + format + " 2>&1");
    BOOST_TEST(has(output, "caf\uFFFD"));
    BOOST_TEST(lacks(output, "caf\xe9"));
  }
  BOOST_TEST(has(out(with("latin1 version") + "plugins list"),
                 "'caf\uFFFD' in its descriptor: the text must be UTF-8"));
}

BOOST_AUTO_TEST_CASE(the_list_says_why_a_library_is_not_used) {
  out("mkdir a b open linked; cp $PLUGINS/{helper,needy,newer,plain}/*.so a; cp a/plain.so b;"
      "mv a/libhelper.so a/other.so; echo text > a/junk.so; cp $PLUGINS/twin/twin.so open;"
      "cp open/twin.so b/loose.so; chmod o+w open b/loose.so; cp open/twin.so open/twin.1;"
      "ln -s ../open/twin.1 linked/link.so");
  const std::string analyzer = "ANALYZER_PLUGIN_PATH=a:b:open:linked analyzer ";
  const std::string list = quiet(analyzer + "plugins list --format=tsv | cut -f1,5");
  for (const char* line : {
           "junk\tit is no shared library for this machine: file too short\n",
           "needy\tit lacks a dependency: libhelper.so: cannot open shared object file",
           "newer\tit needs interface version 99, and this analyzer has 1\n",
           "other\tit is no plugin: it lacks the symbol analyzer_plugin_descriptor\n",
           "plain\tok\n",
           "plain\tshadowed by ",
           "loose\tit is world-writable",
           "twin\tits folder is world-writable",
           "link\tits folder is world-writable",
           "toil\tok\n",
       }) {
    BOOST_TEST(has(list, line));
  }
  BOOST_TEST(out(analyzer + "$TOIL") == quiet("analyzer $TOIL"));
}

BOOST_AUTO_TEST_CASE(code_in_a_world_writable_folder_never_runs) {
  out("mkdir -m 1777 open; cp $PLUGINS/faulty/faulty.so open");
  BOOST_TEST(has(err(1, "DEFECT='load abort' analyzer --in-process --plugin=open/faulty.so good"),
                 "its folder is world-writable"));
}

BOOST_AUTO_TEST_CASE(a_broken_library_does_not_hide_a_later_one_of_its_name) {
  BOOST_TEST(has(err(0, "mkdir a; touch a/toil.so; analyzer --plugin-dir a --plugin=toil $TOIL"),
                 "note: skipped the library "));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(default_limits, Faulty, *boost::unit_test::label("slow"))

BOOST_AUTO_TEST_CASE(loading_and_probing_are_bounded_without_a_flag) {
  BOOST_TEST(has(err(0, with("load hang") + "$TOIL"), "timed out after 10 s"));
  BOOST_TEST(has(err(0, with("rereads") + "$BIGSLICE $BIGSLICE"), "timed out after 10 s"));
  BOOST_TEST(
      has(err(0, with("probe eat") + "--plugin-timeout=60 $BIGSLICE"), "took more than 1024 MiB"));
}

BOOST_AUTO_TEST_CASE(a_plugin_that_hangs_in_parsing_is_stopped_without_a_flag) {
  BOOST_TEST(
      has(err(1, with("parse hang") + "good bad"), "bad: the plugin faulty made no progress"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace plugin_faults_test
