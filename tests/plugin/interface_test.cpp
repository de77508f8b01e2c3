#include "support/scratch.hpp"

namespace plugin_interface_test {
namespace {

struct Scripted : Scratch {
  // A command that runs the scripted plugin on a file "s" with this action.
  std::string command(const std::string& action, const std::string& more = "") const {
    write("s", "script " + action + "\n");
    return "analyzer --plugin=$PLUGINS/scripted/scripted.so s " + more;
  }

  static constexpr const char* notes = "--report=notes --format=tsv";
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host, Scripted)

BOOST_AUTO_TEST_CASE(a_c_plugin_with_structs_of_other_sizes_gets_the_common_reports) {
  write("p", "plain\n30\n10\n20\n");
  const std::string analyzer = "analyzer --plugin-dir $PLUGINS/plain --format=csv p ";
  BOOST_TEST(has(quiet(analyzer), "\nall,all,all,3,0,,,60,60,10,10,20,30,30,30,30,20,8,p\n"));
  BOOST_TEST(quiet(analyzer + "--report=lines") == "lines,file,run\n3,p,p\n");
}

BOOST_AUTO_TEST_CASE(a_plugins_report_and_option_win_over_the_hosts_later_ones) {
  write("p", "earlier\n30\n");
  const std::string analyzer = "analyzer --plugin=$PLUGINS/earlier/earlier.so p ";
  BOOST_TEST(quiet(analyzer + "--where --report=parts --format=csv") == "lines,file,run\n1,p,p\n");
  BOOST_TEST(has(quiet(analyzer), "1 task took 30 ns"));
}

BOOST_AUTO_TEST_CASE(a_plugin_exports_one_symbol_and_the_host_names_no_format) {
  BOOST_TEST(out("nm -D --defined-only $PLUGINS/scripted/scripted.so | cut -d' ' -f3") ==
             "analyzer_plugin_descriptor\n");
  BOOST_TEST(run("cd \"$SOURCE\"; grep -rilE 'toil|bigslice|spark|ducc|hccl' core").out == "");
}

BOOST_AUTO_TEST_CASE(all_of_the_model_crosses_the_boundary) {
  const std::string tables =
      quiet(command("model", "--report=overview,breakdown,resources,events,metrics --format=csv"));
  BOOST_TEST(
      has(tables, "\nscripted,named,true,failed,why,0,100,2,0,1,1,host,2,100,100,,1.0,200,s\n"));
  BOOST_TEST(has(tables, "\nannotator,parser,parser,,3,,30,1.0,,s\n"));
  BOOST_TEST(has(tables, "\nnode,host,,2,2,0,10,50,100,50,0.25,50,50,The node,0,100,,,s\n"));
  BOOST_TEST(has(tables, "\ntask,first,,node,10,50,killed,twin won,s1,false,,s\n"));
  BOOST_TEST(has(tables, "\nbytes_read,resource,host,bytes,1,5,"));
  BOOST_TEST(has(tables, "\nbytes_read,run,,bytes,1,7,"));
  BOOST_TEST(has(quiet(command("model", "--format=json")), R"("user": "etl")"));
}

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

BOOST_AUTO_TEST_CASE(the_first_failing_piece_gives_the_error) {
  BOOST_TEST(err(1, command("failing pieces", "--jobs=6")) ==
             "analyzer: error: s: line 7: piece2 failed\n");
}

BOOST_AUTO_TEST_CASE(a_plain_file_can_be_read_in_ranges) {
  BOOST_TEST(has(quiet(command("ranges", notes)), "14 ges\\n\t"));
  BOOST_TEST(
      has(quiet("gzip s; analyzer --plugin-dir $PLUGINS/scripted s.gz " + std::string(notes)),
          "sequential"));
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

BOOST_AUTO_TEST_CASE(one_worker_is_reused_and_in_process_has_none) {
  const std::string pids =
      "{ echo $BASHPID; exec " + command("pid", std::string("s s --jobs=1 ") + notes);
  const std::string distinct = "; } | cut -f1 | grep -v note | sort -u | wc -l";
  BOOST_TEST(quiet(pids + distinct) == "2\n");
  BOOST_TEST(quiet(pids + " --in-process" + distinct) == "1\n");
}

BOOST_AUTO_TEST_CASE(the_host_checks_the_times_of_any_plugin) {
  BOOST_TEST(has(err(0, command("bad duration")),
                 "impossible times are left out: 1 task with an end before its start"));
}

BOOST_AUTO_TEST_CASE(what_breaks_the_rules_is_refused) {
  for (const auto& [action, message] :
       {std::pair("bad name", "a name that was never interned"),
        std::pair("bad metric", "a metric that was never declared"),
        std::pair("bad cell", "the text column 'note' got a cell of type integer")}) {
    BOOST_TEST(
        has(err(1, command(action)),
            std::string("s: the plugin scripted broke a rule of the interface: ") + message));
  }
}

BOOST_AUTO_TEST_CASE(a_report_that_was_not_built_is_no_empty_one) {
  BOOST_TEST(has(err(1, command("model", notes)), "s: no report 'notes'"));
  BOOST_TEST(has(err(0, command("model", "--report=all")), "note: s: no report 'notes'"));
}

BOOST_AUTO_TEST_CASE(classic_files_stay_in_the_folder_that_the_user_named) {
  BOOST_TEST(quiet(command("files", "--into out; cat out/sub/file.txt")) == "text");
  BOOST_TEST(has(err(1, command("escape", "--into out")), "would lie outside --into"));
  BOOST_TEST(quiet("ls") == "out\ns\n");
}

BOOST_AUTO_TEST_CASE(locate_merges_and_adds_units) {
  write("t", "script list\n");
  BOOST_TEST(quiet(command("list", std::string("t --combined ") + notes)) ==
             "note\trun\ns\ts\nt\ts\n");
  BOOST_TEST(
      quiet("analyzer --plugin=$PLUGINS/scripted/scripted.so -job t -report notes -format tsv") ==
      "note\trun\nt\tt\n");
}

BOOST_AUTO_TEST_CASE(one_unit_may_hold_several_runs) {
  BOOST_TEST(quiet(command("two runs", "--report=overview --format=csv | cut -d, -f2,19")) ==
             "name,run\ns,s\nsecond,s#2\n");
}

BOOST_AUTO_TEST_CASE(a_large_table_spools_without_leaving_a_file) {
  const std::string large = command("many rows", notes);
  BOOST_TEST(quiet("mkdir tmp; TMPDIR=tmp " + large + " | tail -n 1; ls -A tmp") ==
             std::string(50, 'x') + "99999\ts\n");
  BOOST_TEST(has(err(1, "TMPDIR=absent " + large), "a temporary file in absent"));
}

BOOST_AUTO_TEST_CASE(a_progress_bar_shows_on_a_terminal_for_long_work_and_goes) {
  const std::string shown = on_terminal(command("sleep", "> result"));
  BOOST_TEST(has(shown, "\r\x1b[K[█"));
  BOOST_TEST(shown.ends_with("\r\x1b[K"));
  BOOST_TEST(err(0, command("sleep")) == "");
}

BOOST_AUTO_TEST_CASE(a_merged_unit_can_reject_one_input_and_name_another) {
  write("t", "script list\n");
  write("stray", "other");
  const Ran ran =
      run(command("own input", "stray t --combined --report=overview,notes --format=csv"));
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(has(ran.err, "error: stray: no notes\n"));
  BOOST_TEST(has(ran.out, "\nscripted,t,true,"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace plugin_interface_test
