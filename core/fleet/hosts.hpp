// Finds the machines that are slow or failing across many runs. Each is compared with its peers in
// the same runs, since a job that fails everywhere says nothing about a machine.
#pragma once

#include <map>

#include "fleet/jobs.hpp"

namespace analyzer::fleet {

// The order in which runs are added makes no difference.
class Hosts {
 public:
  void add(const std::string& input, const RunSummary& run);
  std::size_t count() const { return by_name_.size(); }
  // Lists the hosts that are slow or failing in more runs than chance explains.
  Table report() const;

 private:
  struct Host {
    std::int64_t runs = 0, failing_runs = 0;
    Int128 tasks = 0, failed = 0, lost_slot_ns = 0;
    Int128 expected_millionths = 0;         // failures at its peers' rate, times a million
    std::vector<double> percents_of_peers;  // one for each run in which it was slow
    std::pair<Amount, std::string> last_bad_run;

    double expected_failures() const { return to_double(expected_millionths) / 1e6; }
    bool is_slow() const;
    bool is_failing() const;
  };

  std::map<std::string, Host> by_name_;
};

}  // namespace analyzer::fleet
