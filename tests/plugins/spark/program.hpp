// Writes the synthetic log of a Spark program step by step, on a running clock. In the JSON
// arguments, ' stands for ".
#pragma once

#include <fmt/ranges.h>

#include "plugins/spark/log.hpp"

namespace spark_program {

struct Rdd {
  int id;
  std::string name = "MapPartitionsRDD";
  std::string scope = "map";
  int partitions = 0;  // by default the stage's number of tasks
  bool is_persisted = false;
};

// A job of one stage.
struct Job {
  int tasks = 4;
  int task_ms = 5000;
  std::vector<Rdd> rdds{};  // a chain, from the source onwards
  std::string metrics{};    // of each task
  int query = -1;
  std::vector<int> parents{};
  std::string entry_point = "org.apache.spark.rdd.RDD.count";
  std::string properties{};    // further members, each after a comma
  std::string accumulables{};  // of the stage
};

// The application has one executor of four cores.
class Program {
 public:
  static constexpr std::int64_t start_ms = 1'800'000'000'000;  // 2027-01-15T08:00:00Z
  static constexpr int cores = 4;

  explicit Program(const std::string& settings = "'spark.master':'yarn'", int executor_delay_ms = 0)
      : text_(app_start("app-1", start_ms) + properties(settings)) {
    wait(executor_delay_ms);
    text_ += event(
        "ExecutorAdded",
        fmt::format(
            "'Timestamp':{},'Executor ID':'1','Executor Info':{{'Host':'h1','Total Cores':{}}}",
            now_ms, cores));
  }

  Program& wait(std::int64_t ms) {
    now_ms += ms;
    return *this;
  }
  Program& add(const std::string& events) {
    text_ += events;
    return *this;
  }
  Program& start_query(int id, const std::string& plan = node("Project")) {
    return add(
        event("SQLExecutionStart",
              fmt::format("'executionId':{},'description':'count at "
                          "job.py:7','physicalPlanDescription':'','sparkPlanInfo':{},'time':{}",
                          id, plan, now_ms)));
  }
  Program& end_query(int id) {
    return add(event("SQLExecutionEnd", fmt::format("'executionId':{},'time':{}", id, now_ms)));
  }

  // The job and its stage have the same id, counted from 0.
  Program& run(const Job& job) {
    const int id = next_id_++;
    const std::string stage = fmt::format(
        "'Stage ID':{},'Stage Attempt ID':0,'Stage Name':'count at job.py:7','Number of "
        "Tasks':{},'Parent IDs':[{}],'Submission Time':{},'Details':'{}(X.scala:1)','RDD "
        "Info':[{}]",
        id, job.tasks, fmt::join(job.parents, ","), now_ms, job.entry_point, rdds_of(job));
    add(event("JobStart",
              fmt::format("'Job ID':{0},'Submission Time':{1},'Stage IDs':[{0}],'Stage "
                          "Infos':[{{{2}}}],'Properties':{{'spark.sql.execution.id':{3}{4}}}",
                          id, now_ms, stage, job.query < 0 ? "null" : std::to_string(job.query),
                          job.properties)));
    for (int task = 0; task < job.tasks; ++task) {
      if (task % cores == 0) wait(job.task_ms);
      add(event(
          "TaskEnd",
          fmt::format(
              "'Stage ID':{0},'Stage Attempt ID':0,'Task End Reason':{{'Reason':'Success'}},'Task "
              "Info':{{'Task ID':{1},'Index':{1},'Attempt':0,'Executor ID':'1','Host':'h1','Launch "
              "Time':{2},'Finish Time':{3}}},'Task Metrics':{{'Executor Run Time':{4}{5}}}",
              id, task, now_ms - job.task_ms, now_ms, job.task_ms, job.metrics)));
    }
    add(event("StageCompleted",
              fmt::format("'Stage Info':{{{},'Completion Time':{},'Accumulables':[{}]}}", stage,
                          now_ms, job.accumulables)));
    return add(event(
        "JobEnd",
        fmt::format("'Job ID':{},'Completion Time':{},'Job Result':{{'Result':'JobSucceeded'}}", id,
                    now_ms)));
  }

  std::string finish() const {
    return text_ + event("ApplicationEnd", fmt::format("'Timestamp':{}", now_ms));
  }

  std::int64_t now_ms = start_ms;

 private:
  // A log lists the stage's own RDD first.
  static std::string rdds_of(const Job& job) {
    std::vector<std::string> listed;
    std::string parent;
    for (const Rdd& rdd : job.rdds) {
      listed.insert(
          listed.begin(),
          fmt::format(
              R"({{'RDD ID':{},'Name':'{}','Scope':'{{\'name\':\'{}\'}}','Parent IDs':[{}],'Number of Partitions':{},'Storage Level':{{'Use Memory':{}}}}})",
              rdd.id, rdd.name, rdd.scope, parent, rdd.partitions > 0 ? rdd.partitions : job.tasks,
              rdd.is_persisted));
      parent = std::to_string(rdd.id);
    }
    return fmt::format("{}", fmt::join(listed, ","));
  }

  std::string text_;
  int next_id_ = 0;
};

inline std::string input_of(std::int64_t bytes) {
  return fmt::format(",'Input Metrics':{{'Bytes Read':{},'Records Read':1000}}", bytes);
}

struct ProgramLog : Scratch {
  // Returns these SQL expressions for each finding above `info`, with a line for each finding.
  std::string warnings(const Program& program, const std::string& columns) const {
    write("log", program.finish());
    const std::string csv = out(fmt::format(
        R"(analyzer query "SELECT {} FROM findings WHERE severity <> 'info'" --format=csv log)",
        columns));
    return csv.substr(csv.find('\n') + 1);
  }
};

}  // namespace spark_program
