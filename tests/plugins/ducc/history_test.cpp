// DUCC's history files (.dwj), which hold serialised Java objects.
#include "plugins/ducc/job.hpp"

namespace ducc_history_test {

using namespace std::string_literals;

namespace {

// These functions write Java's serialisation format. They never share an object through a handle.
std::string number(std::uint64_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

std::string utf(const std::string& text) { return number(text.size(), 2) + text; }
std::string string_item(const std::string& text) { return "t" + utf(text); }

struct Member {
  std::string name;
  std::string value;
  char type = 'L';
};

Member text(const std::string& name, const std::string& value) {
  return {name, string_item(value)};
}
Member figure(const std::string& name, std::int64_t value) { return {name, number(value, 8), 'J'}; }

std::string class_item(const std::string& name, const std::vector<Member>& members, int flags = 2) {
  std::string item = "r" + utf(name) + number(1, 8) + number(flags, 1) + number(members.size(), 2);
  for (const Member& each : members) {
    item +=
        each.type + utf(each.name) + (each.type == 'L' ? string_item("Ljava/lang/Object;") : "");
  }
  return item + "xp";
}

std::string object(const std::vector<Member>& members, const std::string& name = "a.B") {
  std::string item = "s" + class_item(name, members);
  for (const Member& each : members) item += each.value;
  return item;
}

// Returns a TreeMap. Its size is written as a long block (TC_BLOCKDATALONG).
std::string map_of(const std::vector<std::string>& values) {
  std::string item =
      "s" + class_item("java.util.TreeMap", {}, 3) + "z" + number(4, 4) + number(0, 4);
  for (const std::string& value : values) item += string_item("key") + value;
  return item + "x";
}

std::string job(const std::vector<Member>& members) {
  return "\xac\xed\0\5"s + object(members, "org.apache.DuccWorkJob");
}

std::string job_with(const std::vector<std::string>& processes, const std::string& last = "p") {
  return job({{"duccStandardInfo", object({text("dateOfCompletion", "5000")})},
              {"processMap", map_of(processes)},
              {"driver", last}});
}

const std::string sample = "$DUCC/ducc_home/history/jobs/4021.dwj";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(ducc, DuccJob)

// The figures are those that DUCC's own getters gave for the sample.
BOOST_AUTO_TEST_CASE(the_samples_history_gives_its_processes_and_job) {
  BOOST_TEST(cells(sample, "processes",
                   "node pid init_ms mem_max_bytes major_faults cpu_percent exit_reason") ==
             "node2.example.org 4411 8092 2795503616 2 288 Completion;"
             "node3.example.org 4722 11474 4089446400 52000 130 Completion;"
             "node1.example.org 4100 12487 2543845376 2 281 Completion;"
             "node4.example.org 5033 12424 2767192064 2 292 Completion;"
             "node5.example.org 5344 3500 0  0 FailedInitialization;");
  BOOST_TEST(cells(sample, "job",
                   "job_id user description state completion submitted_ms threads_per_process "
                   "work_items_total") ==
             "4021 demo Annotate the articles Completed Error 1798100000000 3 240;");
  BOOST_TEST(has(quiet("analyzer --format=json $DUCC"), R"("threadsPerProcess": "3")"));
}

BOOST_AUTO_TEST_CASE(processes_are_events_on_the_nodes_of_their_items) {
  BOOST_TEST(
      quiet("analyzer --report=events --format=tsv $DUCC | grep -E 'node[35]' | cut -f1,4,6-8") ==
      "initialization\t192.0.2.23\t11474000000\tok\t\n"
      "process\t192.0.2.23\t264433000000\tok\t\n"
      "initialization\t192.0.2.25\t3500000000\tfailed\tFailedInitialization\n"
      "process\t192.0.2.25\t\tfailed\tFailedInitialization\n");
  const std::string metrics = cells("$DUCC", "metrics", "metric count max");
  BOOST_TEST(has(metrics, "gc_time 5 48000000000;"));
  BOOST_TEST(has(metrics, "major_faults 4 52000;"));
  BOOST_TEST(has(metrics, "requested_memory 5 4294967296;"));
}

BOOST_AUTO_TEST_CASE(the_history_is_found_at_home_or_in_the_input) {
  out("cp -r $DUCC/logs/4021 renamed; cp -r renamed packed; gzip < " + sample +
      " > packed/a.dwj.gz");
  for (const char* command :
       {"DUCC_HOME=$DUCC/ducc_home analyzer $DUCC/logs/4021/",
        "DUCC_HOME=$DUCC/ducc_home analyzer $DUCC/logs/4021/work-item-state.json",
        "DUCC_HOME=none analyzer --plugin=ducc -ducc-home $DUCC/ducc_home -job 4021",
        "DUCC_HOME=$DUCC/ducc_home analyzer --plugin=ducc -job 4021 renamed", "analyzer $DUCC",
        "analyzer packed", "analyzer - < packed/a.dwj.gz"}) {
    BOOST_TEST(quiet(command + " --report=job --format=csv | cut -d, -f1"s) == "job_id\n4021\n",
               command);
  }
  const Ran ran =
      run("analyzer --plugin=ducc -ducc-home $DUCC/ducc_home -job 4021 -report summary,processes");
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(has(ran.out, "FailedInitialization"));
  BOOST_TEST(has(ran.err, "4021: no such folder"));
}

BOOST_AUTO_TEST_CASE(a_history_that_cannot_be_the_jobs_is_told) {
  items({item(1)});
  const std::string at_home = "analyzer --plugin=ducc --ducc-home=$DUCC/ducc_home ";
  BOOST_TEST(has(err(0, at_home + "7"), "no history file: there is no"));
  BOOST_TEST(has(err(0, "mv 7 4021; " + at_home + "4021"), "seems to be another job's"));
  BOOST_TEST(has(err(1, "mv 4021 x; " + at_home + "-report job x"), "give --job"));
  BOOST_TEST(has(quiet(at_home + "-job $DUCC/logs/4021/"), "Failed after"));
}

BOOST_AUTO_TEST_CASE(absent_parts_of_a_process_have_defaults) {
  const std::string long_name = "abcdefghijklmnopqrstuvwxyz.example";
  write("7.dwj", job_with({object({{"nodeIdentity", object({text("name", long_name)})},
                                   figure("swapUsage", -1),
                                   {"cpuUsage", number(-100, 2), 'S'},
                                   {"timeWindowInit", object({text("timeStart", "4200")})}})}));
  BOOST_TEST(
      quiet("analyzer --format=classic --report=processes 7.dwj | tail -n 1") ==
      "abcdefghijklmnopqrstuvwxy     null          800            0            0            0"
      "           -1            0       -100        0        0        0        0        0"
      "        0        0 Completion\n");
  BOOST_TEST(quiet("analyzer --plugin=ducc -csv -report processes --now=4300 7.dwj | cut -f1-3") ==
             long_name + "\tnull\t100\n");
  BOOST_TEST(cells("7.dwj", "processes", "pid swap_bytes swap_max_bytes cpu_percent") == "  0 ;");
}

BOOST_AUTO_TEST_CASE(the_completion_gives_the_outcome) {
  for (const auto& [completion, outcome] :
       {std::pair("EndOfJob", "succeeded ;"), std::pair("Undefined", "unknown ;"),
        std::pair("CanceledByUser", "failed CanceledByUser;")}) {
    write("7.dwj",
          job({{"completionTypeObject", "~" + class_item("E", {}) + string_item(completion)}}));
    BOOST_TEST(cells("7.dwj", "overview", "outcome cause") == outcome);
  }
}

BOOST_AUTO_TEST_CASE(a_cut_history_keeps_its_whole_processes) {
  const std::string first = object({text("pid", "1")});
  const std::string second = object({text("pid", "2")});
  const std::string whole = job_with({first, second});
  const std::size_t first_end = whole.find(first) + first.size();
  const std::size_t second_end = whole.find(second) + second.size();
  std::string expected;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    write(fmt::format("{}/{:04}.dwj", size < first_end ? "early" : "late", size),
          whole.substr(0, size));
    if (size >= first_end) expected += size < second_end ? "1;" : "1;2;";
  }
  BOOST_TEST(cells("late", "processes", "pid") == expected);
  BOOST_TEST(run("analyzer early 2>&1 | grep -c 'error.*truncated'").out ==
             fmt::format("{}\n", first_end - 1));
}

BOOST_AUTO_TEST_CASE(a_stream_is_bounded_and_checked) {
  std::string deep = "p";
  for (int level = 0; level < 4100; ++level) deep = object({{"a", deep}});
  const std::string first_class = "q" + number(0x7e0000, 4);
  const std::string own_superclass =
      "sr" + utf("C") + number(1, 8) + "\2\0\0x"s + "q" + number(0x7e0002, 4);
  for (const auto& [value, cause] : std::vector<std::pair<std::string, std::string>>{
           {deep, "nests more than 4096 deep"},
           {"u" + class_item("[J", {}) + number(0xffffffff, 4), "truncated"},
           {"u" + class_item("[La;", {}) + number(0x7fffffff, 4), "truncated"},
           {"u" + class_item("x", {}) + number(1, 4), "an array has no type"},
           {"|" + number(-1, 8), "truncated"},
           {"q" + number(5, 4), "a reference leads nowhere"},
           {own_superclass, "a class is missing"},
           {"sp", "a class is missing"},
           {"s" + class_item("C", {{"a", "", 'Q'}}), "a field has no type"},
           {"s" + class_item("C", {}, 12), "Externalizable"},
           {"s}", "proxy class"},
           {"{", "an exception stopped the writer"},
           {"\1", "no item begins with 0x01"}}) {
    write("7.dwj", job({{"a", value}}));
    BOOST_TEST(has(err(1, "analyzer 7.dwj"), cause));
  }
  // An object that refers to itself, a class as a value and an array of numbers are all valid.
  write("7.dwj", job({{"duccId", "q" + number(0x7e0005, 4)},
                      {"a", "v" + first_class},
                      {"b", "u" + class_item("[I", {}) + number(2, 4) + number(0, 8)},
                      {"myFriendly", object({figure("value", 7)})}}));
  BOOST_TEST(cells("7.dwj", "job", "job_id") == "7;");
}

BOOST_AUTO_TEST_CASE(a_small_file_cannot_ask_for_any_amount_of_memory) {
  write("start", job({{"a", "u" + class_item("[La;", {}) + number(0x7fffffff, 4)}}));
  out("(cat start; head -c 12000000 /dev/zero | tr '\\0' p) | zstd > 7.dwj");
  BOOST_TEST(has(err(1, "analyzer 7.dwj"), "takes more than 256 MiB; --max-record"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ducc_history_test
