// Ranks are joined from the innermost folders outwards, so those that share a folder stay together.
// Two sets of ranks are joined unless a rank is in both, or they were captured at different times.
#include "hccl/captures.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include "hccl/database_layout.hpp"
#include "hccl/rank_folder.hpp"

namespace hccl {
namespace {

// The ranks of one capture start within seconds. The rest is a margin for the servers' clocks.
constexpr std::int64_t longest_pause_ms = 15LL * 60 * 1000;

// Returns the path with a final slash, so that the paths below one folder sort next to each other.
std::string path_of(const sdk::Entry& folder) {
  std::string path(folder.path());
  return path.ends_with('/') ? path : path + '/';
}

// Returns the folder that msprof-analyze was run on, or to which its files were copied.
sdk::Entry owner_of(const sdk::Entry& merged_file) {
  const sdk::Entry folder = *merged_file.parent();
  return folder.name() == merged_folder ? folder.parent().value_or(folder) : folder;
}

// Converts the digits YYYYMMDDhhmmss, optionally followed by three digits of milliseconds.
sdk::Figure milliseconds_of(sdk::Figure timestamp) {
  constexpr std::int64_t least_to_the_second = 19'700'101'000'000;
  if (timestamp < least_to_the_second) return std::nullopt;
  constexpr std::int64_t most_to_the_second = 99'991'231'235'959;
  std::int64_t digits = *timestamp <= most_to_the_second ? *timestamp * 1000 : *timestamp;
  const auto take = [&](int base) {
    return static_cast<int>(std::exchange(digits, digits / base) % base);
  };
  const int ms = take(1000), second = take(100), minute = take(100), hour = take(100);
  const unsigned day = take(100), month = take(100);
  namespace chrono = std::chrono;
  const chrono::year_month_day date(chrono::year(take(10'000)), chrono::month(month),
                                    chrono::day(day));
  if (!date.ok()) return std::nullopt;
  const std::int64_t days = chrono::sys_days(date).time_since_epoch().count();
  return (((days * 24 + hour) * 60 + minute) * 60 + second) * 1000 + ms;
}

// Returns when the rank's first operator began. Unlike the folder's name, this has no time zone.
sdk::Figure first_operator_ms(const sdk::Entry& part) try {
  constexpr std::string_view key = "\"Start Timestamp(us)\":";
  const Entries outputs = RankFolder(part).outputs;
  const auto database = std::ranges::find_if(outputs, is_rank_database);
  sdk::Figure us;
  if (const auto file = file_named(outputs, rank_records_file)) {
    const std::string start = file->open_text().read_up_to(4096);
    const std::size_t at = start.find(key);
    if (at != std::string::npos) us = std::strtoll(start.c_str() + at + key.size(), nullptr, 10);
  } else if (database != outputs.end()) {
    us = first_start_us(*database);
  }
  return us > 0 ? sdk::Figure(*us / 1000) : std::nullopt;
} catch (const sdk::Error&) {
  return std::nullopt;  // the error is reported later, when the file is parsed
}

struct Capture {
  sdk::Entry folder;  // the innermost folder that contains all the parts
  Entries parts;
  std::set<Rank> ranks;
  sdk::Figure start_ms;

  void add(Capture other) {
    while (!path_of(other.folder).starts_with(path_of(folder))) {
      const auto above = folder.parent();
      if (!above) break;
      folder = *above;
    }
    parts.insert(parts.end(), other.parts.begin(), other.parts.end());
    ranks.merge(other.ranks);
    if (!start_ms) start_ms = other.start_ms;
  }
};

using Captures = std::vector<Capture>;

bool has_recurring_rank(std::span<const Capture> captures) {
  std::set<Rank> seen;
  return std::ranges::any_of(captures, [&](const Capture& each) {
    return std::ranges::any_of(each.ranks, [&](Rank rank) { return !seen.insert(rank).second; });
  });
}

// If a rank occurs several times, its first piece joins the first capture, its second the next...
void join_in_order(std::span<Capture> pieces, Captures& joined) {
  const std::size_t first = joined.size();
  std::map<Rank, std::size_t> uses;
  for (Capture& piece : pieces) {
    std::size_t number = 0;
    for (const Rank rank : piece.ranks) number = std::max(number, uses[rank]);
    for (const Rank rank : piece.ranks) uses[rank] = number + 1;
    first + number < joined.size() ? joined[first + number].add(std::move(piece))
                                   : joined.push_back(std::move(piece));
  }
}

// Folder names are in local time, so servers in different time zones can seem to be hours apart.
// The operators' own timestamps settle the question.
bool ran_together(const Capture& one, const Capture& other) {
  const sdk::Figure one_ms = first_operator_ms(one.parts.front());
  const sdk::Figure other_ms = first_operator_ms(other.parts.front());
  return one_ms && other_ms && std::abs(*one_ms - *other_ms) <= longest_pause_ms;
}

// Joins pieces into captures. It splits them at the longest pause until each part is one capture.
Captures joined(Captures pieces) {
  const bool has_times =
      std::ranges::all_of(pieces, [](auto& each) { return each.start_ms.has_value(); });
  if (has_times) std::ranges::stable_sort(pieces, {}, &Capture::start_ms);
  Captures captures;
  for (std::vector<std::span<Capture>> waiting{pieces}; !waiting.empty();) {
    const std::span<Capture> stretch = waiting.back();
    waiting.pop_back();
    std::size_t split = 0;
    std::int64_t pause_ms = 0;
    for (std::size_t i = 1; has_times && i < stretch.size(); ++i) {
      const std::int64_t before_ms = *stretch[i].start_ms - *stretch[i - 1].start_ms;
      // Among equal pauses choose the middle one, so that a long series is halved.
      if (before_ms < pause_ms || (before_ms == pause_ms && 2 * i > stretch.size())) continue;
      split = i;
      pause_ms = before_ms;
    }
    if ((pause_ms > 0 && has_recurring_rank(stretch)) ||
        (pause_ms > longest_pause_ms && !ran_together(stretch[split - 1], stretch[split]))) {
      waiting.insert(waiting.end(), {stretch.subspan(split), stretch.first(split)});
    } else {
      join_in_order(stretch, captures);
    }
  }
  return captures;
}

// Groups the rank folders that lie directly in one folder into captures.
Captures captures_within(const sdk::Entry& folder, const Entries& parts) {
  // Two folders with the same rank and time are copies. Profile later reads only one of them.
  std::map<std::pair<std::optional<Rank>, sdk::Figure>, Entries> copies;
  for (const sdk::Entry& part : parts) {
    const RankFolder own(part);
    copies[{own.rank, milliseconds_of(own.timestamp)}].push_back(part);
  }
  Captures pieces;
  for (auto& [key, same] : copies) {
    pieces.push_back({folder, std::move(same), {}, key.second});
    if (key.first) pieces.back().ranks.insert(*key.first);
    if (!key.second) pieces.back().start_ms = first_operator_ms(pieces.back().parts.front());
  }
  Captures captures = joined(std::move(pieces));
  for (Capture& capture : captures) {
    // A profile of a single device names no rank.
    if (capture.ranks.empty()) capture.ranks.insert(0);
  }
  return captures;
}

struct Folder {
  sdk::Entry entry;
  Entries parts;
};
using Folders = std::map<std::string, Folder>;

Captures captures_below(Folders::const_iterator first, Folders::const_iterator end) {
  if (std::next(first) == end) return captures_within(first->second.entry, first->second.parts);
  const std::string& path = first->first;
  const std::string shared(path.begin(), std::ranges::mismatch(path, std::prev(end)->first).in1);
  const std::size_t top_length = shared.rfind('/') + 1;
  Captures pieces;
  while (first != end) {
    auto next = std::next(first);
    if (first->first.size() > top_length) {
      const std::string below = first->first.substr(0, first->first.find('/', top_length) + 1);
      while (next != end && next->first.starts_with(below)) ++next;
    }
    std::ranges::move(captures_below(std::exchange(first, next), next), std::back_inserter(pieces));
  }
  return joined(std::move(pieces));
}

// If a capture missed some ranks and was then repeated with all of them, the two are one run.
// Profile reads the later folder of each rank, and warns of the earlier.
void fold_in_failed_attempt(Captures& captures) {
  if (captures.size() != 2) return;
  const std::set<Rank>&earlier = captures[0].ranks, &later = captures[1].ranks;
  const bool has_holes = *earlier.rbegin() - *earlier.begin() >= std::ssize(earlier);
  const bool is_repeated = earlier.size() < later.size() && std::ranges::includes(later, earlier);
  if (!has_holes || !is_repeated || !captures[0].start_ms ||
      captures[0].start_ms >= captures[1].start_ms)
    return;
  captures[0].add(std::move(captures[1]));
  captures.pop_back();
}

// Attaches each merged output to the latest capture in its folder, which is what msprof-analyze
// merges, or to the only capture further down. Otherwise the output becomes a separate run.
void add_merged_outputs(const Folders& outputs, Captures& captures) {
  std::multimap<std::string, std::size_t> without_output;  // by folder, and in order of time
  for (std::size_t i = 0; i < captures.size(); ++i)
    without_output.emplace(path_of(captures[i].folder), i);
  // The loop goes backwards, so a deeper output gets its ranks before an output above it can.
  for (auto output = outputs.rbegin(); output != outputs.rend(); ++output) {
    const auto& [path, folder] = *output;
    const auto is_below = [&, &top = path](auto place) {
      return place != without_output.end() && place->first.starts_with(top);
    };
    auto [own, further_down] = without_output.equal_range(path);
    if (own != further_down) {
      own = std::prev(further_down);
    } else if (!is_below(own) || is_below(std::next(own))) {
      captures.push_back({folder.entry, folder.parts});
      continue;
    }
    captures[without_output.extract(own).mapped()].add({folder.entry, folder.parts});
  }
}

}  // namespace

std::vector<sdk::Unit> runs_among(const Entries& parts) {
  Folders of_ranks, of_outputs;
  for (const sdk::Entry& part : parts) {
    const sdk::Entry home = part.is_folder()
                                ? rank_folder_of(part).parent().value_or(rank_folder_of(part))
                                : owner_of(part);
    Folders& folders = part.is_folder() ? of_ranks : of_outputs;
    folders.try_emplace(path_of(home), Folder{home}).first->second.parts.push_back(part);
  }
  Captures captures =
      of_ranks.empty() ? Captures() : captures_below(of_ranks.begin(), of_ranks.end());
  fold_in_failed_attempt(captures);
  add_merged_outputs(of_outputs, captures);

  std::ranges::stable_sort(captures, {}, [](const Capture& each) { return each.folder.path(); });
  std::vector<sdk::Unit> units;
  for (Capture& capture : captures) {
    capture.parts.insert(capture.parts.begin(), capture.folder);
    units.push_back(std::move(capture.parts));
  }
  return units;
}

}  // namespace hccl
