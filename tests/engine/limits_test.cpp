// Inputs that would exhaust memory, the stack or the disk are stopped by the --max-* limits.
#include "support/scratch.hpp"

namespace engine_limits_test {
namespace {

struct Bombs : Scratch {
  // Runs the command with little address space, and returns its standard error. AddressSanitizer
  // needs terabytes of address space, so it runs without the limit.
  std::string confined(const std::string& command) const {
#ifdef __SANITIZE_ADDRESS__
    const Ran ran = run(command);
#else
    const Ran ran = run("ulimit -v 500000; " + command);
#endif
    BOOST_TEST((ran.code == 0 || ran.code == 1), command << " exited with " << ran.code);
    return ran.err;
  }

  // Checks that the input is refused when the flag is `low`, and read when it is `high`.
  void check_flag(const std::string& flag, const std::string& low, const std::string& high,
                  const std::string& input) const {
    BOOST_TEST(
        has(confined("analyzer " + flag + "=" + low + " " + input), flag + " raises the limit"));
    BOOST_TEST(has(quiet("analyzer " + flag + "=" + high + " " + input), "Where the time went"));
  }

  // Returns a command that prints this many megabytes of one letter, compressed with zstd.
  static std::string letters(int megabytes, const std::string& letter) {
    return "head -c 1M /dev/zero | tr '\\0' '" + letter +
           "' | zstd > ../one; cat $(printf '../one %.0s' {1.." + std::to_string(megabytes) +
           "}); ";
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(limits, Bombs, *boost::unit_test::label("long"))

BOOST_AUTO_TEST_CASE(nesting) {
  const std::string deep = std::string(9000, '[') + std::string(9000, ']');
  write("trace",
        R"([{"ph":"X","name":"a","ts":0,"dur":1},{"ph":"X","ts":0,"dur":1,"x":[)" + deep + "]}]");
  write("open", R"([{"ph":"X","name":"a","ts":0,"dur":1},{"x":)" + std::string(2'000'000, '['));
  BOOST_TEST(has(confined("analyzer open"), "nests more than 4096 deep; --max-nesting raises"));
  for (const std::string plugin : {"bigslice", "ducc", "hccl", "toil"}) {
    write("list", R"({"a":)" + std::string(2'000'000, '['));
    BOOST_TEST(has(confined("analyzer list --plugin=" + plugin), "--max-nesting raises"));
  }
  check_flag("--max-nesting", "5", "10000", "$SPARK");
  check_flag("--max-nesting", "5", "50", "$DUCC");
  out("mkdir -p a/b/c; cp $BIGSLICE a/b/c; tar cf a.tar a");
  check_flag("--max-nesting", "2", "9", "a");
  check_flag("--max-nesting", "2", "9", "a.tar");
  BOOST_TEST(has(err(2, "analyzer --max-nesting=10001 a"), "no whole number from 1 to 10000"));
}

BOOST_AUTO_TEST_CASE(the_deepest_plan_that_a_flag_allows_fits_the_stack) {
  std::string plan =
      R"({"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart",)"
      R"("executionId":9,"time":1798192761226,"sparkPlanInfo":)";
  for (int i = 0; i < 4990; ++i) plan += R"({"nodeName":"Project","metrics":[],"children":[)";
  for (int i = 0; i < 4990; ++i) plan += "]}";
  write("plan", plan + "}\n");
  out("zstd -dc $SPARK | sed '8r plan' > log");
  BOOST_TEST(has(confined("analyzer log"), "--max-nesting raises"));
  BOOST_TEST(
      std::stoi(quiet("analyzer --max-nesting=10000 --report=operators --format=csv log | wc -l")) >
      4990);
}

BOOST_AUTO_TEST_CASE(a_line_or_a_string_that_never_ends) {
  out("(zstd -dc $SPARK | head -n 30 | zstd; " + letters(600, "a") +
      ") > log;"
      R"((printf '[{"ph":"X","name":"a","ts":0,"dur":1},{"name":"' | zstd; )" +
      letters(600, "a") + ") > trace");
  BOOST_TEST(has(confined("analyzer log"), "log: byte "));
  BOOST_TEST(
      has(confined("analyzer log"), "the line takes more than 256 MiB; --max-record raises"));
  BOOST_TEST(has(confined("analyzer trace"), "value takes more than 256 MiB; --max-record raises"));
}

BOOST_AUTO_TEST_CASE(each_reader_of_lines_keeps_the_limit) {
  out("head -c 3M /dev/zero | tr '\\0' ' ' > blank; cp -r $DUCC job; tar xf $HCCL;"
      "zstd -dc $SPARK | cat - blank > log; analyzer fleet map $TOIL | cat - blank > lines;"
      "cat blank | tee -a job/logs/*/work-item-state.json profile/*_41000_*/*/*.csv");
  for (const std::string input : {"log", "job", "profile"})
    check_flag("--max-record", "2M", "4M", input);
  BOOST_TEST(has(confined("analyzer fleet merge --max-record=2M lines"), "--max-record raises"));
  BOOST_TEST(has(quiet("analyzer fleet merge lines"), "1 run"));
}

BOOST_AUTO_TEST_CASE(layers) {
  out("cp $BIGSLICE z; cp z t; for i in {1..9}; do gzip z; mv z.gz z; tar cf u t; mv u t; done");
  for (const std::string input : {"z", "t"}) {
    BOOST_TEST(has(confined("analyzer " + input), "packed more than 8 times over; --max-layers"));
    check_flag("--max-layers", "8", "9", input);
  }
}

BOOST_AUTO_TEST_CASE(members) {
  out("mkdir d; cp $BIGSLICE d; touch d/{1..20}; tar cf a.tar d; cp a.tar b.tar; zip -q both.zip "
      "?.tar");
  check_flag("--max-members", "20", "30", "a.tar");
  check_flag("--max-members", "30", "60", "both.zip");
  // This archive's members lie 1,000 folders deep, and each folder has a long name.
  out("tar cf long.tar --transform \"s,^,$(printf '%0100d/' {1..1000}),\" d/{1..20}");
  BOOST_TEST(has(confined("analyzer --max-members=100000 long.tar"), "--max-members raises"));
}

BOOST_AUTO_TEST_CASE(unpacking) {
  out("(zstd -c $BIGSLICE; " + letters(1100, " ") + ") > bomb");
  BOOST_TEST(
      has(confined("analyzer bomb"), "bomb: it unpacks to more than 1.00 GiB; --max-unpacked"));
  out("head -c 3M /dev/zero | tr '\\0' ' ' | cat $BIGSLICE - > t; gzip -k t; zip -q t.zip t; tar "
      "czf t.tgz t");
  for (const std::string input : {"t.gz", "t.zip", "t.tgz"})
    check_flag("--max-unpacked", "2M", "0", input);
}

BOOST_AUTO_TEST_CASE(spools_are_bounded_and_have_no_name) {
  BOOST_TEST(has(confined("TMPDIR=. analyzer --max-spool=9M <(yes)"),
                 "more than 9.00 MiB; --max-spool raises"));
  BOOST_TEST(quiet("ls -A") == "");
  out("head -c 3M /dev/zero | tr '\\0' ' ' | cat $BIGSLICE - > t; tar czf t.tgz t");
  check_flag("--max-spool", "1M", "4M", "t.tgz");
}

#ifndef __SANITIZE_ADDRESS__
BOOST_AUTO_TEST_CASE(a_lack_of_memory_is_no_damage_and_no_fault) {
  out("zstd --long=31 < $BIGSLICE | cat > wide; (zstd -dc $SPARK | zstd; " + letters(1000, "a") +
      ") > log");
  BOOST_TEST(has(confined("analyzer wide"), "error: wide: out of memory"));
  BOOST_TEST(has(confined("analyzer --max-record=0 log"), "error: log: out of memory"));
}

BOOST_AUTO_TEST_CASE(threads_that_cannot_start_are_done_without) {
  BOOST_TEST(quiet("ulimit -s 400000 -v 500000; analyzer -j16 $HCCL $SPARK") ==
             quiet("analyzer $HCCL $SPARK"));
}
#endif

BOOST_AUTO_TEST_CASE(links_and_fifos_in_a_folder_do_not_hang) {
  const std::string tangle =
      "tangle() { mkdir -p $1/{a..n}; mkfifo $1/pipe $1/stats1; ln -s self $1/self;"
      " for from in $1/{a..n}; do for to in {a..n}; do ln -s ../$to $from/$to; done; done; };"
      "mkdir all; cp -r $TOIL $DUCC $SPARK all; tar xf $HCCL -C all;"
      "tangle all; tangle all/profile; tangle all/sample/logs/4021; tangle "
      "all/jobstore/stats/inbox";
  out(tangle);
  const std::string tasks =
      " --format=csv --report=overview 2>/dev/null | cut -d, -f1 | sort | xargs";
  BOOST_TEST(out("timeout 60 analyzer all" + tasks) == "ducc hccl plugin spark toil\n");
  BOOST_TEST(has(out("timeout 60 analyzer fleet all; true"), "4 runs"));
}

BOOST_AUTO_TEST_CASE(a_run_counts_once_behind_any_links) {
  out("mkdir top a b c; cp -r $TOIL top; ln -s jobstore top/a_latest; cp $BIGSLICE c;"
      "ln -s ../a top/a; ln -s ../b a/b; ln -s ../c b/c; ln -s ../c b/again");
  BOOST_TEST(cells("top", "overview", "name") == "trace.json;jobstore;");
  BOOST_TEST(has(out("analyzer fleet top"), "2 runs"));
}

BOOST_AUTO_TEST_CASE(the_members_of_an_archive_share_its_room) {
  out("(zstd -c $BIGSLICE; " + letters(200, " ") +
      ") > 1; for i in {2..8}; do cp 1 $i; done; tar czf a.tgz ?");
  BOOST_TEST(has(confined("analyzer a.tgz"), "a.tgz/8: it unpacks to more than 128 MiB"));
}

BOOST_AUTO_TEST_CASE(the_size_that_a_cut_member_should_have_is_no_bomb) {
  out("cp $BIGSLICE a; truncate -s 3G b; tar c a b | head -c 50000 > cut.tar; true");
  BOOST_TEST(has(out("analyzer cut.tar"), "cut.tar/a (bigslice)"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace engine_limits_test
