#include "fuzz/targets.hpp"

#include <boost/json/parse.hpp>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "fleet/fleet.hpp"
#include "fleet/merge.hpp"
#include "fleet/summary_lines.hpp"
#include "fuzz/in_process.hpp"
#include "fuzz/seeds.hpp"
#include "input/codecs.hpp"
#include "input/content.hpp"
#include "input/tree.hpp"
#include "model/table_order.hpp"
#include "reports/slice/slice.hpp"
#include "support/streams.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

// The choice depends only on the bytes, so that a saved input reproduces its fault.
std::size_t choice_by(std::string_view bytes, std::size_t choices) {
  return bytes.size() % choices;
}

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

Target of_plugin(const std::string& plugin, const std::string& sources) {
  const auto seeds = [=] {
    Strings all;
    for (const Files& files : seeds_of(plugin)) all.push_back(bundled(files));
    return all;
  };
  return {plugin, sources, seeds, [=](std::string_view bytes) {
            read_with(plugin, unbundled(bytes), choice_by(bytes, 11));
          }};
}

std::function<Strings()> stored_files(const Strings& paths) {
  return [=] {
    Strings all;
    for (const std::string& path : paths) all.push_back(read_file(SOURCE_DIR "/" + path));
    return all;
  };
}

void read_pickle(std::string_view bytes) {
  const Files store{{"in/files/shared/config.pickle", std::string(bytes)},
                    {"in/stats/stats1", R"({"total_time": "1", "total_clock": "1"})"}};
  require(analysed("toil", store, {{.named = {"overview"}}}).runs.size() == 1,
          "the settings cost the run");
}

void read_java(std::string_view bytes) {
  render_in_one_way(analysed("ducc", {{"in", std::string(bytes)}}), 0);
}

void decode(std::string_view bytes) {
  const auto decoded = [&](unsigned chunk_seed) {
    const auto source = decompressed(*entries_of({{"in", std::string(bytes)}}, chunk_seed)[0]);
    std::string text = drain(*source);
    return std::pair(std::move(text), source->damage().empty());
  };
  try {
    const auto [text, is_sound] = decoded(0);
    const auto [chunked_text, chunked_is_sound] = decoded(1);
    require(is_sound == chunked_is_sound && (!is_sound || text == chunked_text),
            "the chunks change the result");
  } catch (const std::runtime_error&) {
    return;  // it is beyond a limit
  }
}

void read_members(InputTree& tree, const EntryPtr& entry) {
  const EntryPtr opened = tree.unpacked(entry);
  if (!opened->is_folder()) drain(*open_content(*opened, Content::binary));
  for (const EntryPtr& child : opened->children()) read_members(tree, child);
}

void read_archive(std::string_view bytes) {
  InputTree tree(entries_of({{"in", std::string(bytes)}}));
  try {
    read_members(tree, tree.at({"in"}));
  } catch (const std::runtime_error&) {
    return;  // it is beyond a limit
  }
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

std::span<const Target> targets() {
  static const std::vector<Target> all{
      of_plugin("bigslice", "plugins/bigslice"),
      of_plugin("chrome", "plugins/chrome"),
      of_plugin("ducc", "plugins/ducc"),
      of_plugin("hccl", "plugins/hccl"),
      of_plugin("pytorch", "plugins/pytorch"),
      of_plugin("spark", "plugins/spark"),
      of_plugin("toil", "plugins/toil"),
      of_plugin("cromwell", "plugins/mapping"),
      of_plugin("otel", "plugins/mapping"),
      of_plugin("slurm", "plugins/mapping"),
      mapping_target(),
      table_target(),
      values_target(),
      {"pickle", "plugins/toil",
       stored_files({"tests/fixtures/toil/config-protocol0.pickle",
                     "tests/fixtures/toil/config-protocol2.pickle",
                     "tests/fixtures/toil/config-protocol5.pickle"}),
       read_pickle},
      {"java", "plugins/ducc",
       stored_files({"plugins/ducc/sample/ducc_home/history/jobs/4021.dwj",
                     "tests/plugins/ducc/fixtures/job-performance-summary.ser",
                     "tests/plugins/ducc/fixtures/work-item-status.ser"}),
       read_java},
      {"codecs", "core/input",
       stored_files({"tests/fixtures/codecs/lines.lz4", "tests/fixtures/codecs/lines.lzf",
                     "tests/fixtures/codecs/lines.snappy",
                     "plugins/ducc/sample/logs/4021/job-performance-summary.json.gz"}),
       decode},
      {"archives", "core/input",
       stored_files({"tests/fixtures/archives/small.tar", "tests/fixtures/archives/small.zip"}),
       read_archive},
      of_saved("json"),
      of_saved("sqlite"),
      {"fleet_lines", "core/fleet", fleet_seeds, merge_lines},
      {"slices", "core/reports/slice", slice_seeds, slice},
  };
  return all;
}

}  // namespace fuzz
