// Builds the lines of synthetic Spark event logs. In the JSON arguments, ' stands for ".
#pragma once

#include <algorithm>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/json_text.hpp"
#include "support/scratch.hpp"

inline std::string event(const std::string& name, const std::string& fields) {
  const bool is_sql = name.starts_with("SQL") || name == "DriverAccumUpdates";
  const std::string full = name.find('.') != std::string::npos || name.starts_with("DBC") ? name
                           : is_sql ? "org.apache.spark.sql.execution.ui.SparkListener" + name
                                    : "SparkListener" + name;
  return double_quoted("{'Event':'" + full + "'," + fields + "}\n");
}

inline std::string app_start(const std::string& id = "app-1", std::int64_t time = 1000,
                             const std::string& more = "") {
  return event("LogStart", "'Spark Version':'3.5.1'") +
         event("ApplicationStart",
               fmt::format("'App Name':'demo','App ID':'{}','User':'u','Timestamp':{}{}", id, time,
                           more));
}

inline std::string app_end(int time = 9000, const std::string& more = "") {
  return event("ApplicationEnd", fmt::format("'Timestamp':{}{}", time, more));
}

inline std::string properties(const std::string& spark, const std::string& more = "") {
  return event("EnvironmentUpdate", "'Spark Properties':{" + spark + "}" + more);
}

inline std::string executor_added(const std::string& id, int cores, const std::string& more = "") {
  return event("ExecutorAdded",
               fmt::format("'Timestamp':1000,'Executor ID':'{0}',"
                           "'Executor Info':{{'Host':'h{0}','Total Cores':{1}{2}}}",
                           id, cores, more));
}

inline std::string executor_removed(const std::string& id, int time) {
  return event("ExecutorRemoved",
               fmt::format("'Timestamp':{},'Executor ID':'{}','Removed Reason':'lost'", time, id));
}

inline std::string block_manager(const std::string& what, const std::string& id,
                                 const std::string& more = "") {
  return event("BlockManager" + what,
               fmt::format("'Block Manager ID':{{'Executor ID':'{0}','Host':'h{0}','Port':7}},"
                           "'Timestamp':1100{1}",
                           id, more));
}

inline std::string stage_info(int id, int attempt = 0, const std::string& more = "") {
  return fmt::format(
      "{{'Stage ID':{},'Stage Attempt ID':{},'Stage Name':'map','Number of Tasks':1{}}}", id,
      attempt, more);
}

inline std::string stage_submitted(int id, int attempt = 0, int time = 2000) {
  return event(
      "StageSubmitted",
      "'Stage Info':" + stage_info(id, attempt, fmt::format(",'Submission Time':{}", time)));
}

inline std::string stage_completed(int id, int attempt, int start, int end,
                                   const std::string& more = "") {
  const std::string times = fmt::format(",'Submission Time':{},'Completion Time':{}", start, end);
  return event("StageCompleted", "'Stage Info':" + stage_info(id, attempt, times + more));
}

inline std::string job_start(int id, const std::vector<int>& stages, int execution = -1) {
  std::vector<std::string> infos;
  for (const int stage : stages) infos.push_back(stage_info(stage));
  return event(
      "JobStart",
      fmt::format("'Job ID':{},'Submission Time':2000,'Stage IDs':[{}],'Stage Infos':[{}],"
                  "'Properties':{{{}}}",
                  id, fmt::join(stages, ","), fmt::join(infos, ","),
                  execution < 0 ? "" : fmt::format("'spark.sql.execution.id':'{}'", execution)));
}

inline std::string job_end(int id, int time, const std::string& failure = "") {
  return event("JobEnd",
               fmt::format("'Job ID':{},'Completion Time':{},'Job Result':{{{}}}", id, time,
                           failure.empty()
                               ? "'Result':'JobSucceeded'"
                               : "'Result':'JobFailed','Exception':{'Message':'" + failure + "'}"));
}

struct Task {
  int id = 0;
  int stage = 0;
  int stage_attempt = 0;
  int ms = 100;
  std::string executor = "1";
  std::string reason = "'Success'";  // and the other members of that object
  std::string info{};                // further members, each after a comma
  std::string metrics{};             // none if empty
  std::string accumulables{};

  std::string start() const { return event("TaskStart", common("")); }
  std::string end() const {
    return event("TaskEnd", common(fmt::format(",'Finish Time':{},'Accumulables':[{}]", 2000 + ms,
                                               accumulables)) +
                                ",'Task End Reason':{'Reason':" + reason + "}" +
                                (metrics.empty() ? "" : ",'Task Metrics':{" + metrics + "}"));
  }
  std::string both() const { return start() + end(); }

  std::string common(const std::string& more) const {
    return fmt::format(
        "'Stage ID':{0},'Stage Attempt ID':{1},'Task Info':{{'Task ID':{2},'Index':{2},"
        "'Attempt':0,'Launch Time':2000,'Executor ID':'{3}','Host':'h{3}'{4}{5}}}",
        stage, stage_attempt, id, executor, info, more);
  }
};

inline std::string ended(const Task& task) { return task.end(); }

inline std::string update(int id, const std::string& name, const std::string& value) {
  return fmt::format("{{'ID':{},'Name':'{}','Update':{}}}", id, name, value);
}

// Returns a node of a plan. `more` holds further members, each after a comma.
inline std::string node(const std::string& name, const std::string& children = "",
                        const std::string& description = "", const std::string& more = "") {
  return fmt::format("{{'nodeName':'{}','simpleString':'{}','children':[{}]{}}}", name, description,
                     children, more);
}

inline std::string query(int id, const std::string& plan, const std::string& text = "plan",
                         const std::string& more = "") {
  return event("SQLExecutionStart",
               fmt::format("'executionId':{0},'description':'q{0}','physicalPlanDescription':'{1}',"
                           "'sparkPlanInfo':{2},'time':1500{3}",
                           id, text, plan, more));
}

inline std::string query_end(int id, int time, const std::string& more = "") {
  return event("SQLExecutionEnd", fmt::format("'executionId':{},'time':{}{}", id, time, more));
}

struct SparkLog : Scratch {
  // Writes the file "log": a finished application with these events.
  void log(const std::string& events) const { write("log", app_start() + events + app_end()); }
  std::string rows(const std::string& report, const std::string& columns) const {
    return cells("log", report, columns);
  }
};
