// A plugin that does what its input says: "script <action>". It tries those parts of the interface
// that the shipped plugins do not use, and the ways in which a plugin can go wrong.
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include <analyzer/sdk.hpp>

namespace {

namespace sdk = analyzer::sdk;
using namespace std::chrono_literals;

constexpr std::string_view mark = "script ";

std::string action_of(const sdk::Entry& file) {
  const std::string text = file.open_text().read_up_to(100);
  return text.starts_with(mark) ? text.substr(mark.size(), text.find('\n') - mark.size()) : "";
}

sdk::Table notes(const sdk::Run& run) { return run.table("notes", {{"note"}}); }

// The early pieces are the slowest, so they finish last.
void in_pieces(const sdk::Entry& file, sdk::Run& run, std::size_t first_failing) {
  const sdk::Table table = notes(run);
  run.add_row(table, {"before"});
  run.parallel_for(12, [&](std::size_t piece, sdk::Sink& sink) {
    std::this_thread::sleep_for(2ms * (12 - piece));
    const std::string name = "piece" + std::to_string(piece);
    if (piece >= first_failing) throw file.error(name + " failed", {.line = 7});
    sink.add_row(table, {name});
    sink.warn({.file = file, .cause = "odd", .detail = name});
    const sdk::Metric metric = run.metric({.name = name});
    for (int i = 0; i < 300; ++i) {
      sink.add({.kind = run.name("task"),
                .name = name,
                .group = run.name(name),
                .duration_ns = 1,
                .attributes = {{run.name("by" + name), run.name(name)}},
                .measures = {metric(i)}});
    }
  });
  run.add_row(table, {"after"});
}

void read_ranges(const sdk::Entry& file, sdk::Run& run) {
  const sdk::Stream stream = file.open_text();
  std::string bytes(6, ' ');
  const auto size = stream.seekable_bytes();
  if (size) bytes.resize(stream.read_at(*size - 4, bytes));
  run.add_row(notes(run), {size ? std::to_string(*size) + " " + bytes : "sequential"});
}

void whole_model(sdk::Run& run) {
  const sdk::Metric bytes = run.metric({"bytes_read", "bytes"});
  const sdk::Name node = run.name("node");
  run.describe({.name = "named",
                .outcome = sdk::Outcome::failed,
                .cause = "why",
                .start_ns = 0,
                .end_ns = 100});
  run.set_attribute("user", "etl");
  run.measure_run(bytes(7));
  run.describe_resource({.name = node,
                         .kind = run.name("host"),
                         .slots = 2,
                         .start_ns = 0,
                         .end_ns = 100,
                         .measures = {bytes(5)},
                         .label = "The node"});
  run.describe_group({.name = run.name("parser"),
                      .kind = run.name("annotator"),
                      .totals = sdk::Totals{.count = 3, .total_ns = 30}});
  run.add({.kind = run.name("task"),
           .name = "first",
           .resource = node,
           .start_ns = 10,
           .duration_ns = 50,
           .status = sdk::Status::killed,
           .reason = run.name("twin won"),
           .sync = run.name("s1")});
  run.add({.kind = run.name("task"),
           .name = "again",
           .resource = node,
           .start_ns = 10,
           .duration_ns = 50,
           .repeat = true});
}

// Adds a straggler and a failed task. The plugin may waive the rule about failures.
void troubled_run(sdk::Run& run, bool with_own_say) {
  const sdk::Name group = run.name("g");
  run.set_setting("mode", "fast");
  run.describe_group({.name = group, .attributes = {{run.name("api"), run.name("sql")}}});
  for (const std::int64_t seconds : {1, 1, 1, 1, 1, 1, 1, 30}) {
    run.add({.kind = run.name("task"), .group = group, .duration_ns = seconds * 1'000'000'000});
  }
  run.add({.kind = run.name("task"),
           .group = group,
           .duration_ns = 3'000'000'000,
           .status = sdk::Status::failed});
  if (!with_own_say) return;
  run.waive_rule("failures");
  run.add_finding({.kind = "quota",
                   .severity = sdk::Severity::warning,
                   .resource = "disk",
                   .cost_ns = 35'000'000'000,
                   .message = "Over \x1b[2Jquota.",
                   .evidence = {{"files", 7}, {"owner", "etl"}}});
}

std::string advise(const sdk::Case& found) {
  if (found.settings.text("mode") == "broken") throw std::runtime_error("no advice");
  if (found.kind != "skew") return "";
  return std::string(found.group) + " is " +
         std::string(found.group_attributes.text("api").value()) + " in mode " +
         std::string(found.settings.text("mode").value()) + " with " +
         std::to_string(static_cast<int>(found.evidence.number("tasks").value())) + " tasks.";
}

void act(const sdk::Call& call, const sdk::Unit& unit, sdk::Run& run) {
  const sdk::Entry& file = unit.front();
  const std::string action = action_of(file);
  if (action == "throw") throw 42;
  if (action == "throw standard") throw std::runtime_error("oops");
  if (action == "refuse") throw file.error("refused");
  if (action == "sleep") std::this_thread::sleep_for(900ms);
  if (action == "pid") run.add_row(notes(run), {std::to_string(::getpid())});
  if (action == "pieces") in_pieces(file, run, 12);
  if (action == "failing pieces") in_pieces(file, run, 2);
  if (action == "ranges") read_ranges(file, run);
  if (action == "model") whole_model(run);
  if (action.starts_with("trouble")) troubled_run(run, action == "trouble own");
  if (action == "trouble in advice") run.set_setting("mode", "broken");
  if (action == "bad finding") run.add_finding({.kind = "mute"});
  if (action == "slots") run.add_row(notes(run), {call.option("slots").value_or("none")});
  if (action == "bad name") run.add({.kind = 999});
  if (action == "bad metric") run.add({.kind = run.name("task"), .measures = {sdk::Metric{9}(1)}});
  if (action == "bad duration") run.add({.kind = run.name("task"), .duration_ns = -1});
  if (action == "bad cell") run.add_row(notes(run), {1});
  if (action == "files") run.write_classic_file("into", "sub/file.txt", "text");
  if (action == "escape") run.write_classic_file("into", "../outside.txt", "text");
  if (action == "two runs") call.open_run().describe({.name = "second"});
  if (action == "own input") run.describe({.input = unit.back()});
  if (action == "many rows") {
    const sdk::Table table = notes(run);
    for (int i = 0; i < 100'000; ++i) {
      run.add_row(table, {std::string(50, 'x') + std::to_string(i)});
    }
  }
  if (action == "list") {
    const sdk::Table table = notes(run);
    for (const sdk::Entry& entry : unit) run.add_row(table, {entry.path()});
  }
}

sdk::Plugin describe() {
  return {
      .name = PLUGIN_NAME,
      .has_classic = true,
      .options = {{.name = "combined"},
                  {.name = "slots", .value_name = "WORD"},
                  {.name = "job", .value_name = "PATH", .flags = ANALYZER_OPTION_NAMES_INPUT},
                  {.name = "into",
                   .value_name = "DIR",
                   .flags = ANALYZER_OPTION_OUTPUT_PATH | ANALYZER_OPTION_IMPLIES_CLASSIC}},
      .reports = {{"notes", "What the script noted"}},
      .probe =
          [](const sdk::Entry& entry) {
            if (entry.name() == "poison") std::abort();
            if (entry.name() == "surprise") throw std::runtime_error("oops");
            return entry.is_folder() || action_of(entry).empty() ? 0 : 100;
          },
      .parse =
          [](const sdk::Call& call, const sdk::Unit& unit) {
            sdk::Run run = call.open_run();
            act(call, unit, run);
          },
      .locate =
          [](const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
            std::vector<sdk::Unit> units;
            if (const auto job = call.option("job")) units.push_back({call.at_path(*job).value()});
            for (const sdk::Claim& claim : claims) {
              if (claim.forced) {
                call.reject(
                    claim.entry.error(call.wants_report("notes") ? "no notes" : "no script"));
                continue;
              }
              if (units.empty() || !call.option("combined")) units.emplace_back();
              units.back().push_back(claim.entry);
            }
            return units;
          },
      .advise = advise,
  };
}

}  // namespace

ANALYZER_PLUGIN(describe)
