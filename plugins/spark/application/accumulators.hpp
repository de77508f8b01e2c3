// Collects the updates of Spark's accumulators, and computes the profiler's statistics of them.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "spark/application/arithmetic.hpp"
#include "spark/application/needs.hpp"
#include "spark/log/events.hpp"

namespace spark {

// Every field is zero if there were no values.
struct Statistics {
  std::int64_t min = 0, median = 0, max = 0;
  Int128 total = 0;
};

// What the tasks of one stage, in all its attempts, added to one accumulator.
struct StageUpdates {
  struct Update {
    Id task;
    std::int64_t value;
  };

  bool has_tasks = false;
  Statistics statistics;        // only the total is set, unless `keeps_values` is true
  std::vector<Update> updates;  // freed by Accumulators::finish()
};

struct Accumulator {
  std::string name;
  bool keeps_values = false;
  std::map<Id, StageUpdates> stages;  // each stage whose tasks or completion event mention it
  Statistics task_statistics;         // over all of those stages
};

class Accumulators {
 public:
  explicit Accumulators(Needs needs) : needs_(needs) {}

  void add(const TaskEnd& task);
  void add(const StageCompleted& stage);
  void add(const DriverAccumUpdates& driver);
  // Computes the statistics and frees the per-task values.
  void finish();

  const std::unordered_map<Id, Accumulator>& all() const { return by_id_; }
  const Accumulator* find(Id id) const { return find_in(by_id_, id); }
  // Returns the statistics of a plan's metric. Each field is the greater of the tasks' and the
  // driver's. Returns nullopt if neither mentioned the accumulator.
  std::optional<Statistics> in_execution(Id execution, Id accumulator) const;

 private:
  Accumulator& find_or_add(const Accumulable& entry);

  Needs needs_;
  std::unordered_map<Id, Accumulator> by_id_;
  std::map<std::pair<Id, Id>, std::vector<std::int64_t>> driver_values_;  // by execution and id
};

}  // namespace spark
