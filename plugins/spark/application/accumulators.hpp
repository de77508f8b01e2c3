#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "spark/application/arithmetic.hpp"
#include "spark/application/needs.hpp"
#include "spark/log/events.hpp"

namespace spark {

// All zeros for no values.
struct Statistics {
  std::int64_t min = 0, median = 0, max = 0;
  Wide total = 0;
};

// What the tasks of one stage, in all its attempts, added to one accumulator.
struct StageUpdates {
  struct Update {
    Id task;
    std::int64_t value;
  };

  bool has_tasks = false;
  Statistics statistics;        // only the total, unless the values were needed
  std::vector<Update> updates;  // until Accumulators::finish()
};

struct Accumulator {
  std::string name;
  bool keeps_values = false;
  std::map<Id, StageUpdates> stages;  // those that it is tied to
  Statistics of_tasks;                // over all of them
};

class Accumulators {
 public:
  explicit Accumulators(Needs needs) : needs_(needs) {}

  void add(const TaskEnd& task);
  void add(const StageCompleted& stage);
  void add(const DriverAccumUpdates& driver);
  // Turns the values into statistics, and frees them.
  void finish();

  const std::unordered_map<Id, Accumulator>& all() const { return by_id_; }
  const Accumulator* find(Id id) const;
  // What a plan's metric shows: each figure is the greater of the tasks' and the driver's. None if
  // neither named the accumulator.
  std::optional<Statistics> in_execution(Id execution, Id accumulator) const;

 private:
  Accumulator& named_by(const Accumulable& entry);

  Needs needs_;
  std::unordered_map<Id, Accumulator> by_id_;
  std::map<std::pair<Id, Id>, std::vector<std::int64_t>> driver_values_;  // by execution and id
};

}  // namespace spark
