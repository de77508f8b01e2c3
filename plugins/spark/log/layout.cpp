#include "spark/log/layout.hpp"

#include <array>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {
namespace {

// The position of Databricks' current file, which has no date in its name and comes last.
constexpr std::int64_t undated = std::numeric_limits<std::int64_t>::max();

struct Part {
  sdk::Entry file;
  std::string log;        // identifies the log: the folder, plus the application id if any
  std::int64_t position;  // the parts are read in ascending position
  bool numbered = false;  // the positions are 1, 2, 3...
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
  if (!number || *number < 1 || !application) return std::nullopt;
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
  std::int64_t last = 0;
  for (const Part& part : parts) last = std::max(last, part.compact ? part.position : 0);
  if (last == 0) return;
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

}  // namespace spark
