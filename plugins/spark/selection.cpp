#include "spark/selection.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "spark/log/event_stream.hpp"
#include "spark/options.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

// As in the profiler, a rolling log counts as a subfolder.
bool is_in_subfolder(const sdk::Claim& claim) {
  std::string_view below = claim.entry.path();
  below.remove_prefix(std::min(below.size(), claim.input.size()));
  if (below.starts_with('/')) below.remove_prefix(1);
  return !below.empty() && (claim.entry.is_folder() || contains(below, "/"));
}

// ApplicationStart precedes any job, so little is read. The full read gives the warnings later.
Figure start_ms_of(const Log& log) {
  EventStream stream(log, {});
  stream.start_application([](const sdk::Warning&) {});
  while (const Event* event = stream.next()) {
    if (const auto* start = std::get_if<ApplicationStart>(event)) return start->time_ms;
    if (std::holds_alternative<JobStart>(*event) || std::holds_alternative<TaskEnd>(*event)) break;
  }
  return std::nullopt;
}

// Use the files' times, since a folder's modification time does not change when a part grows.
Figure changed_ns(const Log& log) {
  Figure latest;
  for (const sdk::Entry& file : log.files) latest = std::max(latest, file.modified_ns());
  return latest;
}

bool name_contains(const Log& log, std::string_view part) {
  const auto matches = [&](const sdk::Entry& entry) { return contains(entry.name(), part); };
  return matches(log.input) || std::ranges::any_of(log.claims, matches);
}

// Keeps the newest or oldest logs, in their original order.
void keep_by_age(std::vector<Log>& logs, Options::ByAge by_age) {
  std::vector<const Log*> ranked;
  for (const Log& log : logs) ranked.push_back(&log);
  std::ranges::stable_sort(ranked, [&](const Log* a, const Log* b) {
    if (by_age.newest) std::swap(a, b);
    return changed_ns(*a) < changed_ns(*b);
  });
  ranked.resize(std::min(ranked.size(), by_age.count));
  std::ranges::sort(ranked);
  std::vector<Log> kept;
  for (const Log* log : ranked) kept.push_back(*log);
  logs = std::move(kept);
}

void filter(std::vector<Log>& logs, const Options& options) {
  std::erase_if(logs, [&](const Log& log) { return !name_contains(log, options.name_part); });
  if (options.by_age) keep_by_age(logs, *options.by_age);
  if (options.started_since_ms) {
    std::erase_if(logs,
                  [&](const Log& log) { return start_ms_of(log) < options.started_since_ms; });
  }
}

}  // namespace

std::vector<sdk::Unit> select_logs(const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
  const Options options = read_options(call);
  std::vector<sdk::Entry> entries;
  std::vector<sdk::Unit> units;
  for (const sdk::Claim& claim : claims) {
    if (claim.forced) {
      units.push_back({claim.entry});  // parse() will report why it is not an event log
    } else if (options.recursive || !is_in_subfolder(claim)) {
      entries.push_back(claim.entry);
    }
  }
  std::vector<Log> logs = logs_of(entries);
  const std::size_t found = logs.size();
  filter(logs, options);
  if (logs.empty() && units.empty()) {
    throw sdk::Error(found == 0 && !options.recursive
                         ? "--no-recursion leaves no event log; a rolling one counts as a subfolder"
                         : fmt::format("no event log passes the filters, of {} found", found));
  }

  sdk::Unit combined;
  for (const Log& log : logs) {
    const bool joins = options.combined && recognise(log.claims.front()).problem.empty();
    sdk::Unit& unit = joins ? combined : units.emplace_back();
    unit.insert(unit.end(), log.claims.begin(), log.claims.end());
  }
  if (!combined.empty()) units.push_back(std::move(combined));
  return units;
}

}  // namespace spark
