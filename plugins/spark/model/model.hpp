// One application attempt in the common model.
//
// Each TaskEnd is a task, whatever its reason and whether or not its start or its stage was seen. A
// task that has only started is an event of kind `running_task`, which stops with its stage. The
// groups are the stage attempts, within jobs, within SQL executions (queries). Each node of a
// query's last plan is an operator. The resources are the executors.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include <analyzer/sdk.hpp>

#include "spark/application/application.hpp"
#include "spark/model/groups.hpp"
#include "spark/model/measures.hpp"
#include "spark/model/operators.hpp"

namespace spark {

class Model {
 public:
  // Both must outlive the model.
  Model(const Application& app, sdk::Run& run, bool with_details);

  // Each event before the application takes it, and then finish().
  void add(const Event& event);
  // The stages of queries that the log has tasks of, but no end. Only those tasks have the
  // totals of their operators, which add_totals() then takes.
  std::set<StageAttemptId> stages_without_totals() const;
  void add_totals(const TaskEnd& task) { operators_.add(task); }
  void finish();

 private:
  struct Workplace {
    sdk::Name name;
    std::string host;  // as its tasks have it
  };

  struct StageFacts {
    sdk::Name group;
    double cores_per_task;
  };

  const StageFacts& facts_of(StageAttemptId stage);
  sdk::Name locality_named(const std::string& text);
  void add_task(const TaskEnd& task);
  void add_event(const TaskInfo& task, sdk::Event event);
  void describe_executors();
  double cores_per_task(Id profile) const;
  Figure slots_of(const Executor& executor) const;

  const Application& app_;
  sdk::Run& run_;
  Groups groups_;
  Operators operators_;
  Measures measures_;
  sdk::Name task_, speculative_, locality_, true_, false_;
  std::unordered_map<std::string, Workplace> workplaces_;  // by executor
  std::map<StageAttemptId, StageFacts> stages_;            // until an event may have changed them
  std::set<StageAttemptId> stages_with_tasks_;
  std::map<std::string, sdk::Name> localities_;
};

}  // namespace spark
