#include "engine/scan_dispatcher.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "engine/discovery.hpp"

namespace analyzer {
namespace {

constexpr std::size_t max_paths_per_job = 32;
// A plugin that has claimed nothing is dropped after this many failures. Each fault costs a new
// worker, and each timeout costs the whole time limit.
constexpr std::int64_t max_faults = 10;
constexpr std::int64_t max_timeouts = 3;
// Each exclusion of an archive's member means unpacking that archive again.
constexpr std::size_t max_exclusions = 20;

std::string cache_key(const std::string& path, bool is_named) {
  return (is_named ? "named " : "found ") + path;
}

// Returns the paths whose change makes a cached scan out of date.
Strings cache_dependencies(const std::string& path, const PathScan& scan) {
  if (!scan.resolved_path.empty()) return {scan.resolved_path, path};
  if (!scan.depends_on_folder) return {path};
  const std::string folder = std::filesystem::path(path).parent_path();
  return {path, folder.empty() ? "." : folder};
}

bool remove_plugin(ScanJob& job, const std::string& name) {
  return std::erase_if(job.plugins, [&](const PluginRef& each) { return each.name == name; }) > 0;
}

}  // namespace

std::vector<PathScan> ScanDispatcher::scan(std::span<const std::string> paths, bool are_named) {
  job_.are_named = are_named;
  std::vector<PathScan> scans(paths.size());
  std::vector<std::size_t> uncached;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (auto cached =
            cache_ ? cache_->find_scan(cache_key(paths[i], are_named), {paths[i]}) : std::nullopt) {
      note_claims(scans[i] = std::move(*cached));
    } else {
      uncached.push_back(i);
    }
  }
  for (std::span<const std::size_t> waiting = uncached; !waiting.empty();)
    scan_next(paths, waiting, scans);
  return scans;
}

// Answers are used in the order of the paths, so the number of workers does not affect the result.
void ScanDispatcher::scan_next(std::span<const std::string> paths,
                               std::span<const std::size_t>& waiting,
                               std::vector<PathScan>& scans) {
  const std::size_t per_job =
      std::clamp<std::size_t>(waiting.size() / 8 / pool_.cores(), 1, max_paths_per_job);
  std::vector<ScanJob> jobs;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    if (i % per_job == 0) jobs.push_back(job_);
    jobs.back().paths.push_back(paths[waiting[i]]);
  }
  auto answers = pool_.run_all(jobs, WorkerPool::Until::first_fault);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    auto* reply = std::get_if<ScanJob::Reply>(&answers[i]);
    for (std::size_t at = 0; at < jobs[i].paths.size(); ++at) {
      // A plugin has just been left out, so the remaining answers are out of date.
      if (job_.plugins.size() != jobs[i].plugins.size()) return;
      const std::string& path = jobs[i].paths[at];
      PathScan& scan = scans[waiting.front()];
      waiting = waiting.subspan(1);
      scan = reply
                 ? std::move(reply->scans[at])
                 : scan_with_retries(path, per_job == 1 ? std::optional(answers[i]) : std::nullopt);
      note_claims(scan);
      if (cache_ && reply && reply->is_cacheable && job_.plugins.size() == plugin_count_) {
        cache_->keep_scan(cache_key(path, job_.are_named), cache_dependencies(path, scan), scan);
      }
    }
  }
}

PathScan ScanDispatcher::scan_with_retries(const std::string& path,
                                           std::optional<Answer<ScanJob::Reply>> answer) {
  ScanJob job = job_;
  job.paths = {path};
  std::vector<Failure> faults;
  PathScan scan;
  for (;; answer.reset()) {
    if (!answer) answer = pool_.run(job);
    if (auto* reply = std::get_if<ScanJob::Reply>(&*answer)) {
      scan = std::move(reply->scans.front());
      break;
    }
    const Failure& failure = std::get<Failure>(*answer);
    if (failure.plugin.empty()) {
      scan.skipped.push_back(skipped_from(path, "", failure));
      break;
    }
    faults.push_back(failure);
    // After failing on one member of an archive, the plugin is still asked about the others.
    const Exclusion member{failure.plugin, failure.path};
    if (failure.path.size() > path.size() && job.exclusions.size() < max_exclusions &&
        std::ranges::count(job.exclusions, member) == 0) {
      job.exclusions.push_back(member);
    } else {
      remove_plugin(job, failure.plugin);
    }
  }
  note_claims(scan);
  for (const Failure& failure : faults) {
    count_fault(failure.path.size() > path.size() ? failure.path : path, failure, scan);
  }
  return scan;
}

void ScanDispatcher::count_fault(const std::string& path, const Failure& failure, PathScan& scan) {
  const std::string& name = failure.plugin;
  FaultyPlugin& plugin =
      faulty_.try_emplace(name, FaultyPlugin{name, failure.message}).first->second;
  // If no other plugin claims the file, it may be this plugin's log, so report the fault.
  const bool is_lost = std::erase_if(scan.skipped, [&](const Skipped& each) {
                         return each.path == path && each.kind == Skipped::stray;
                       }) > 0;
  if (is_lost || !scan.skipped.empty()) {
    scan.skipped.push_back(skipped_from(path, name, failure));
  } else if (plugin.first_harmless_fault.empty()) {
    plugin.first_harmless_fault = failure.message;
  }
  ++plugin.faults;
  plugin.timeouts += failure.timed_out ? 1 : 0;
  const bool keeps_failing = plugin.faults >= max_faults || plugin.timeouts >= max_timeouts;
  if (!keeps_failing || have_claimed_.contains(name) || !remove_plugin(job_, name)) return;
  Failure last = failure;
  last.message = fmt::format(
      "is left out from here on: it {}, has now failed {} times, and has claimed nothing",
      failure.message, plugin.faults);
  scan.skipped.push_back(skipped_from(path, name, last));
}

void ScanDispatcher::note_claims(const PathScan& scan) {
  for (const Claim& claim : scan.claims) have_claimed_.insert(claim.plugin);
  for (const Unit& unit : scan.units) have_claimed_.insert(unit.plugin);
}

std::vector<FaultyPlugin> ScanDispatcher::faulty_plugins() const {
  std::vector<FaultyPlugin> plugins;
  for (const auto& [name, plugin] : faulty_)
    plugins.emplace_back(plugin).has_claimed = have_claimed_.contains(name);
  return plugins;
}

}  // namespace analyzer
