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
  // Scans the paths whose indices are in `waiting`, from the front, and drops each from `waiting`.
  // Stops early after a plugin's fault.
  void scan_next(std::span<const std::string> paths, std::span<const std::size_t>& waiting,
                 std::vector<PathScan>& scans);
  // Scans one path repeatedly, each time without the plugin that just failed. `answer` is the
  // result of the first attempt, if that has been made already.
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
