#include "fuzz/seeds.hpp"

#include <filesystem>
#include <regex>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/strings.hpp"

namespace fuzz {
namespace {

namespace bj = boost::json;

// How much of a JSON text is kept.
struct Room {
  std::size_t text_bytes;  // of one string
  std::size_t item_bytes;  // of the elements or members of one kind
  std::size_t line_bytes;  // of the lines of one kind
  bool keys_tell_kind;     // records with different keys are of different kinds
};
constexpr Room usual_room{300, 1500, 6000, false}, little_room{90, 100, 100, true};
constexpr std::size_t small_seed_bytes = 3000;

// Returns the start of a record without its digits, which serves as the record's kind.
std::string kind_of(std::string_view text) {
  std::string kind(text.substr(0, 90));
  std::erase_if(kind, [](char each) { return each >= '0' && each <= '9'; });
  return kind.substr(0, std::min<std::size_t>(kind.find(','), 64));
}

// Returns the last letter of each key in a JSON text.
std::string keys_in(std::string_view text) {
  std::string letters;
  for (std::size_t at = 0; (at = text.find("\":", at + 1)) != std::string_view::npos;) {
    if (text[at - 1] > '9') letters += text[at - 1];
  }
  return letters;
}

// Accepts the first record of each kind, and further ones until that kind has used up `bytes`.
class Ration {
 public:
  explicit Ration(std::size_t bytes, bool keys_tell_kind = false)
      : room_(bytes), keys_tell_kind_(keys_tell_kind) {}

  bool takes(std::string_view text) {
    std::size_t& used = used_[kind_of(text) + (keys_tell_kind_ ? keys_in(text) : "")];
    return std::exchange(used, used + text.size()) < room_;
  }

 private:
  std::size_t room_;
  bool keys_tell_kind_;
  std::map<std::string, std::size_t> used_;
};

void thin(bj::value& value, const Room& room) {
  constexpr std::size_t most_members = 32;
  Ration ration(room.item_bytes, room.keys_tell_kind);
  if (bj::string* text = value.if_string(); text && text->size() > room.text_bytes) {
    text->resize(std::string_view(*text).rfind(' ', room.text_bytes) + 1);
  } else if (bj::array* items = value.if_array()) {
    bj::array kept;
    for (bj::value& item : *items) {
      thin(item, room);
      if (ration.takes(bj::serialize(item))) kept.push_back(item);
    }
    *items = kept;
  } else if (bj::object* members = value.if_object()) {
    bj::object kept;
    for (auto& member : *members) {
      thin(member.value(), room);
      const std::string key(member.key());
      const bool is_among_first = kept.size() < most_members || key.starts_with("Total");
      if (is_among_first && ration.takes(key + "," + bj::serialize(member.value()))) {
        kept[key] = member.value();
      }
    }
    *members = kept;
  }
}

std::optional<std::string> thinned_document(std::string_view text, const Room& room = usual_room) {
  boost::system::error_code error;
  bj::value value = bj::parse(text, error, {}, {.max_depth = 200});
  if (error) return std::nullopt;
  thin(value, room);
  return bj::serialize(value);
}

std::string thinned_file(const std::string& bytes, const Room& room = usual_room) {
  if (!bytes.starts_with('{') && !bytes.starts_with('[')) return bytes;
  if (const auto document = thinned_document(bytes, room)) return *document;
  std::string kept;
  Ration ration(room.line_bytes);
  for (const std::string& line : analyzer::split(bytes, '\n')) {
    const std::string thinner = thinned_document(line, room).value_or(line);
    if (ration.takes(thinner)) kept += thinner + "\n";
  }
  return kept;
}

// Reads a file or folder, and keeps only a few records of each kind.
Files thinned(const std::string& path) {
  Files files = files_at(std::filesystem::path(SOURCE_DIR) / path);
  for (auto& [name, bytes] : files) bytes = thinned_file(bytes);
  return files;
}

std::vector<Files> ducc_seeds() {
  const std::string summary_path = "in/logs/4021/job-performance-summary.json.gz";
  Files sample = thinned("plugins/ducc/sample");
  std::string array, map;
  int number = 0;
  for (const std::string& line :
       analyzer::split(sample.at("in/logs/4021/work-item-state.json"), '\n')) {
    array += (array.empty() ? "[" : ",") + line;
    map += (map.empty() ? "{\"" : ",\"") + std::to_string(++number) + "\":" + line;
  }
  bj::value summary = bj::parse(sample.at(summary_path));
  summary.at("casCount") = number;
  sample[summary_path] = bj::serialize(summary);
  return {sample,
          {{"in/work-item-state.json.gz", array + "]"}},
          {{"in/work-item-status.json.gz", map + "}"}},
          thinned("tests/plugins/ducc/fixtures/work-item-status.ser"),
          thinned("tests/plugins/ducc/fixtures/job-performance-summary.ser")};
}

// Keeps one task of each stage, and corrects the stage's count. If arbitrary lines were dropped,
// the plugin would notice and call the log incomplete.
Files thinned_spark_log(const std::string& path) {
  const std::regex task_count(R"("Number of Tasks":\d+)");
  const Files whole = files_at(std::filesystem::path(SOURCE_DIR) / path);
  std::string kept;
  Ration ration(6000);
  for (const std::string& line : analyzer::split(whole.at("in"), '\n')) {
    const auto is = [&](const std::string& kind) {
      return line.starts_with(R"({"Event":"SparkListener)" + kind);
    };
    if (is("Task") && line.find(R"("Index":0,)") == std::string::npos) continue;
    const std::string thinner = thinned_document(line).value_or(line);
    if (!is("Task") && !is("Stage") && !is("Job") && !ration.takes(thinner)) continue;
    kept += std::regex_replace(thinner, task_count, R"("Number of Tasks":1)") + "\n";
  }
  return {{"in", kept}};
}

std::vector<Files> spark_seeds() {
  std::vector<Files> seeds{thinned_spark_log("plugins/spark/sample/local-1798192760220.zstd"),
                           thinned_spark_log("docs/examples/row_explosion-before.zstd")};
  const std::string log = seeds.front().at("in");
  const std::size_t half = log.find('\n', log.size() / 2) + 1;
  seeds.push_back({{"in/eventlog_v2_a/appstatus_a", ""},
                   {"in/eventlog_v2_a/events_1_a", log.substr(0, half)},
                   {"in/eventlog_v2_a/events_2_a", log.substr(half)}});
  return seeds;
}

// Cuts a log into overlapping stretches of lines. Each also gets the first line, which tells the
// format.
analyzer::Strings windows_of(const std::string& log, std::size_t most_bytes) {
  const analyzer::Strings lines = analyzer::split(log, '\n');
  analyzer::Strings windows;
  for (std::size_t first = 1; first < lines.size(); ++first) {
    std::string& window = windows.emplace_back(lines.front() + "\n");
    for (std::size_t i = first; i < lines.size(); ++i) {
      if (i > first && window.size() + lines[i].size() > most_bytes) break;
      window += lines[i] + "\n";
    }
  }
  return windows.empty() ? analyzer::Strings{log} : windows;
}

// Makes a folder for each large file, which also has all the small ones.
analyzer::Strings parts_of(const Files& files) {
  const auto is_large = [](const auto& file) { return file.second.size() > small_seed_bytes / 8; };
  analyzer::Strings folders;
  for (const auto& file : files) {
    if (!is_large(file)) continue;
    Files kept = files;
    std::erase_if(kept, is_large);
    kept.insert(file);
    folders.push_back(bundled(kept));
  }
  return folders;
}

}  // namespace

analyzer::Strings all_plugins() {
  analyzer::Strings all = mapped_plugins;
  all.insert(all.end(), {"bigslice", "ducc", "hccl", "pytorch", "spark", "toil", "chrome"});
  return all;
}

analyzer::Strings small_seeds(Files files) {
  for (auto& file : files) {
    std::string& bytes = file.second;
    if (bytes.size() > small_seed_bytes / 2) bytes = thinned_file(bytes, little_room);
    const std::size_t line_end = bytes.rfind('\n', small_seed_bytes);
    const bool is_long_list = bytes.size() > small_seed_bytes && bytes.starts_with('{');
    if (file.first != "in" && is_long_list && line_end != std::string::npos)
      bytes.resize(line_end + 1);
  }
  const std::string whole = bundled(files);
  // A row of a table takes far longer to read than as many bytes of JSON.
  const bool is_table = files.contains("in") && whole.find_first_of("{[") != 0 &&
                        whole.find('\0') == std::string::npos;
  if (is_table) return windows_of(whole, small_seed_bytes / 6);
  if (whole.size() <= small_seed_bytes) return {whole};
  return files.contains("in") ? windows_of(whole, small_seed_bytes) : parts_of(files);
}

std::vector<Files> seeds_of(const std::string& plugin) {
  if (plugin == "bigslice") return {files_at(SOURCE_DIR "/plugins/bigslice/sample/trace.json")};
  if (plugin == "chrome") return {thinned("plugins/chrome/sample/primes.json")};
  if (plugin == "ducc") return ducc_seeds();
  if (plugin == "hccl") {
    return {thinned("tests/fixtures/hccl/ranks"), thinned("tests/fixtures/hccl/merged")};
  }
  if (plugin == "pytorch") return {files_at(SOURCE_DIR "/tests/fixtures/pytorch")};
  if (plugin == "cromwell") return {thinned("plugins/cromwell/sample/metadata.json")};
  if (plugin == "otel") return {thinned("plugins/otel/sample/traces.jsonl")};
  if (plugin == "nextflow") return {thinned("plugins/nextflow/sample/trace.txt")};
  if (plugin == "parallel") return {thinned("plugins/parallel/sample/job.log")};
  if (plugin == "snakemake") return {thinned("plugins/snakemake/sample/benchmarks")};
  if (plugin == "slurm")
    return {thinned("plugins/slurm/sample/sacct.txt"),
            thinned("tests/fixtures/slurm/fixed-width.txt")};
  if (plugin == "spark") return spark_seeds();
  return {thinned("plugins/toil/sample/jobstore"), thinned("tests/fixtures/toil/sample-raw.json")};
}

}  // namespace fuzz
