#pragma once

#include "fleet/cache.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer::fleet {

// What finding and mapping work with.
struct Crew {
  WorkerPool& pool;
  const std::vector<PluginInfo>& plugins;
  const OptionValues& options;
  Cache& cache;

  // Empty for none, as that of a saved result.
  std::string plugin_name(const std::string& library) const;
  // It throws one that is about the command line.
  Record record_of(const std::string& input, const Failure& failure,
                   const std::string& library) const;
};

}  // namespace analyzer::fleet
