#pragma once

#include <deque>
#include <functional>
#include <unordered_set>

#include "fleet/hosts.hpp"

namespace analyzer::fleet {

// From records, in any order, to the fleet's reports.
class Merge {
 public:
  bool has(const std::string& id) const { return ids_.contains(id); }
  // One whose id it has is left out.
  void add(Record record);
  // With all of fleet_reports(). `least_change` is that of `trends`. Of the copies of a run only
  // the fullest counts, and the others become errors. `on_record` then gets each record, in order.
  Result finish(std::optional<double> price, double least_change,
                const std::function<void(const Record&)>& on_record = {}) &&;

 private:
  void add_hosts(Record& record);

  std::unordered_set<std::string> ids_;
  std::deque<Record> records_;
  Hosts hosts_;
};

}  // namespace analyzer::fleet
