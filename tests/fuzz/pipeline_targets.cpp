// The targets that run the whole engine. They analyse and render what a parser yields, since odd
// figures that it accepts can still break a report. One execution takes milliseconds.
#include <boost/json/parse.hpp>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "check/checks.hpp"
#include "fleet/fleet.hpp"
#include "fleet/merge.hpp"
#include "fleet/summary_lines.hpp"
#include "fuzz/bare_host.hpp"
#include "fuzz/in_process.hpp"
#include "fuzz/seeds.hpp"
#include "fuzz/targets.hpp"
#include "model/table_order.hpp"
#include "reports/slice/slice.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

void check_json(const std::string& text) {
  boost::system::error_code error;
  static_cast<void>(boost::json::parse(text, error));
  require(!error, "the output is no JSON: " + error.message());
}

void check_printable(const std::string& text) {
  require(printable_lines(text) == text, "the output is not printable");
}

void check_utf8(const std::string& text) {
  require(valid_utf8_length(text) == text.size(), "the output is not UTF-8");
}

void render_in_one_way(const Result& result, std::size_t way) {
  require(!result.runs.empty() || !result.errors.empty(), "neither a run nor an error");
  if (result.runs.empty()) return;
  // clang-format off
  switch (way % 8) {
    case 0:  return check_json(rendered(result, "json"));
    case 1:  return check_json(rendered(result, "trace"));
    case 2:  return check_printable(rendered(result, "text"));
    case 3:  return check_printable(rendered(result, "markdown"));
    case 4:  return check_utf8(rendered(result, "csv"));
    case 5:  return check_utf8(rendered(result, "html"));
    case 6:  return require(!rendered(result, "sqlite").empty(), "the database is empty");
    default: return check_printable(rendered(result, "text", {.is_summary = true}));
  }
  // clang-format on
}

std::string summary_lines(const std::string& plugin, const Files& files) {
  const auto engine = engine_with(files);
  std::string lines;
  fleet::analyse(
      *engine, request_for(*engine, plugin),
      {.step = fleet::Step::map, .write_line = [&](std::string_view line) { lines += line; }});
  return lines;
}

void merge_lines(std::string_view bytes) {
  fleet::Merge merge;
  try {
    fleet::read_lines(*entries_of({{"in", std::string(bytes)}}).front(), [&](fleet::Line line) {
      if (auto* record = std::get_if<fleet::Record>(&line)) merge.add(std::move(*record));
    });
  } catch (const std::runtime_error&) {
    return;  // it does not begin as UTF-8, or exceeds a limit
  }
  const Result result = std::move(merge).finish(0.04, 0.25);
  check_json(rendered(result, "json"));
  check_printable(rendered(result, "text", {.is_summary = true}));
}

// Compares the input with itself.
void compare(const std::string& plugin, const Files& files) {
  const Result result = analysed(plugin, files, {.wanted = {.all = true}, .baseline = "in"});
  check_printable(rendered(result, "text", {.is_summary = true}));
}

void read_with(const std::string& plugin, const Files& files, std::size_t way) {
  if (way == 8) return compare(plugin, files);
  if (way == 9) return merge_lines(summary_lines(plugin, files));
  if (way == 10 && contains({"bigslice", "ducc", "spark", "toil"}, plugin)) {
    const Result result = analysed(plugin, files, {{.classic = true}});
    return require(!result.runs.empty() || !result.errors.empty(), "neither a run nor an error");
  }
  render_in_one_way(analysed(plugin, files), way);
}

// Gives the input to the first plugin that recognises it. The last one reads any trace.
void run_pipeline(std::string_view bytes) {
  const Files files = unbundled(bytes);
  for (const std::string& plugin : all_plugins()) {
    if (is_recognised_by(plugin, files)) return read_with(plugin, files, choice_by(bytes, 11));
  }
}

Strings pipeline_seeds() {
  Strings all;
  for (const std::string& plugin : all_plugins()) {
    for (const Files& files : seeds_of(plugin)) all.push_back(bundled(files));
  }
  return all;
}

// The bytes are a mapping, this mark, and then the mapping's input.
constexpr std::string_view input_mark = "\n--input--\n";

Strings mapped_run_seeds() {
  Strings seeds{
      "name = 'l'\n[input]\nformat = 'lines'\npattern = '(?P<a>\\w+) took (?P<b>.*)'\n"
      "[task]\ngroup = 'a'\nduration = 'b'" +
      std::string(input_mark) + "x took 1s\n"};
  for (const auto& [plugin, sample] :
       {std::pair("nextflow", "trace.txt"), std::pair("otel", "traces.jsonl"),
        std::pair("parallel", "job.log"), std::pair("slurm", "sacct.txt"),
        std::pair("snakemake", "benchmarks/align/1.tsv")}) {
    const std::string folder = SOURCE_DIR "/plugins/" + std::string(plugin) + "/";
    constexpr std::size_t input_bytes = 1200;
    seeds.push_back(read_file(folder + plugin + ".toml") + std::string(input_mark) +
                    read_file(folder + "sample/" + sample).substr(0, input_bytes));
  }
  return seeds;
}

void run_mapping(std::string_view bytes) {
  static const TempFolder folder;
  const std::string path = folder.path() + "/fuzzed.toml";
  const std::size_t mark_at = std::min(bytes.find(input_mark), bytes.size());
  write_file(path, bytes.substr(0, mark_at));
  const Files files{
      {"in", std::string(bytes.substr(std::min(mark_at + input_mark.size(), bytes.size())))}};
  const auto engine = engine_with(files);
  engine->catalog().check_mappings();
  const std::string problem = engine->catalog().first_named(path).problem;
  require(!problem.ends_with("while loading"), problem);
  if (!problem.empty()) return;
  Request request = request_for(*engine, path, {.wanted = {.named = {"tuning"}}});
  request.tuning = Request::Tuning::settings_file;
  for (const InputError& error : engine->run(request).errors)
    require(error.fault == Fault::none, error.message);
}

Target of_saved(const std::string& format) {
  const auto seeds = [=] {
    Strings all;
    for (const char* plugin : {"bigslice", "toil"}) {
      Result result = analysed(plugin, seeds_of(plugin).front());
      for (Table& table : result.runs.at(0).reports) {
        // A run can be sliced only if it has all its events.
        if (table.name != "events") table = sorted(table, {}, 4);
      }
      for (Table& table : result.runs.at(0).reports) table.rows_left_out = 0;
      all.push_back(rendered(result, format));
    }
    return all;
  };
  return {"saved_" + format, "core/store", seeds, [](std::string_view bytes) {
            const auto way = static_cast<std::size_t>(std::ranges::count(bytes, '1'));
            Reading how;
            if (way % 3 == 0) how.wanted.options.slice = {{"status=ok"}, "resource"};
            if (way % 7 == 0) return compare("", {{"in", std::string(bytes)}});
            render_in_one_way(analysed("", {{"in", std::string(bytes)}}, how), way);
          }};
}

Strings fleet_seeds() {
  std::string lines = fleet::line_of(Unit{"toil", {{"a", {"b"}}}, "a"});
  for (const char* plugin : {"bigslice", "ducc", "spark", "toil"}) {
    const std::string line = summary_lines(plugin, seeds_of(plugin).front());
    const std::size_t id = line.find("\"id\":\"") + 6;
    for (const char* day : {"1", "2", "3", "4", "5", "6"})
      lines += std::string(line).insert(id, day);
  }
  return {lines + line_of(fleet::error_record("b", fleet::ErrorKind::unreadable, "gone"))};
}

// Uses the first line of the fuzzer's bytes as the value of --where. If there are more lines, it
// uses the last as the value of --group-by.
void slice(std::string_view bytes) {
  static const Files trace = seeds_of("bigslice").front();
  const Strings lines = split(bytes, '\n');
  if (lines.empty()) return;
  Slice wanted{{lines.front()}, lines.size() > 1 ? std::optional(lines.back()) : std::nullopt};
  try {
    check_slice(wanted);
  } catch (const UsageError&) {
    return;
  }
  const Reading how{{.named = {"groups"}, .options = {.slice = std::move(wanted)}}};
  render_in_one_way(analysed("bigslice", trace, how), 0);
}

Strings slice_seeds() {
  return {"group~^inv\nresource", "time=1ms..5m\n(.*)_", "duration>=0.5s", "status!=failed\nlabel"};
}

}  // namespace

std::vector<Target> pipeline_targets() {
  return {{"pipeline", "plugins", pipeline_seeds, run_pipeline},
          {"mapped_run", "plugins/mapping", mapped_run_seeds, run_mapping},
          of_saved("json"),
          of_saved("sqlite"),
          {"fleet_lines", "core/fleet", fleet_seeds, merge_lines},
          {"slices", "core/reports/slice", slice_seeds, slice}};
}

}  // namespace fuzz
