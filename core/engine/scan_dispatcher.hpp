// Has the workers look at many paths, for the scanner. A plugin's fault costs only that plugin's
// view of one path.
#pragma once

#include <map>
#include <set>
#include <span>

#include "engine/messages.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

// Keeps what the workers saw, for as long as some paths stay as they are.
class SightCache {
 public:
  virtual ~SightCache() = default;
  virtual std::optional<Sight> find_sight(const std::string& key, const Strings& paths) = 0;
  virtual void keep_sight(const std::string& key, const Strings& paths, const Sight& sight) = 0;
};

// A plugin that failed while it looked at some path.
struct FaultyPlugin {
  std::string library;
  std::string first_deed;      // it reads on from "the plugin NAME"
  std::string first_harmless;  // the first deed by which no file was lost, if there is one
  bool has_claimed = false;
  std::int64_t faults = 0;
  std::int64_t timeouts = 0;
};

class Looker {
 public:
  // `request` has all but the libraries and paths. `cache` may be null.
  Looker(WorkerPool& pool, const std::vector<PluginInfo>& plugins, LookRequest request,
         SightCache* cache);

  // Returns one Sight for each path, in the same order.
  std::vector<Sight> look_at(std::span<const std::string> paths, bool are_named);
  std::vector<FaultyPlugin> faulty_plugins() const;

 private:
  // `waiting` holds the indices of the paths that have no Sight yet. This fills in their `sights`
  // from the front, and drops them from `waiting`. It stops early after a plugin's fault.
  void look_at_next(std::span<const std::string> paths, std::span<const std::size_t>& waiting,
                    std::vector<Sight>& sights);
  // Asks again and again, each time without the plugin that failed. `answer` may be known already.
  Sight look_with_care(const std::string& path, std::optional<Answer<Sights>> answer);
  void count_fault(const std::string& path, const Failure& failure, Sight& sight);
  void note_claims(const Sight& sight);

  WorkerPool& pool_;
  const std::vector<PluginInfo>& plugins_;
  LookRequest request_;  // with the libraries that are still asked, and no paths
  SightCache* cache_;
  std::set<std::string> have_claimed_;  // libraries
  std::map<std::string, FaultyPlugin> faulty_;
};

}  // namespace analyzer
