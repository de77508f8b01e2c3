// Holds a run's tasks until all its rows are read, since a later step or child can change a task.
#pragma once

#include <deque>

#include <boost/unordered/unordered_flat_map.hpp>

#include "mapping/mapping.hpp"

namespace mapping {

// A metric's value. It is an integer if Metric::is_whole_number(), and otherwise a double's bits.
using Amount = std::int64_t;
constexpr Amount no_amount = INT64_MIN;

// One row's task, as the mapping's expressions give it.
struct NewTask {
  std::string name, id, parent;
  sdk::Name group = 0, resource = 0, reason = 0;
  sdk::Figure start_ns, duration_ns;
  sdk::Status status = sdk::Status::ok;
  bool is_cached = false;
  std::vector<Amount> amounts;        // one for each of the mapping's metrics
  std::vector<sdk::Name> attributes;  // one for each of its attributes
};

class Tasks {
 public:
  explicit Tasks(const Mapping& mapping) : mapping_(mapping), amounts_(mapping.metrics.size()) {}

  std::size_t size() const { return tasks_.size(); }
  void add(const NewTask& task);
  // Forgets all but the first `count` tasks.
  void keep_first(std::size_t count);
  // Adds a step's amounts to the latest task of this name, or to the very latest if it is empty. It
  // ignores a step whose task is not there, as when the job began before the dump's first day.
  void add_step(std::string_view task_name, std::span<const Amount> amounts);

  struct Summary {
    sdk::Name group;
    sdk::Status status;
    sdk::Figure duration_ns;
  };
  Summary summary_of(std::size_t task) const;
  // `metric` is an index into the mapping's metrics.
  std::optional<double> amount_of(std::size_t task, std::size_t metric) const;
  // Returns whether some task has this metric.
  bool has_metric(std::string_view name) const;
  bool has_dates() const;
  // Adds the tasks to the run, with their groups and resources.
  void write_to(sdk::Run& run) &&;

 private:
  struct Task {
    std::int64_t start_ns, duration_ns;  // no_amount if unknown
    std::size_t name_end;                // in `names_`
    sdk::Name group, resource, reason;
    sdk::Status status;
    bool is_cached;
  };

  std::string_view name_of(std::size_t task) const;
  std::optional<std::size_t> latest_named(std::string_view name);
  std::vector<std::int64_t> self_times_ns() const;

  const Mapping& mapping_;
  std::deque<Task> tasks_;
  std::string names_;
  std::vector<std::deque<Amount>> amounts_;  // by metric and task; shorter if the rest have none
  std::deque<sdk::Name> attributes_;
  std::deque<std::pair<std::string, std::string>> ids_and_parents_;  // only if tasks nest
  // Maps the hash of a name to its latest task. It is filled only when a step needs it.
  boost::unordered_flat_map<std::size_t, std::size_t> by_name_;
  std::size_t indexed_ = 0;
};

}  // namespace mapping
