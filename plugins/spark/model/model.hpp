// Translates one application attempt into the host's common model.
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
#include "spark/model/streams.hpp"

namespace spark {

class Model {
 public:
  // `app` and `run` must outlive the model.
  Model(const Application& app, sdk::Run& run, bool with_details)
      : app_(app),
        run_(run),
        with_details_(with_details),
        groups_(app, run),
        operators_(app, groups_, run, with_details) {}

  // Call add() with each event before Application::add(), and call finish() at the end.
  void add(const Event& event);
  // Returns the stages of queries that have tasks in the log but never completed. The totals of
  // their operators are only in the TaskEnd events, which the caller then passes to add_totals().
  std::set<StageAttemptId> stages_without_totals() const;
  void add_totals(const TaskEnd& task) { operators_.add(task); }
  void finish();

 private:
  struct TaskExecutor {
    sdk::Name name;
    std::string host;  // as its first task reported it
    std::int64_t peak_heap_bytes = 0;
  };

  struct CachedStage {
    sdk::Name group;
    double cores_per_task;
    StageFacts::Totals* totals;
  };

  const CachedStage& cached_stage(StageAttemptId stage);
  sdk::Name locality_named(const std::string& text);
  void add_task(const TaskEnd& task);
  sdk::Name full_error_of(const TaskEnd& task);
  TaskExecutor& add_event(const TaskInfo& task, sdk::Event event, sdk::Name full_error = 0);
  void describe_executors();
  double cores_per_task(Id profile) const;
  Figure slots_of(const Executor& executor) const;
  Figure heap_bytes_of(const Executor& executor) const;
  void describe_terms();

  const Application& app_;
  sdk::Run& run_;
  bool with_details_;
  Groups groups_;
  Operators operators_;
  Streams streams_;
  Measures measures_{run_};
  sdk::Name task_ = run_.name("task");
  sdk::Name speculative_ = run_.name("speculative");
  sdk::Name locality_ = run_.name("locality");
  sdk::Name full_error_ = run_.name("full_error");
  sdk::Name true_ = run_.name("true");
  sdk::Name false_ = run_.name("false");
  std::unordered_map<std::string, TaskExecutor> task_executors_;  // by executor id
  std::map<StageAttemptId, CachedStage> stages_;  // a cache, cleared by any non-task event
  std::set<StageAttemptId> stages_with_tasks_;
  std::map<std::string, sdk::Name> localities_;
  std::set<std::string> reasons_with_full_error_;
};

}  // namespace spark
