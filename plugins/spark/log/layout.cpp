#include "spark/log/layout.hpp"

#include <array>
#include <map>
#include <set>
#include <tuple>

#include <analyzer/json.hpp>
#include <fmt/format.h>

#include "spark/log/decoder.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

namespace json = analyzer::json;

// A short first read is enough to accept most logs and reject most other formats. The long second
// read finds a log that starts with a vendor's event or in the middle of a line.
constexpr std::size_t first_read_bytes = 4 << 10;
constexpr std::size_t second_read_bytes = 512 << 10;

constexpr std::array event_prefixes{"SparkListener", "org.apache.spark.",
                                    "DBCEventLoggingListenerMetadata"};

bool is_json(std::string_view line) {
  const json::Node nothing;
  return json::Reader(nothing).read_text(line).state == json::Ending::complete;
}

// Returns the index of the first line that is a Spark event. Blank lines are not counted.
std::optional<int> first_event_line(std::string_view head, bool more_follows) {
  const std::vector<std::string_view> lines = sdk::split(head, '\n');
  int number = 0;
  for (const std::string_view& line : lines) {
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start == std::string_view::npos) continue;
    const bool runs_on = more_follows && &line == &lines.back();
    if (line[start] == '{' && starts_with_any(event_name(line), event_prefixes) &&
        (runs_on || is_json(line))) {
      return number;
    }
    ++number;
  }
  return std::nullopt;
}

// Matches an application id from YARN, a standalone cluster, a local master or Kubernetes.
bool is_named_like_log(std::string_view name) {
  constexpr std::array prefixes{"application_", "app-", "local-", "spark-"};
  return starts_with_any(name, prefixes) &&
         std::ranges::count_if(name, [](char each) { return each >= '0' && each <= '9'; }) >= 10;
}

Recognition explain(std::string_view head) {
  const std::size_t start = head.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return {ANALYZER_CONFIDENCE_NONE, "the file is empty"};
  head.remove_prefix(start);
  const std::size_t brace = std::min(head.find_first_not_of("[ \t\r\n"), head.size());
  if (!starts_with_any(event_name(head.substr(brace)), event_prefixes)) {
    return {
        ANALYZER_CONFIDENCE_NONE,
        "it is no Spark event log, whose lines begin like {\"Event\":\"SparkListener; it "
        "begins with '" +
            sdk::masked(head.substr(0, head.find('\n'))).substr(0, 40) +
            "'. Spark writes event logs to spark.eventLog.dir, if spark.eventLog.enabled is true"};
  }
  if (head.starts_with('[')) {
    return {ANALYZER_CONFIDENCE_RELATED,
            "Spark's events were put in a JSON array; restore one to a line with `jq -c '.[]'`"};
  }
  if (head.starts_with("{\n") || head.starts_with("{\r\n")) {
    return {
        ANALYZER_CONFIDENCE_RELATED,
        "Spark's events were indented over several lines; restore one to a line with `jq -c .`"};
  }
  return {ANALYZER_CONFIDENCE_RELATED,
          "line 1: it starts like a Spark event log, but no line is one whole event"};
}

// Looks at the file's first lines, so any name is accepted. Throws if the file cannot be read.
Recognition recognise_file(const sdk::Entry& file) {
  sdk::Stream stream = file.open_text();
  std::string head = stream.read_up_to(first_read_bytes);
  const bool has_lines = contains(head, "\n");
  if (has_lines && first_event_line(head.substr(0, head.rfind('\n')), false) == 0) {
    return {ANALYZER_CONFIDENCE_CERTAIN};
  }
  if (contains(head, "\":")) head += stream.read_up_to(second_read_bytes - head.size());
  const auto line = first_event_line(head, head.size() == second_read_bytes);
  if (head.empty() && is_named_like_log(file.name()))
    return {ANALYZER_CONFIDENCE_RELATED, "the file is empty"};
  if (!line || head.starts_with('[')) return explain(head);
  return {line == 0 ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_LIKELY};
}

// The position of Databricks' current file, which has no date in its name and comes last.
constexpr std::int64_t undated = std::numeric_limits<std::int64_t>::max();

struct Part {
  sdk::Entry file;
  std::string log;        // identifies the log: the folder, plus the application id if any
  std::int64_t position;  // the parts are read in ascending position
  bool numbered = false;  // the positions count up from 1 or, on EMR Serverless, from 0
  bool compact = false;
};

// Turns "2026-04-12--09-30" into 202604120930.
std::optional<std::int64_t> date_number(std::string_view date) {
  std::string digits(date);
  std::erase(digits, '-');
  return contains(date, "--") ? whole_number(digits) : std::nullopt;
}

std::optional<Part> part_of(const sdk::Entry& file) {
  if (file.is_folder()) return std::nullopt;
  const std::string_view name = file.name();
  const std::string_view stem = name.substr(0, name.find('.'));  // Spark puts no dot in an id
  const std::string folder(file.path().substr(0, file.path().rfind('/') + 1));
  if (stem == "eventlog") return Part{file, folder, undated};
  if (stem.starts_with("eventlog-")) {
    if (const auto date = date_number(*text_after(stem, "-"))) return Part{file, folder, *date};
  }
  if (!stem.starts_with("events_")) return std::nullopt;
  const std::string_view rest = *text_after(stem, "_");
  const auto number = whole_number(rest.substr(0, rest.find('_')));
  const auto application = text_after(rest, "_");
  if (!number || *number < 0 || !application) return std::nullopt;
  return Part{file, folder + "_" + std::string(*application), *number, true,
              contains(name, ".compact")};
}

bool is_status_file(const sdk::Entry& entry) {
  return entry.name().starts_with("appstatus_") && entry.stored_bytes() == 0;
}

struct Folder {
  std::vector<Part> parts;
  bool has_status_file = false;
  bool has_other_entries = false;
};

Folder scan_folder(const sdk::Entry& entry) {
  Folder folder;
  for (const sdk::Entry& child : entry.list()) {
    if (child.name().starts_with('.')) continue;
    const auto part = part_of(child);
    if (part && (folder.parts.empty() || part->log == folder.parts.front().log)) {
      folder.parts.push_back(*part);
    } else if (is_status_file(child)) {
      folder.has_status_file = true;
    } else {
      folder.has_other_entries = true;
      break;
    }
  }
  // Without a dated part beside it, `eventlog` is an ordinary log that happens to have that name.
  if (std::ranges::count(folder.parts, undated, &Part::position) == std::ssize(folder.parts)) {
    folder.parts.clear();
  }
  return folder;
}

// An unreadable part must not prevent the other parts from being read.
int confidence_in(const Part& part) {
  try {
    return recognise_file(part.file).confidence;
  } catch (const sdk::Error&) {
    return ANALYZER_CONFIDENCE_NONE;
  }
}

// Matches names such as NAME.zstd.bak or NAME.zstd~, whose suffix is not Spark's or a compressor's.
bool is_backup(std::string_view name) {
  constexpr std::array endings{"zstd", "lzf", "snappy", "compact", "inprogress"};
  const std::vector<std::string_view> parts = sdk::split(sdk::uncompressed_name(name), '.');
  return parts.size() > 1 && !is_one_of(parts.back(), endings);
}

// Of two files for one part, the lower rank is read: the compressed original, unless it is empty.
auto rank_of(const Part& part) {
  const std::string_view name = part.file.name();
  return std::tuple(part.position, part.file.stored_bytes() == 0, is_backup(name),
                    -std::ssize(name));
}

// A compacted part replaces all parts up to its number, once it has been written completely.
void apply_compaction(std::vector<Part>& parts, Log& log) {
  const auto is_unfinished = [](const Part& part) {
    return part.compact &&
           (part.file.stored_bytes() == 0 || contains(part.file.name(), ".compact.inprogress"));
  };
  if (!std::ranges::all_of(parts, is_unfinished)) std::erase_if(parts, is_unfinished);
  std::int64_t last = -1;
  for (const Part& part : parts) last = std::max(last, part.compact ? part.position : -1);
  if (last < 0) return;
  std::erase_if(parts, [&](const Part& part) {
    return part.position < last || (part.position == last && !part.compact);
  });
  log.warnings.push_back(
      {"the log was compacted, so its totals are partial",
       fmt::format("the jobs and executors that had ended by part {} are gone", last)});
}

void order_parts(std::vector<Part> parts, Log& log) {
  // A single file may have a part's name by chance, so do not report earlier parts as missing. If
  // the log does lack its start, describe_run() warns.
  const bool alone = !log.input.is_folder();
  apply_compaction(parts, log);
  std::ranges::stable_sort(parts, {}, rank_of);
  std::int64_t previous = 0;
  for (const Part& part : parts) {
    if (!log.files.empty() && part.position == previous) {
      log.warnings.push_back(
          {"two files hold one part of the log",
           fmt::format("read {}, and not {}", log.files.back().name(), part.file.name()), false});
      continue;
    }
    if (part.numbered && !part.compact && !alone && part.position - 1 > previous) {
      log.warnings.push_back(
          {missing_part, part.position - 2 == previous
                             ? fmt::format("number {}", previous + 1)
                             : fmt::format("numbers {} to {}", previous + 1, part.position - 1)});
    }
    log.files.push_back(part.file);
    previous = part.position;
  }
}

}  // namespace

Recognition recognise(const sdk::Entry& entry) {
  if (is_status_file(entry)) {
    // Below RELATED, so that there is no warning: skipping this file loses no run.
    return {ANALYZER_CONFIDENCE_RELATED - 1, "it only marks a rolling event log; name its folder"};
  }
  if (!entry.is_folder()) return recognise_file(entry);
  const Folder folder = scan_folder(entry);
  if (!folder.has_other_entries) {
    for (const Part& part : folder.parts) {
      if (confidence_in(part) > ANALYZER_CONFIDENCE_RELATED) return {ANALYZER_CONFIDENCE_CERTAIN};
    }
    if (folder.has_status_file) {
      return {ANALYZER_CONFIDENCE_RELATED,
              "this rolling event log has no part with an event in it"};
    }
  }
  return {ANALYZER_CONFIDENCE_NONE, "it holds no Spark event log"};
}

std::vector<Log> logs_of(const std::vector<sdk::Entry>& claims) {
  std::vector<Log> logs;
  std::vector<std::vector<Part>> parts;
  std::set<std::string> with_positions;
  for (const sdk::Entry& claim : claims) {
    const auto part = part_of(claim);
    if (part && part->position != undated) with_positions.insert(part->log);
  }
  std::map<std::string_view, int> mentions;  // a file that is named twice gives two runs
  std::map<std::pair<std::string, int>, std::size_t> log_indexes;
  for (const sdk::Entry& claim : claims) {
    if (is_status_file(claim) && claims.size() > 1) continue;  // from a shell's `folder/*`
    auto part = part_of(claim);
    if (part && !with_positions.contains(part->log)) part.reset();
    std::size_t index = logs.size();
    if (part) {
      index = log_indexes.try_emplace({part->log, ++mentions[claim.path()]}, index).first->second;
    }
    if (index == logs.size()) {
      logs.push_back({claim});
      parts.push_back(claim.is_folder() ? scan_folder(claim).parts : std::vector<Part>());
    } else {
      logs[index].input = claim.parent().value_or(claim);
    }
    logs[index].claims.push_back(claim);
    if (part) parts[index].push_back(*part);
  }
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (!parts[i].empty()) {
      order_parts(std::move(parts[i]), logs[i]);
    } else if (!logs[i].input.is_folder()) {
      logs[i].files = {logs[i].input};
    }
  }
  return logs;
}

std::optional<bool> is_in_progress(const Log& log) {
  const auto is_marked = [](const sdk::Entry& each) {
    return each.name().ends_with(".inprogress");
  };
  if (!log.input.is_folder()) return is_marked(log.input) ? std::optional(true) : std::nullopt;
  const std::vector<sdk::Entry> entries = log.input.list();
  const auto status = std::ranges::find_if(entries, is_status_file);
  return status == entries.end() ? std::nullopt : std::optional(is_marked(*status));
}

}  // namespace spark
