#include "support/scratch.hpp"

BOOST_FIXTURE_TEST_SUITE(compatibility, Scratch)

BOOST_AUTO_TEST_CASE(version_1_is_frozen) {
  BOOST_TEST(quiet("cd \"$SOURCE/tests/compatibility/v1\"; find . -type f | LC_ALL=C sort | xargs "
                   "cat | cksum") == "4194401435 904896\n");
}

// Rows are compared by their start, since a later host may add columns.
BOOST_AUTO_TEST_CASE(its_plugin_works_as_built_then_as_built_now_and_with_longer_structs) {
  out("mkdir d e; printf abcdef > d/v1.txt; touch -d @5 d/v1.txt");
  for (const std::string built : {"v1_frozen", "v1_current", "v1_grown"}) {
    BOOST_TEST_INFO_SCOPE(built);
    const std::string analyzer = "analyzer --plugin-dir $PLUGINS/" + built + " ";
    const std::string named = analyzer + "--plugin=v1 ";
    const std::string all =
        out(analyzer + "-j3 --max-nesting=77 --max-record=5M --report=all --format=csv v1:d 2>&1");
    for (
        const char* row : {
            "\nv1,named,false,failed,why,1,90,5,2,2,1,link,2,92,152,,,",
            "\nreduce,r,Sum,3,1,,,60,120,10,,20,,,,30,20,",
            "\nn1,link,rack,2,2,1,11,39,32,20,0.25,12,20,Node,",
            "\ntask,first,map,n1,11,12,killed,late,s,true,blue,77,",
            "\npeak_memory,group,stage,bytes,1,,",
            "\npeak_memory,resource,link,bytes,1,,",
            "\npeak_memory,run,,bytes,1,,",
            "\nfalse,7,1 v1.txt 6 5 abc def,d/v1.txt\ntrue,0.5,,d/v1.txt\ntrue,1.5,,",
            "warning: d/v1.txt: line 2, byte 3: odd: very\n",
            "\nits_own,warning,map,",
            R"(,Seen.,Mend it.,"{""threads"": 3, ""details"": 1, ""nesting"": 77, ""record_bytes"": 5242880}",)",
            ",failures 2 none user 1,",
            ",scan,scan,,,,,,,,map,",
            "no report 'never': not here\n",
        }) {
      BOOST_TEST(has(all, row));
    }
    const std::string json = out(named + "-m work --report=own --format=json d");
    for (const char* part : {R"("clock": "epoch")", R"("user": "etl")", R"("mode": "work")",
                             R"("type": "real", "unit": "ratio")"}) {
      BOOST_TEST(has(json, part));
    }
    BOOST_TEST(out(named + "--report=own --into out d; cat out/a") == "classic\nfile\n");
    BOOST_TEST(has(err(2, named + "--mode=fail d"), "odd: absent: No such file or directory"));
    BOOST_TEST(has(err(1, named + "d e"), "error: e: rejected: e\n"));
    BOOST_TEST(has(err(1, named + "fleet d"), "d: rejected"));
    const std::string info = quiet(analyzer + "plugins info v1");
    for (const char* part : {"1.0\n", "tests\n", "Version one\n", "A folder with v1.txt\n",
                             "--mode=MODE, -m", "What to do. One of work, fail.", "Its own\n"}) {
      BOOST_TEST(has(info, part));
    }
  }
}

BOOST_AUTO_TEST_CASE(each_public_name_is_still_there) {
  out("python3 -B $SOURCE/tests/compatibility/names.py > now");
  for (const std::string release : {"v1", "v1-additions"}) {
    BOOST_TEST(
        quiet("LC_ALL=C comm -23 $SOURCE/tests/compatibility/" + release + "/names.txt now") == "");
  }
}

// The database has the table `model`, and the column `other_columns` for most of its synthetic
// traces.
BOOST_AUTO_TEST_CASE(a_database_with_the_additions_opens_whole) {
  out("xz -dc $SOURCE/tests/compatibility/v1-additions/result.db.xz > result.db");
  BOOST_TEST(out("analyzer query --format=tsv 'SELECT count(*), sum(trace9_metric199) FROM events' "
                 "result.db | xargs") == "count(*) sum(trace9_metric199) 2236 758.0\n");
  BOOST_TEST(out("analyzer query --format=tsv --where=status=failed 'SELECT group_name, count FROM "
                 "groups' result.db 2>/dev/null | xargs") == "group_name count FetchReads 1\n");
}

BOOST_AUTO_TEST_CASE(its_saved_results_open_whole) {
  out("cp $SOURCE/tests/compatibility/v1/result.* $SOURCE/tests/compatibility/holds.py .");
  for (const std::string file : {"result.json", "result.db"}) {
    BOOST_TEST_INFO_SCOPE(file);
    BOOST_TEST(out("analyzer --report=all --format=json " + file +
                   " | python3 holds.py result.json") == "16088 values\n");
    BOOST_TEST(out("analyzer query --format=tsv 'SELECT plugin, count(*) FROM runs JOIN events "
                   "USING (run) GROUP BY 1' " +
                   file + " | xargs") ==
               "plugin count(*) bigslice 72 ducc 30 hccl 12 spark 10 toil 36\n");
    BOOST_TEST(has(out("analyzer " + file), "Straggling tasks in Align"));
    out("analyzer -o page.html " + file + " && analyzer -o again.db " + file);
  }
}

BOOST_AUTO_TEST_CASE(its_fleet_summary_merges_whole) {
  out("cp $SOURCE/tests/compatibility/v1/fleet.* $SOURCE/tests/compatibility/holds.py .");
  BOOST_TEST(out("analyzer fleet merge --format=json fleet.jsonl | python3 holds.py fleet.json") ==
             "310 values\n");
}

BOOST_AUTO_TEST_SUITE_END()
