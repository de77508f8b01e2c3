// Merges the records of runs, which may arrive in any order, into the fleet's reports.
#pragma once

#include <deque>
#include <functional>
#include <unordered_set>

#include "fleet/hosts.hpp"

namespace analyzer::fleet {

class Merge {
 public:
  // Returns false, and ignores the record, if one with the same id was added before.
  bool add(Record record);
  // Builds all of fleet_reports(). `min_change` is the threshold for `trends`. All copies of a run
  // but the most complete become errors, and `on_record` then gets each record in order.
  Result finish(std::optional<double> price, double min_change,
                const std::function<void(const Record&)>& on_record = {}) &&;

 private:
  void add_hosts(Record& record);

  std::unordered_set<std::string> ids_;
  std::deque<Record> records_;
  Hosts hosts_;
};

}  // namespace analyzer::fleet
