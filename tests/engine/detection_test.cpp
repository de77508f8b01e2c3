#include "support/scratch.hpp"

namespace engine_detection_test {
namespace {

// Prints the plugin and the input of each run.
std::string runs_of(const std::string& arguments) {
  return "analyzer --report=overview --format=csv " + arguments + " | tail -n +2 | cut -d, -f1,19";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host, Scratch)

BOOST_AUTO_TEST_CASE(a_folder_gives_its_runs_in_order_and_passes_over_strays) {
  out("mkdir -p logs/b logs/.hidden; cp $BIGSLICE logs/a; cp -r $TOIL logs/b; gzip < logs/a > "
      "logs/c;"
      "tar czf logs/d.tgz -C logs a b; cp logs/a logs/.hidden; cp logs/a logs/b/jobstore/files;"
      "echo 'Batch System: x' > logs/report.txt; touch logs/empty; mkfifo logs/fifo; ln -s . "
      "logs/loop");
  BOOST_TEST(quiet(runs_of("logs")) ==
             "bigslice,logs/a\ntoil,logs/b/jobstore\nbigslice,logs/c\nbigslice,logs/d.tgz/a\n"
             "toil,logs/d.tgz/b/jobstore\n");
  BOOST_TEST(quiet(runs_of("--plugin=toil logs")) ==
             "toil,logs/b/jobstore\ntoil,logs/d.tgz/b/jobstore\n");
}

BOOST_AUTO_TEST_CASE(an_unknown_input_is_described_with_what_to_try) {
  write("other.json", "{\"a\": 1}\n");
  BOOST_TEST(
      err(1, "analyzer other.json") ==
      "analyzer: error: other.json: no plugin recognises it; it is text that begins with "
      "'{\"a\": 1}\\n'. Tried bigslice, chrome, ducc, hccl, spark, toil. --plugin=NAME shows why "
      "that one declines it, "
      "and `analyzer plugins list` what each reads\n");
  BOOST_TEST(has(err(1, "analyzer ."), "it is a folder that holds other.json."));
  BOOST_TEST(has(err(1, "touch e; analyzer e"), "it is an empty file."));
  BOOST_TEST(
      has(err(1, "printf '\\1\\0\\0\\xff' | analyzer -"),
          "<stdin>: no plugin recognises it; it is binary data that begins with 01 00 00 ff."));
  BOOST_TEST(err(1, "analyzer absent") == "analyzer: error: absent: No such file or directory\n");
}

BOOST_AUTO_TEST_CASE(a_tie_names_both_plugins) {
  write("p", "plain\n1\n");
  const std::string both = "analyzer --plugin-dir $PLUGINS/plain --plugin-dir $PLUGINS/twin p";
  BOOST_TEST(has(err(1, both),
                 "p: 2 plugins are equally sure of it; it is text that begins with "
                 "'plain\\n1\\n'; choose with --plugin=plain or --plugin=twin"));
  BOOST_TEST(has(quiet(both + " --plugin=twin"), "p (twin)"));
}

BOOST_AUTO_TEST_CASE(a_wrong_plugin_names_the_one_that_fits) {
  BOOST_TEST(has(err(1, "analyzer --plugin=toil $BIGSLICE"), "It fits --plugin=bigslice"));
  BOOST_TEST(has(err(1, "analyzer --plugin=bigslice file:$TOIL"), "It fits --plugin=toil"));
  BOOST_TEST(has(err(1, "analyzer --plugin=bigslice $TOIL"), "It fits --plugin=toil"));
  BOOST_TEST(has(err(1, "analyzer --plugin=toil < $BIGSLICE"), "It fits --plugin=bigslice"));
}

BOOST_AUTO_TEST_CASE(a_bad_input_does_not_stop_the_others) {
  const Ran ran = run("analyzer --format=json absent $BIGSLICE");
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(has(ran.out, R"("plugin": "bigslice")"));
  BOOST_TEST(
      has(ran.out, R"({"input": "absent", "message": "absent: No such file or directory"})"));
}

BOOST_AUTO_TEST_CASE(pipes_are_inputs_like_any_other) {
  BOOST_TEST(quiet("tar czf - -C $TOIL . | " + runs_of("- <(zstd < $BIGSLICE)") +
                   " | cut -c1-10") == "toil,<stdi\nbigslice,/\n");
  BOOST_TEST(has(err(2, "analyzer - -"), "<stdin> is named twice"));
}

BOOST_AUTO_TEST_CASE(without_an_input_it_takes_stdin_then_here_then_the_one_child) {
  BOOST_TEST(has(err(2, "analyzer --plugin=toil"), "Usage: analyzer --plugin=toil"));
  out("cp -r $TOIL store; analyzer --plugin=toil --raw store > ../raw.json");
  BOOST_TEST(quiet("cat ../raw.json | " + runs_of("--plugin=toil")) == "toil,<stdin>\n");
  BOOST_TEST(quiet("cd store; " + runs_of("--plugin=toil")) == "toil,.\n");
  BOOST_TEST(quiet(runs_of("--plugin=toil")) == "toil,store\n");
  BOOST_TEST(has(err(2, "cp -r store second; analyzer --plugin=toil"),
                 "several inputs for toil: second, store"));
  BOOST_TEST(has(err(2, "analyzer"), "no INPUT"));
}

BOOST_AUTO_TEST_CASE(the_search_path_has_its_order_and_never_the_current_folder) {
  const std::string library = " | grep Library | sed \"s|$PWD||\"";
  out("mkdir -p flag env ../data/analyzer/plugins; cp $PLUGINS/plain/plain.so .");
  BOOST_TEST(
      has(err(2, "ANALYZER_PLUGIN_PATH=:: analyzer plugins info plain"), "unknown plugin 'plain'"));
  out("for to in flag env ../data/analyzer/plugins; do cp plain.so $to; done");
  BOOST_TEST(
      has(quiet("analyzer plugins info plain" + library), "/data/analyzer/plugins/plain.so"));
  BOOST_TEST(
      has(quiet("ANALYZER_PLUGIN_PATH=absent:env analyzer plugins info plain" + library), "/env/"));
  BOOST_TEST(
      has(quiet("ANALYZER_PLUGIN_PATH=env analyzer --plugin-dir flag plugins info plain" + library),
          "/flag/"));
  BOOST_TEST(has(quiet("analyzer --plugin-dir flag plugins list"), "shadowed by "));
}

BOOST_AUTO_TEST_CASE(a_library_that_does_not_load_is_skipped_unless_it_is_named) {
  out("mkdir lib; echo text > lib/junk.so; head -c 3000 $PLUGINS/plain/plain.so > lib/cut.so;"
      "cp $PLUGINS/newer/*.so $PLUGINS/clashing/*.so lib");
  const std::string notes = err(0, "analyzer --plugin-dir lib --strict $TOIL");
  BOOST_TEST(has(notes, "lib/junk.so: "));
  BOOST_TEST(has(notes, "lib/cut.so: "));
  BOOST_TEST(has(notes, "newer.so: it needs interface version 99, and this analyzer has 1"));
  BOOST_TEST(has(notes, "clashing.so: the option name 'format' is taken"));
  BOOST_TEST(err(0, "analyzer --plugin-dir lib --plugin=toil $TOIL") == "");
  BOOST_TEST(has(err(1, "analyzer --plugin-dir lib --plugin=newer $TOIL"), "cannot load"));
  BOOST_TEST(has(out("analyzer --plugin-dir lib plugins list"), "needs interface version 99"));
}

BOOST_AUTO_TEST_CASE(a_plugin_that_crashes_while_probing_is_skipped) {
  const Ran ran = run("cp $BIGSLICE poison; " + runs_of("--plugin-dir $PLUGINS/scripted poison"));
  BOOST_TEST(ran.code == 0);
  BOOST_TEST(ran.out == "bigslice,poison\r\n");
  BOOST_TEST(
      has(ran.err, "skipped the plugin scripted, which crashed (Aborted) while looking at poison"));
}

BOOST_AUTO_TEST_CASE(a_file_in_a_folder_that_cannot_be_read_gets_a_warning) {
  const std::string notes = err(0,
                                "cp $BIGSLICE good; iconv -t UTF-16 good > wide; bzip2 < good > "
                                "whole; head -c 200 whole > cut; analyzer .");
  BOOST_TEST(has(notes, "warning: skipped ./cut: the bzip2 stream is truncated"));
  BOOST_TEST(has(notes, "warning: skipped ./wide: the text is UTF-16"));
}

BOOST_AUTO_TEST_CASE(the_one_child_may_be_an_archive) {
  BOOST_TEST(quiet("tar czf a.tgz -C $TOIL/.. jobstore; " + runs_of("--plugin=toil")) ==
             "toil,a.tgz/jobstore\n");
}

BOOST_AUTO_TEST_CASE(what_people_try_gets_its_cause) {
  BOOST_TEST(has(err(1, "analyzer s3://logs/a"), "only local files are read"));
  BOOST_TEST(has(err(1, "analyzer fleet map $TOIL | analyzer"), "`analyzer fleet merge`"));
  BOOST_TEST(has(err(1, "printf 'a\\rb\\r' | analyzer"), "a carriage return alone"));
  BOOST_TEST(
      has(err(0, "sed 's/reader/l\\xe9ser/g' $BIGSLICE | analyzer"), "not UTF-8, as in 'inv"));
  BOOST_TEST(has(err(2, "analyzer compare --slots=3 a b"), "--slots does not apply"));
  BOOST_TEST(has(err(2, "analyzer plugins info toil --format=json"), "do not apply"));
  BOOST_TEST(has(quiet("analyzer compare --list-reports"), "setting_changes"));
  BOOST_TEST(has(quiet("analyzer --group-by=host $DUCC"), "tasks"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace engine_detection_test
