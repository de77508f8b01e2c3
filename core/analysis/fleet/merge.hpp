#pragma once

#include <deque>
#include <unordered_set>

#include "fleet_report.hpp"
#include "hosts.hpp"

namespace analyzer::fleet {

// From records, in any order, to the fleet's reports.
class Merge {
 public:
  bool has(const std::string& id) const { return ids_.contains(id); }
  // One whose id it has is left out.
  void add(Record record);
  // With all of fleet_tables. `least_change` is that of `trends`.
  FleetReport finish(std::optional<double> price, double least_change) &&;

 private:
  std::unordered_set<std::string> ids_;
  std::deque<Record> records_;
  Hosts hosts_;
};

}  // namespace analyzer::fleet
