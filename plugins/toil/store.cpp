#include "toil/store.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "toil/failure_log.hpp"
#include "toil/pending_jobs.hpp"
#include "toil/pickle.hpp"
#include "toil/stats_file.hpp"
#include "toil/summary.hpp"

namespace toil {
namespace {

constexpr std::string_view config_path = "files/shared/config.pickle";
constexpr std::string_view stats_prefix = "stats";
constexpr std::string_view new_suffix = ".new";
// A piece is large enough to be worth a thread, and small enough to keep the threads balanced.
constexpr std::size_t files_per_piece = 128;

struct ListedFile {
  ListedFile(std::string_view stem, const sdk::Entry& file) : name(stem), entry(file) {
    for (std::size_t i = stats_prefix.size(); i < stats_prefix.size() + sizeof prefix; ++i) {
      prefix = prefix << 8U | (i < name.size() ? static_cast<unsigned char>(name[i]) : 0U);
    }
  }

  // Sorts in the same order as the name, but usually avoids the cache miss of reading the name.
  std::pair<std::uint64_t, std::string_view> key() const { return {prefix, name}; }

  std::string_view name;  // without ".new"
  // The first eight bytes of the name after "stats".
  std::uint64_t prefix = 0;
  sdk::Entry entry;
  bool moved = false;
};

// A listing is sorted by name.
using Listing = std::vector<ListedFile>;

std::string_view without_new(std::string_view name) {
  return name.ends_with(new_suffix) ? name.substr(0, name.size() - new_suffix.size()) : name;
}

bool is_inbox_or_archive(std::string_view name) { return name == "inbox" || name == "archive"; }

// When a folder is full, Toil continues in subfolders that are named by one letter or digit.
bool is_overflow(std::string_view name) {
  return name.size() == 1 && std::isalnum(static_cast<unsigned char>(name[0]));
}

// If both listings have a name, the entry from `later` wins.
Listing merged(const Listing& earlier, const Listing& later) {
  Listing both;
  both.reserve(earlier.size() + later.size());
  std::ranges::set_union(later, earlier, std::back_inserter(both), {}, &ListedFile::key,
                         &ListedFile::key);
  return both;
}

Listing merged(std::span<const Listing> parts) {
  if (parts.size() == 1) return parts.front();
  return merged(merged(parts.first(parts.size() / 2)), merged(parts.subspan(parts.size() / 2)));
}

// In a flat store, ".new" marks a file that the leader has read. In inbox/ and archive/, which Toil
// 8 added, it marks a file that is still being written. With a sink, subfolders are listed in
// parallel.
Listing list_stats(const sdk::Entry& folder, bool in_box, sdk::Sink* sink) {
  in_box = in_box || is_inbox_or_archive(folder.name());
  Listing own;
  std::vector<sdk::Entry> boxes;
  std::vector<sdk::Entry> overflows;
  for (const sdk::Entry& entry : folder.list()) {
    const std::string_view name = entry.name();
    if (entry.is_folder()) {
      if (is_inbox_or_archive(name)) boxes.push_back(entry);
      if (is_overflow(name)) overflows.push_back(entry);
    } else if (name.starts_with(stats_prefix) && !(in_box && name.ends_with(new_suffix))) {
      own.emplace_back(without_new(name), entry);
    }
  }
  if (!in_box) {
    std::ranges::stable_sort(own, {}, &ListedFile::key);
    const auto is_same = [](const ListedFile& a, const ListedFile& b) { return a.name == b.name; };
    own.erase(std::unique(own.begin(), own.end(), is_same), own.end());
  }
  std::vector<Listing> parts(overflows.size());
  const auto list_overflow = [&](std::size_t i, auto&...) {
    parts[i] = list_stats(overflows[i], in_box, nullptr);
  };
  if (sink) sink->parallel_for(parts.size(), list_overflow);
  for (std::size_t i = 0; !sink && i < parts.size(); ++i) list_overflow(i);
  parts.push_back(std::move(own));
  // List inbox/ before archive/, so that a file that the leader moves meanwhile is not missed.
  for (; !boxes.empty(); boxes.pop_back()) parts.push_back(list_stats(boxes.back(), in_box, sink));
  return merged(parts);
}

// A folder fills up before it overflows, so there is no need to look into its subfolders.
bool holds_stats_files(const std::optional<sdk::Entry>& folder) {
  if (!folder || !folder->is_folder()) return false;
  const auto holds_any = [](const std::optional<sdk::Entry>& each) {
    return each && each->is_folder() && std::ranges::any_of(each->list(), has_stats_name);
  };
  return holds_any(folder) || holds_any(folder->find("inbox")) ||
         holds_any(folder->find("archive"));
}

// Drops the copies that an editor or file manager leaves, such as "statsID~" or "statsID (1)".
void drop_copies(Listing& listing, sdk::Sink& sink) {
  Listing kept;
  kept.reserve(listing.size());
  for (const ListedFile& each : listing) {
    const bool is_copy = !kept.empty() && kept.back().prefix == each.prefix &&
                         has_stats_name(kept.back().entry) &&
                         each.name.starts_with(kept.back().name);
    if (is_copy) sink.warn({.file = each.entry, .cause = "skipped a copy of a stats file"});
    if (!is_copy) kept.push_back(each);
  }
  listing = std::move(kept);
}

// A file that was skipped has no name in the result.
std::vector<StatsFile> read_stats(const sdk::Entry& stats, bool keep_messages, sdk::Sink& sink) {
  Listing listing = list_stats(stats, false, &sink);
  drop_copies(listing, sink);
  std::vector<StatsFile> files(listing.size());
  const auto read_item = [&](StatsFileReader& reader, std::size_t i, sdk::Sink& own) {
    try {
      if (auto file = reader.read(listing[i].entry, own)) {
        (files[i] = std::move(*file)).name = listing[i].name;
      }
    } catch (const sdk::Error& error) {
      if (error.status() != ANALYZER_MISSING || std::exchange(listing[i].moved, true)) {
        own.warn({.cause = "skipped a stats file", .detail = error.what(), .incomplete = true});
      }
    }
  };
  const auto read_piece = [&](std::size_t piece, sdk::Sink& own) {
    StatsFileReader reader(keep_messages);
    const std::size_t end = std::min(files.size(), (piece + 1) * files_per_piece);
    for (std::size_t i = piece * files_per_piece; i < end; ++i) read_item(reader, i, own);
  };
  sink.parallel_for((files.size() + files_per_piece - 1) / files_per_piece, read_piece);

  // A running leader moves each file at most once, so a second listing finds the files that moved.
  const Listing later = std::ranges::any_of(listing, &ListedFile::moved)
                            ? list_stats(stats, false, &sink)
                            : Listing();
  StatsFileReader reader(keep_messages);
  for (std::size_t i = 0; i < listing.size(); ++i) {
    if (!listing[i].moved) continue;
    const auto found = std::ranges::lower_bound(later, listing[i].key(), {}, &ListedFile::key);
    if (found != later.end() && found->name == listing[i].name) listing[i].entry = found->entry;
    read_item(reader, i, sink);
  }
  return files;
}

std::map<std::string, std::string> read_config(const std::optional<sdk::Entry>& config,
                                               const sdk::Entry& input, sdk::Sink& sink) {
  // Each byte of the pickle can use this much memory. A real config has a few kilobytes.
  constexpr std::size_t item_bytes = 64;
  const std::size_t max_bytes = sdk::limits().record_bytes / item_bytes;
  constexpr std::string_view effect = "the settings are unknown, and default cores are taken as 1";
  if (!config) {
    sink.warn({.file = input, .cause = "files/shared/config.pickle is missing", .detail = effect});
    return {};
  }
  try {
    const std::string pickle = config->open_binary().read_up_to(max_bytes + 1);
    if (pickle.size() > max_bytes) throw sdk::Error(sdk::limits().too_long("what it may hold"));
    auto attributes = unpickle(pickle).attributes;
    if (!attributes.contains("defaultCores")) throw sdk::Error("it has no defaultCores");
    return attributes;
  } catch (const sdk::Error& error) {
    sink.warn({config, error.place(), error.what(), effect});
    return {};
  }
}

void load_settings(const std::map<std::string, std::string>& config, Store& store) {
  const auto get = [&](const std::string& key) {
    const auto found = config.find(key);
    return found == config.end() ? std::nullopt : std::optional(found->second);
  };
  store.settings = {get("batchSystem"), get("defaultMemory"), get("defaultCores"),
                    core_limit(get("maxCores"))};
  store.default_cores = std::max(0.0, number_in(store.settings.default_cores).value_or(1));
  store.workflow_id = get("workflowID").value_or("");
  store.restarts = std::max<std::int64_t>(
      0, sdk::whole_number(get("workflowAttemptNumber").value_or("")).value_or(0));
  // Copy only these settings, because others may hold credentials.
  for (const char* key : {"defaultDisk", "maxMemory", "maxDisk", "max_jobs", "maxLocalJobs",
                          "max_local_jobs", "retryCount", "disableChaining", "caching", "scale"}) {
    if (const auto value = core_limit(get(key))) store.other_settings[key] = *value;
  }
}

// The leader leaves one of these empty files. After a successful restart, both exist.
sdk::Outcome outcome_of(const sdk::Entry& top) {
  if (top.find("files/shared/succeeded.log")) return sdk::Outcome::succeeded;
  return top.find("files/shared/failed.log") ? sdk::Outcome::failed : sdk::Outcome::unknown;
}

// Each leader writes pid.log when it starts. When it ends, it writes its record, and then the file
// that gives the outcome unless it was interrupted. Files that are older than pid.log are those of
// the attempt before a restart.
void read_state(const std::optional<sdk::Entry>& top, Store& store, sdk::Sink& sink) {
  const auto modified_ns = [&](const char* path) {
    const auto file = top ? top->find(path) : std::nullopt;
    return file ? file->modified_ns() : std::nullopt;
  };
  // Copying a store mixes up its time stamps, so rely on them only after a restart.
  const std::int64_t start_ns =
      store.restarts > 0 ? modified_ns("files/shared/pid.log").value_or(0) : 0;
  const auto records_since = [&](std::int64_t time_ns) {
    return std::ranges::count_if(
        store.files, [&](const StatsFile& file) { return file.leader_end_ns >= time_ns; });
  };
  const bool has_record = records_since(start_ns) > 0 || records_since(0) > store.restarts;
  const bool has_outcome = modified_ns("files/shared/succeeded.log") ||
                           modified_ns("files/shared/failed.log") >= start_ns;
  if (has_outcome) return;
  if (has_record) return sink.warn({.cause = "the outcome is not recorded", .incomplete = true});
  store.state = sdk::RunState::running;
  store.outcome = sdk::Outcome::unknown;
  if (top) store.pending_jobs = read_pending_jobs(*top, store.files);
}

// Counts restarts from the leaders' records, in case config.pickle does not count them. A killed
// leader leaves no record, but then the jobs span far longer than the recorded leaders' time.
void count_restarts(Store& store) {
  constexpr double clock_difference_s = 300;
  const auto leaders = std::ranges::count_if(
      store.files, [](const StatsFile& file) { return file.total_time_s.has_value(); });
  const auto leaders_s = leader_total(store, &StatsFile::total_time_s);
  const double jobs_s = static_cast<double>(store.jobs_span_ns) / ns_per_s;
  const bool lacks_leader = leaders_s && jobs_s > *leaders_s + clock_difference_s;
  store.restarts = std::max<std::int64_t>({store.restarts, leaders - 1, lacks_leader ? 1 : 0});
}

}  // namespace

void warn_if_incomplete(const sdk::Entry& input, RecordsFound found, sdk::Sink& sink) {
  if (!found.jobs) {
    sink.warn({.file = input,
               .cause = "there are no job records",
               .detail = found.failed_workers
                             ? "workers failed before they finished a job"
                             : "before 8.1, Toil records jobs only if it is run with --stats"});
  } else if (!found.leader) {
    sink.warn({.file = input,
               .cause = "the run is incomplete",
               .detail = "there is no leader record, so it was still running or was killed",
               .incomplete = true});
  }
}

bool has_stats_name(const sdk::Entry& file) {
  constexpr std::size_t id_digits = 32;
  const std::string_view name = without_new(file.name());
  return !file.is_folder() && name.starts_with(stats_prefix) &&
         name.size() == stats_prefix.size() + id_digits &&
         name.find_first_not_of("0123456789abcdef", stats_prefix.size()) == std::string_view::npos;
}

bool belongs_to_store(const sdk::Entry& folder, const sdk::Entry& entry) {
  const std::string_view name = entry.name();
  if (name.starts_with(stats_prefix) || name.starts_with('.') || is_inbox_or_archive(name))
    return true;
  if (!entry.is_folder()) return false;
  if (name == "files" || name == "jobs" || name == "tmp") return folder.name() != "stats";
  const auto is_own = [](const sdk::Entry& each) {
    return each.name().starts_with(stats_prefix) || (each.is_folder() && is_overflow(each.name()));
  };
  return is_overflow(name) && std::ranges::all_of(entry.list(), is_own);
}

std::optional<StoreLayout> find_store(const sdk::Entry& folder) {
  const auto stats = folder.find("stats");
  // Without config.pickle, require a stats folder that holds nothing but Toil's files.
  const auto is_own = [&](const sdk::Entry& each) { return belongs_to_store(*stats, each); };
  if (folder.find(config_path) ||
      (holds_stats_files(stats) && std::ranges::all_of(stats->list(), is_own))) {
    return StoreLayout{folder, stats && stats->is_folder() ? stats : std::nullopt};
  }
  const auto parent = folder.parent();
  // inbox/ or archive/ holds only part of the run, so read the whole stats folder.
  if (is_inbox_or_archive(folder.name()) && parent && parent->name() == "stats")
    return find_store(*parent);
  if (holds_stats_files(folder) ||
      (folder.name() == "stats" && parent && parent->find(config_path))) {
    return StoreLayout{parent, folder};
  }
  return std::nullopt;
}

Store read_store(const StoreLayout& layout, const sdk::Entry& input, bool keep_messages,
                 sdk::Sink& sink) {
  const auto config = layout.top ? layout.top->find(config_path) : std::nullopt;
  Store store{.name = std::string(config ? layout.top->name() : input.name()),
              .outcome = layout.top ? outcome_of(*layout.top) : sdk::Outcome::unknown};
  load_settings(read_config(config, input, sink), store);
  if (layout.stats) store.files = read_stats(*layout.stats, keep_messages, sink);
  store.has_skipped_files =
      std::erase_if(store.files, [](const StatsFile& file) { return file.name.empty(); }) > 0;
  if (config) read_failure_reasons(*layout.top, store, sink);
  RecordsFound found;
  for (const StatsFile& file : store.files) {
    found.jobs = found.jobs || !file.jobs.empty();
    found.leader = found.leader || file.total_time_s;
    found.failed_workers = found.failed_workers || file.worker_failed();
  }
  if (input.is_watched()) read_state(layout.top, store, sink);
  if (store.state == sdk::RunState::ended) warn_if_incomplete(input, found, sink);
  store.jobs_span_ns = span_of_jobs_ns(store);
  count_restarts(store);
  if (store.restarts > 0 && store.state == sdk::RunState::ended) {
    sink.warn({.file = input,
               .cause = "the workflow was restarted",
               .detail = "its wall time covers all its jobs and the pause, while Toil's total run "
                         "time counts only the leaders that ended in order"});
  }
  return store;
}

}  // namespace toil
