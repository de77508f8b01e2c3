// Inputs that no plugin can read, and plugins that crash while probing. tests/cases/engine has the
// other tests of detection.
#include "support/scratch.hpp"

namespace engine_detection_test {
namespace {

// Returns a command that prints the plugin and the input of each run.
std::string runs_of(const std::string& arguments) {
  return "analyzer --report=overview --format=csv " + arguments + " | tail -n +2 | cut -d, -f1,21";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host, Scratch)

BOOST_AUTO_TEST_CASE(an_unknown_input_is_described_with_what_to_try) {
  write("other.json", "{\"a\": 1}\n");
  BOOST_TEST(err(1, "analyzer other.json") ==
             "analyzer: error: other.json: no plugin recognises it; it is text that begins with "
             "'{\"a\": 1}\\n'. Tried bigslice, chrome, cromwell, ducc, hccl, nextflow, otel, "
             "parallel, pytorch, slurm, snakemake, spark, toil. --plugin=NAME shows why "
             "that one declines it, "
             "and `analyzer plugins list` what each reads\n");
  BOOST_TEST(has(err(1, "analyzer ."), "it is a folder that holds other.json."));
  BOOST_TEST(has(err(1, "touch e; analyzer e"), "it is an empty file."));
  BOOST_TEST(
      has(err(1, "printf '\\1\\0\\0\\xff' | analyzer -"),
          "<stdin>: no plugin recognises it; it is binary data that begins with 01 00 00 ff ("));
  BOOST_TEST(err(1, "analyzer absent") == "analyzer: error: absent: No such file or directory\n");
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
  BOOST_TEST(has(notes, "warning: skipped ./wide: byte 0: the text must be UTF-8"));
}

BOOST_AUTO_TEST_CASE(what_people_try_gets_its_cause) {
  BOOST_TEST(has(err(1, "analyzer s3://logs/a"), "only local files are read"));
  BOOST_TEST(has(err(1, "analyzer fleet map $TOIL | analyzer"), "`analyzer fleet merge`"));
  BOOST_TEST(has(err(2, "analyzer compare --slots=3 a b"), "--slots does not apply"));
  BOOST_TEST(has(err(2, "analyzer plugins info toil --format=json"), "does not apply"));
  BOOST_TEST(has(quiet("analyzer compare --list-reports"), "setting_changes"));
  BOOST_TEST(has(quiet("analyzer --group-by=host $DUCC"), "work items"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace engine_detection_test
