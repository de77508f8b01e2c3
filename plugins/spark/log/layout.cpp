#include "log/layout.hpp"

#include <map>
#include <tuple>

#include <fmt/format.h>

#include "text.hpp"

namespace spark {
namespace {

struct Part {
  sdk::Entry file;
  std::string log;        // the same for all its parts
  std::int64_t position;  // in the order of reading
  bool numbered = false;  // the positions are 1, 2, 3...
  bool compact = false;
};

// "2026-04-12--09-30" as 202604120930.
std::optional<std::int64_t> date_number(std::string_view date) {
  std::string digits(date);
  std::erase(digits, '-');
  return contains(date, "--") ? whole_number(digits) : std::nullopt;
}

std::optional<Part> part_of(const sdk::Entry& file) {
  if (file.is_folder()) return std::nullopt;
  const std::string_view name = file.name();
  const std::string_view stem = name.substr(0, name.find('.'));  // Spark puts no dot in an id
  if (name == "eventlog" || name == "eventlog.gz") {
    return Part{file, "eventlog", std::numeric_limits<std::int64_t>::max()};
  }
  if (stem.starts_with("eventlog-")) {
    if (const auto date = date_number(*text_after(stem, "-"))) return Part{file, "eventlog", *date};
  }
  if (!stem.starts_with("events_")) return std::nullopt;
  const std::string_view rest = *text_after(stem, "_");
  const auto number = whole_number(rest.substr(0, rest.find('_')));
  const auto application = text_after(rest, "_");
  if (!number || *number < 1 || !application) return std::nullopt;
  return Part{file, "events_" + std::string(*application), *number, true,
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

Folder look_into(const sdk::Entry& entry) {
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
  return folder;
}

// One part that cannot be read must not cost the others.
int confidence_in(const Part& part) {
  try {
    return recognise_file(part.file).confidence;
  } catch (const sdk::Error&) {
    return ANALYZER_CONFIDENCE_NONE;
  }
}

void put_in_order(std::vector<Part> parts, Log& log) {
  // A compacted part stands for itself and all before it.
  std::ranges::stable_sort(
      parts, {}, [](const Part& part) { return std::tuple(part.position, !part.compact); });
  const Part* first = parts.data();
  for (const Part& part : parts) {
    if (part.compact && (!first->compact || part.position > first->position)) first = &part;
  }
  if (first->compact) {
    log.gaps.emplace_back(
        "the log was compacted, so its totals are partial",
        fmt::format("the jobs and executors that had ended by part {} are gone", first->position));
  }
  const Part* previous = nullptr;
  for (const Part& part : std::span(parts).subspan(first - parts.data())) {
    if (previous && previous->position == part.position) continue;  // an unpacked copy, say
    const std::int64_t expected = previous ? previous->position + 1 : 1;
    if (part.numbered && !part.compact && part.position > expected) {
      log.gaps.emplace_back("a part of the log is missing",
                            part.position == expected + 1
                                ? fmt::format("number {}", expected)
                                : fmt::format("numbers {} to {}", expected, part.position - 1));
    }
    log.files.push_back(part.file);
    previous = &part;
  }
}

}  // namespace

Recognition recognise(const sdk::Entry& entry) {
  if (is_status_file(entry)) {
    return {ANALYZER_CONFIDENCE_RELATED, "it only marks a rolling event log; name its folder"};
  }
  if (!entry.is_folder()) return recognise_file(entry);
  const Folder folder = look_into(entry);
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
  std::map<std::string, std::size_t> joinable;  // logs of single parts, by folder and name
  for (const sdk::Entry& claim : claims) {
    if (is_status_file(claim) && claims.size() > 1) continue;  // from a shell's `folder/*`
    const auto part = part_of(claim);
    std::size_t place = logs.size();
    if (part) {
      const std::string_view path = claim.path();
      const std::string_view folder = path.substr(0, path.rfind('/') + 1);
      std::size_t& known =
          joinable.try_emplace(std::string(folder) + part->log, place).first->second;
      // A file that is named twice gives two runs.
      const auto is_same = [&](const Part& other) { return other.file.path() == path; };
      if (known < place && std::ranges::any_of(parts[known], is_same)) known = place;
      place = known;
    }
    if (place == logs.size()) {
      logs.push_back({claim});
      parts.push_back(claim.is_folder() ? look_into(claim).parts : std::vector<Part>());
    } else {
      logs[place].input = claim.parent().value_or(claim);
    }
    logs[place].claims.push_back(claim);
    if (part) parts[place].push_back(*part);
  }
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (!parts[i].empty()) {
      put_in_order(std::move(parts[i]), logs[i]);
    } else if (!logs[i].input.is_folder()) {
      logs[i].files = {logs[i].input};
    }
  }
  return logs;
}

}  // namespace spark
