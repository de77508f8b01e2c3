#include "selection.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "log/event_stream.hpp"
#include "options.hpp"
#include "output/classic.hpp"
#include "text.hpp"

namespace spark {
namespace {

// As in the profiler, a rolling log counts as a subfolder.
bool lies_in_subfolder(const sdk::Claim& claim) {
  std::string_view below = claim.entry.path();
  below.remove_prefix(std::min(below.size(), claim.input.size()));
  if (below.starts_with('/')) below.remove_prefix(1);
  return !below.empty() && (claim.entry.is_folder() || contains(below, "/"));
}

// It comes before any job, so little is read. The warnings come when the log is read in full.
ApplicationStart start_of(const Log& log) {
  EventStream stream(log, {});
  stream.start_application([](const sdk::Warning&) {});
  while (const Event* event = stream.next()) {
    if (const auto* start = std::get_if<ApplicationStart>(event)) return *start;
    if (std::holds_alternative<JobStart>(*event) || std::holds_alternative<TaskEnd>(*event)) break;
  }
  return {};
}

// Those that are kept stay in their order.
void keep_by_age(std::vector<Log>& logs, Options::ByAge by_age) {
  std::vector<const Log*> ranked;
  for (const Log& log : logs) ranked.push_back(&log);
  std::ranges::stable_sort(ranked, [&](const Log* a, const Log* b) {
    if (by_age.newest) std::swap(a, b);
    return a->input.modified_ns() < b->input.modified_ns();
  });
  ranked.resize(std::min(ranked.size(), by_age.count));
  std::ranges::sort(ranked);
  std::vector<Log> kept;
  for (const Log* log : ranked) kept.push_back(*log);
  logs = std::move(kept);
}

void filter(std::vector<Log>& logs, const Options& options) {
  if (options.name_part) {
    std::erase_if(logs,
                  [&](const Log& log) { return !contains(log.input.name(), *options.name_part); });
  }
  if (options.by_age) keep_by_age(logs, *options.by_age);
  if (options.started_since_ms) {
    std::erase_if(logs,
                  [&](const Log& log) { return start_of(log).time_ms < options.started_since_ms; });
  }
}

// Two copies of one log would be written to the same files.
void reject_copies(std::vector<Log>& logs, const sdk::Call& call) {
  std::map<std::string, std::string_view> paths;
  std::erase_if(logs, [&](const Log& log) {
    const auto [first, added] =
        paths.try_emplace(folder_name(start_of(log), log.input.path()), log.input.path());
    if (!added) {
      call.reject(log.input.error(fmt::format("not written, as the folder {} is taken by {}",
                                              first->first, first->second)));
    }
    return !added;
  });
}

}  // namespace

std::vector<sdk::Unit> select_logs(const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
  const Options options = read_options(call);
  std::vector<sdk::Entry> entries;
  std::vector<sdk::Unit> units;
  for (const sdk::Claim& claim : claims) {
    if (claim.forced) {
      units.push_back({claim.entry});  // `parse` will say what is wrong with it
    } else if (options.recursive || !lies_in_subfolder(claim)) {
      entries.push_back(claim.entry);
    }
  }
  std::vector<Log> logs = logs_of(entries);
  filter(logs, options);
  if (logs.empty() && units.empty()) throw sdk::Error("no event log passes the filters");
  if (options.writes_folder && !options.combined) reject_copies(logs, call);

  for (const Log& log : logs) {
    if (!options.combined || &log == logs.data()) units.emplace_back();
    units.back().insert(units.back().end(), log.claims.begin(), log.claims.end());
  }
  return units;
}

}  // namespace spark
