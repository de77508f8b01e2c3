// Spreads the scanner's paths over the workers. If a plugin fails on a path, only that plugin's
// opinion of that path is lost.
#pragma once

#include <map>
#include <set>
#include <span>

#include "engine/scan_job.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

class ScanDispatcher {
 public:
  // `job` has everything but the paths. `cache` may be null.
  ScanDispatcher(WorkerPool& pool, ScanJob job, ScanCache* cache)
      : pool_(pool), job_(std::move(job)), plugin_count_(job_.plugins.size()), cache_(cache) {}

  // Returns one PathScan for each path, in the same order.
  std::vector<PathScan> scan(std::span<const std::string> paths, bool are_named);
  std::vector<FaultyPlugin> faulty_plugins() const;

 private:
  // `waiting` holds the indices of the paths that are not scanned yet. This fills in their `scans`
  // from the front, and drops them from `waiting`. It stops early after a plugin's fault.
  void scan_next(std::span<const std::string> paths, std::span<const std::size_t>& waiting,
                 std::vector<PathScan>& scans);
  // Scans one path repeatedly, each time without the plugin that just failed. `answer` is the first
  // attempt's, if that is known already.
  PathScan scan_with_retries(const std::string& path, std::optional<Answer<ScanJob::Reply>> answer);
  void count_fault(const std::string& path, const Failure& failure, PathScan& scan);
  void note_claims(const PathScan& scan);

  WorkerPool& pool_;
  ScanJob job_;  // a plugin that keeps failing is removed from it
  std::size_t plugin_count_;
  ScanCache* cache_;
  std::set<std::string> have_claimed_;
  std::map<std::string, FaultyPlugin> faulty_;
};

}  // namespace analyzer
