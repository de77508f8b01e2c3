// The targets for mapping files, and for the readers of tables and values beneath them.
#include <cmath>

#include <analyzer/table.hpp>

#include "base/files.hpp"
#include "check/checks.hpp"
#include "fuzz/in_process.hpp"
#include "fuzz/targets.hpp"

namespace fuzz {
namespace {

namespace table = analyzer::table;
using analyzer::Strings;

// The bytes are a mapping, this mark, and then the mapping's input.
constexpr std::string_view input_mark = "\n--input--\n";

Strings mapping_seeds() {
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
    seeds.push_back(analyzer::read_file(folder + plugin + ".toml") + std::string(input_mark) +
                    analyzer::read_file(folder + "sample/" + sample).substr(0, input_bytes));
  }
  return seeds;
}

void run_mapping(std::string_view bytes) {
  static const analyzer::TempFolder folder;
  const std::string path = folder.path() + "/fuzzed.toml";
  const std::size_t mark_at = std::min(bytes.find(input_mark), bytes.size());
  analyzer::write_file(path, bytes.substr(0, mark_at));
  const Files files{
      {"in", std::string(bytes.substr(std::min(mark_at + input_mark.size(), bytes.size())))}};
  const auto engine = engine_with(files);
  engine->catalog().check_mappings();
  const std::string problem = engine->catalog().first_named(path).problem;
  require(!problem.ends_with("while loading"), problem);
  if (!problem.empty()) return;
  analyzer::Request request = request_for(*engine, path, {.wanted = {.named = {"tuning"}}});
  request.tuning = analyzer::Request::Tuning::settings_file;
  for (const analyzer::InputError& error : engine->run(request).errors)
    require(error.fault == analyzer::Fault::none, error.message);
}

void read_table(std::string_view bytes) {
  const auto has_id = [](std::span<const std::string> cells) {
    return cells.size() > 1 && cells[0] == "JobID";
  };
  for (const table::Layout& layout :
       {table::Layout{}, table::Layout{.columns = {"a", "b"}, .widths = {3, 4}},
        table::Layout{
            .is_heading = has_id, .rest_of_line = "State", .multiline_columns = {"JobName"}}}) {
    table::Reader rows(bytes, layout);
    for (std::int64_t line = 0; rows.next(); line = *rows.place().line) {
      require(rows.place().line > line, "a row does not follow the one before");
      if (!rows.problem().empty()) continue;
      require(rows.cells().size() == rows.headings().size(), "a sound row has another width");
      for (const std::string_view cell : rows.cells())
        require(!cell.starts_with(' ') && !cell.ends_with(' '), "a cell is not trimmed");
    }
  }
}

Strings table_seeds() {
  return {"Title\n\nJobID;JobName;State\n1;\"a;\"\"b\nc\";ok\r\n;;\n2;x\ny;z;z\nTotal;;\n",
          "JobID   JobName State\n----- --------- -----\n    1       a b    ok\n",
          "JobID^|^State\r1^|^ok\r", "JobID  State\n1      a b\n"};
}

// Whatever is read as a length or a size must be read back from its plain form.
void read_values(std::string_view bytes) {
  table::ValueReader reader;
  const auto unless_bad = [](auto read) -> decltype(read()) {
    try {
      return read();
    } catch (const table::BadValue&) {
      return std::nullopt;
    }
  };
  for (const std::string& text : analyzer::split(bytes, '\n')) {
    const auto number = unless_bad([&] { return reader.number(text); });
    require(!number || std::isfinite(*number), "a number is not finite");
    if (const auto ns = unless_bad([&] { return reader.duration_ns(text, 1000); }))
      require(reader.duration_ns(std::to_string(*ns) + "ns") == ns, "a length is not exact");
    if (const auto size = unless_bad([&] { return reader.size_bytes(text); }))
      require(reader.size_bytes(std::to_string(*size) + " B") == size, "a size is not exact");
    unless_bad([&] { return reader.timestamp_ns(text); });
  }
}

Strings value_seeds() {
  return {
      "1,234,567.8\n-1e-3\n97,5 %\nNA", "1d 2h 5.5s\n2-03:04:05.678\nPT1H30M\n1 day, 10:44:50",
      "3.4 GB\n9356K\n1 GiB",
      "2026-01-02T03:04:05.678+02:00\n13/02/26 1:00 PM\nThu Jan 2 03:04:05 2025\n1767225600123"};
}

}  // namespace

Target mapping_target() { return {"mapping", "plugins/mapping", mapping_seeds, run_mapping}; }
Target table_target() { return {"table", "sdk/table", table_seeds, read_table}; }
Target values_target() { return {"values", "sdk/table", value_seeds, read_values}; }

}  // namespace fuzz
