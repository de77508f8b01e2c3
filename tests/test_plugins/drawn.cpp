// A plugin that makes synthetic runs for testing the page, the trace and SQL. Its input is the text
// "drawn <shape> [<tasks>]".
#include <sstream>

#include <analyzer/sdk.hpp>

namespace {

namespace sdk = analyzer::sdk;
using namespace std::string_literals;

constexpr std::int64_t second = 1'000'000'000;

// Returns markup, SQL, a formula and control characters, followed by the name of the field.
std::string hostile(const std::string& field) {
  return "=</script><!--<script><img src=x onerror=\"window.taken=1\">'); DROP TABLE runs; --, \\\0"s
             .append("\x1b[2J\xe2\x80\xa8\xff ") +
         field;
}

void hostile_plan(sdk::Run& run, sdk::Name stage) {
  const auto name = [&](const std::string& field) { return run.name(hostile(field)); };
  const sdk::Metric rows = run.metric({"rows_out", "count"});
  run.describe_group({.name = name("query"), .kind = run.name("query"), .label = name("sql")});
  for (const char* node : {"scan", "join"}) {
    run.describe_group(
        {.name = name(node),
         .kind = run.name("operator"),
         .label = name("type"),
         .parent = name("query"),
         .inputs = node == "join"s ? std::vector{name("scan")} : std::vector<sdk::Name>(),
         .attributes = {{run.name("source"), name("source")}, {run.name("detail"), name("detail")}},
         .measures = {rows(7)},
         .runs_in = {stage}});
  }
}

void hostile_run(const sdk::Entry& file, sdk::Run& run) {
  const auto name = [&](const std::string& field) { return run.name(hostile(field)); };
  run.describe(
      {.name = hostile("run"), .outcome = sdk::Outcome::failed, .cause = hostile("cause")});
  run.set_attribute(hostile("attribute"), hostile("fact"));
  run.set_setting(hostile("setting"), hostile("choice"));
  run.warn({.file = file, .cause = hostile("warning")});
  const sdk::Metric part =
      run.metric({.name = hostile("part"), .unit = "ns", .part_of_time = true});
  const sdk::Metric odd = run.metric({hostile("metric"), hostile("unit"), hostile("description")});
  run.describe_resource({.name = name("resource"),
                         .kind = name("class"),
                         .parent = name("host"),
                         .label = hostile("alias")});
  run.describe_resource({.name = name("link"), .from = name("from"), .to = name("to")});
  run.describe_group(
      {.name = name("group"), .label = name("label"), .key = name("key"), .parent = name("query")});
  for (const sdk::Name kind : {run.name("task"), run.name("marker"), name("kind")}) {
    run.add({.kind = kind,
             .name = hostile("event"),
             .group = name("group"),
             .resource = name(kind == name("kind") ? "link" : "resource"),
             .start_ns = 0,
             .duration_ns = second,
             .status = sdk::Status::failed,
             .reason = name("reason"),
             .sync = name("sync"),
             .attributes = {{name("column"), name("value")}},
             .measures = {part(5), odd(6)}});
  }
  hostile_plan(run, name("group"));
  run.add_finding({.kind = hostile("finding"),
                   .severity = sdk::Severity::warning,
                   .group = hostile("join"),
                   .message = hostile("message"),
                   .advice = hostile("advice"),
                   .evidence = {{hostile("evidence"), hostile("proof")}}});
}

// Adds a report whose column names clash in SQL, with each other or with SQL's own names.
void own_report(sdk::Run& run, bool is_hostile) {
  const std::string odd = is_hostile ? hostile("header") : "Run";
  const sdk::Table table = run.table(
      "my-notes",
      {{odd}, {"group"}, {"GROUP_NAME"}, {"_rowid_", sdk::Type::real}, {"ok", sdk::Type::boolean}});
  run.add_row(table,
              {is_hostile ? hostile("cell") : "b", "", "c", std::int64_t{9007199254740993}, true});
  run.add_row(table, {"a", "5", sdk::Value(), 2.0, false});
}

// The failed tasks are the shortest, and the task in the middle is the slowest. In a scattered run,
// each task has a group and a resource of its own, and fails.
void crowd(sdk::Run& run, std::int64_t tasks, bool is_scattered) {
  const sdk::Name task = run.name("task");
  for (std::int64_t i = 0; i < tasks; ++i) {
    const bool fails = is_scattered || i % 10'000 == 7;
    const std::int64_t usual_ns = second / 2 + i * 7'919'993 % (second / 2);
    const std::string name =
        i == tasks / 2 ? "the slowest" : (fails ? "broken " : "task ") + std::to_string(i);
    run.add({.kind = task,
             .name = name,
             .group = run.name("group " + std::to_string(is_scattered ? i : i * 10 / tasks)),
             .resource = run.name("node " + std::to_string(is_scattered ? i : i % 64)),
             .start_ns = i / 64 * second,
             .duration_ns = i == tasks / 2 ? 60 * second : (fails ? usual_ns / 100 : usual_ns),
             .status = fails ? sdk::Status::failed : sdk::Status::ok});
  }
}

// All tasks fail, on the nodes 0 to 11. The one that starts last is the first to end.
void failing(sdk::Run& run) {
  for (std::int64_t i = 0; i < 12; ++i) {
    const std::string name = "task " + std::to_string(i);
    run.add({.kind = run.name("task"),
             .name = name,
             .group = run.name(i < 9 ? "load" : "sort"),
             .resource = run.name("node " + std::to_string(i)),
             .start_ns = i * second,
             .duration_ns = (40 - 2 * i) * second,
             .status = sdk::Status::failed,
             .reason = run.name("the disk is full")});
  }
}

void untimed(sdk::Run& run) {
  for (const std::int64_t seconds : {1, 1, 1, 1, 1, 1, 1, 30}) {
    run.add({.kind = run.name("task"),
             .group = run.name("step"),
             .resource = run.name(seconds > 1 ? "far" : "near"),
             .duration_ns = seconds * second + 1});
  }
}

// The second rank's clock is an hour ahead. The third rank shares collectives only with the second.
void own_clocks(sdk::Run& run) {
  run.describe({.clock = sdk::Clock::per_resource});
  const auto add = [&](int rank, int collective, std::int64_t lead_s) {
    run.add({.kind = run.name("task"),
             .group = run.name("reduce"),
             .resource = run.name("rank " + std::to_string(rank)),
             .start_ns = (lead_s + 10 * std::int64_t{collective} + rank) * second,
             .duration_ns = (5 - rank) * second,
             .sync = run.name(std::to_string(collective))});
  };
  add(0, 0, 0);
  add(2, 1, -50);
  add(1, 0, 3600);
  add(1, 1, 3600);
}

void with_peaks(sdk::Run& run, std::int64_t tasks) {
  const sdk::Metric peak = run.metric({"peak_memory", "bytes"});
  for (std::int64_t i = 1; i <= tasks; ++i) {
    run.add({.kind = run.name("task"),
             .group = run.name("step \"1\""),
             .duration_ns = 1000 * second,
             .measures = {peak(i << 30)}});
  }
}

void extremes(sdk::Run& run) {
  for (const std::int64_t start_ns : {INT64_MIN + 1, std::int64_t{0}, INT64_MAX}) {
    for (const sdk::Figure duration_ns : {sdk::Figure(), sdk::Figure(0), sdk::Figure(INT64_MAX)}) {
      run.add({.kind = run.name("task"),
               .start_ns = start_ns,
               .duration_ns = duration_ns,
               .status = duration_ns ? sdk::Status::ok : sdk::Status::unfinished});
    }
  }
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  std::string mark, shape;
  std::int64_t tasks = 0;
  std::istringstream(unit.front().open_text().read_up_to(100)) >> mark >> shape >> tasks;
  sdk::Run run = call.open_run();
  if (shape == "hostile") hostile_run(unit.front(), run);
  if (shape == "crowd" || shape == "scattered") crowd(run, tasks, shape == "scattered");
  if (shape == "failing") failing(run);
  if (shape == "untimed") untimed(run);
  if (shape == "sized") with_peaks(run, tasks);
  if (shape == "clocks") own_clocks(run);
  if (shape == "extremes") extremes(run);
  if (!call.wants_report("my-notes")) return;
  if (shape == "lazy") throw unit.front().error("its own report was asked for");
  own_report(run, shape == "hostile");
}

sdk::Plugin describe() {
  return {.name = PLUGIN_NAME,
          .reports = {{"my-notes", "Notes </script>"}},
          .probe =
              [](const sdk::Entry& entry) {
                return !entry.is_folder() && entry.open_text().read_up_to(6) == "drawn " ? 100 : 0;
              },
          .parse = parse};
}

}  // namespace

ANALYZER_PLUGIN(describe)
