// Files that change or vanish, a full disk, and signals, all while the program runs.
#include "input/content.hpp"
#include "input/disk_entry.hpp"
#include "support/faulty.hpp"
#include "support/streams.hpp"

namespace engine_mishaps_test {

BOOST_FIXTURE_TEST_SUITE(mishaps, Faulty)

BOOST_AUTO_TEST_CASE(a_file_that_changes_is_read_as_it_was_and_that_is_told) {
  const auto after = [&](const std::string& change, std::size_t step) {
    write("log", std::string(1024, 'a'));
    const auto source = open_content(*analyzer::disk_entry(path("log")), analyzer::Content::text);
    out(change);
    const std::size_t bytes = drain(*source, step).size();
    return std::to_string(bytes) + " " + source->damage();
  };
  for (const std::size_t step : {1, 512, 4096}) {
    BOOST_TEST(after("echo more >> log", step) ==
               "1024 the file grew while it was read; its first 1024 bytes count");
    BOOST_TEST(after("truncate -s 600 log", step) ==
               "600 the file shrank while it was read; its first 600 bytes count");
    BOOST_TEST(after("rm log", step) == "1024 ");
  }
}

BOOST_AUTO_TEST_CASE(a_file_that_vanishes_after_it_was_found_costs_only_its_run) {
  const Ran ran = run("mkdir logs; cp $BIGSLICE logs/a; cp logs/a logs/b; cp good logs/0;" +
                      with("parse tidy") + "-j1 --format=csv --report=overview logs");
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(has(ran.err, "logs/a: No such file or directory"));
  BOOST_TEST(has(ran.out, ",logs/b"));
}

BOOST_AUTO_TEST_CASE(what_may_not_be_read_is_named) {
  // Without these two capabilities, file permissions apply to root too.
  const std::string analyzer =
      "$([ $UID != 0 ] || echo setpriv --bounding-set=-dac_override,-dac_read_search) analyzer ";
  out("mkdir -p logs/shut; cp $BIGSLICE logs/a; cp logs/a logs/b; cp -r $TOIL s;"
      "chmod 0 logs/a logs/shut s/stats/inbox/*");
  BOOST_TEST(has(err(1, analyzer + "logs/a"), "error: logs/a: Permission denied"));
  const std::string notes = err(0, analyzer + "logs");
  BOOST_TEST(has(notes, "skipped logs/a: Permission denied"));
  BOOST_TEST(has(notes, "skipped logs/shut: Permission denied"));
  BOOST_TEST(has(err(0, analyzer + "s"), "Permission denied"));
  BOOST_TEST(
      has(err(1, analyzer + "logs/b -o logs/shut/a.csv"), "logs/shut/a.csv: Permission denied"));
  out("chmod 700 logs/shut");
}

BOOST_AUTO_TEST_CASE(a_full_disk_leaves_all_of_a_folder_as_it_was) {
  write("tables/overview.csv", "old\n");
  BOOST_TEST(has(err(1, "ulimit -f 4; analyzer $DUCC -o tables/"), "File too large"));
  BOOST_TEST(quiet("ls -A tables; cat tables/*") == "overview.csv\nold\n");
  BOOST_TEST(has(err(1, "ulimit -f 4; analyzer --plugin=spark $SPARK --csv --output-directory o"),
                 "File too large"));
  BOOST_TEST(quiet("find o -type f") == "");
}

BOOST_AUTO_TEST_CASE(a_full_temporary_folder_is_named) {
  BOOST_TEST(
      has(err(1, "ulimit -f 4; analyzer <(head -c 9M /dev/zero)"), "TMPDIR chooses the folder"));
  BOOST_TEST(has(err(1, "ulimit -f 4; analyzer $TOIL --format=sqlite >/dev/null"),
                 "cannot build the database in $TMPDIR"));
  BOOST_TEST(has(err(1, "ulimit -f 4; analyzer $TOIL -o a.db"), "cannot write a.db: "));
  BOOST_TEST(quiet("ls -A") == "bad\ngood\n");
}

// The signal goes to the process group, as from a terminal, or to the program alone, as from a
// scheduler.
BOOST_AUTO_TEST_CASE(an_interrupt_is_told_and_leaves_no_file_and_no_worker) {
  for (const std::string kill : {"-INT -- -$!", "-INT $!", "-TERM $!"}) {
    const Ran ran = run("set -m; " + with("parse hang") +
                        "fleet map -o lines bad & until compgen -G '.analyzer-*' >&2 &&"
                        " [ \"$(cat /proc/$!/task/*/children)\" ]; do sleep 0.02; done; sleep 0.2;"
                        "workers=$(cat /proc/$!/task/*/children); kill " +
                        kill +
                        "; set +m; wait $!; echo $?; ls -A;"
                        "for i in {1..500}; do (for w in $workers; do grep -s '^State:.[RSD]' "
                        "/proc/$w/status && exit 1; done; exit 0) >&2 "
                        "&& echo gone && break; sleep 0.01; done");
    BOOST_TEST(ran.out ==
               (kill.starts_with("-INT") ? "130" : "143") + std::string("\nbad\ngood\ngone\n"));
    BOOST_TEST(has(ran.err, "analyzer: error: interrupted\n"));
    BOOST_TEST(lacks(ran.err, "crashed"));
  }
}

BOOST_AUTO_TEST_CASE(no_command_writes_over_an_input) {
  out("cp $BIGSLICE t.json; ln t.json same.json; tar cf t.tar t.json; analyzer fleet map t.json > "
      "l.json");
  for (const std::string command :
       {"t.json -o same.json", "t.tar --format=csv -o t.tar", "compare $BIGSLICE t.json -o t.json",
        "query 'SELECT 1 FROM runs' t.json -o t.json", "fleet . -o t.json",
        "fleet map t.json -o t.json", "fleet merge l.json -o l.json",
        "fleet merge - -o l.json < l.json", "fleet map - -o l.json < l.json",
        "--list-reports t.json -o t.json"}) {
    BOOST_TEST(has(err(2, "analyzer " + command), "will not write"));
  }
  BOOST_TEST(quiet("cmp $BIGSLICE t.json; tar tf t.tar; cut -c-16 l.json") ==
             "t.json\n{\"fleet_version\"\n");
}

BOOST_AUTO_TEST_CASE(nor_over_a_file_that_counts_by_its_name_but_over_its_own_result) {
  out("tar xf $HCCL; for e in csv csv json json; do analyzer profile -o profile/a.$e || exit; "
      "done");
  for (const std::string file : {"profiler_info_0.json", "*/step_trace_time.csv"}) {
    BOOST_TEST(has(err(2, "analyzer profile -o profile/*_41000_*/" + file), "will not write"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace engine_mishaps_test
