// The views of failed tasks, stages and jobs, and of removed executors.
#include <algorithm>

#include "spark/java.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

using namespace column;

Column failure_reason() { return {.name = "failureReason", .is_reason = true}; }

}  // namespace

// The task's flags decide, so killed tasks are listed and resubmitted tasks are not.
void failed_tasks(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("stageId"), integer("stageAttemptId"), integer("taskId"),
               integer("attempt"), failure_reason()});
  for (const Application& app : apps) {
    for (const ListedTask& task : app.failed_tasks) {
      sheet.add({app.index, task.stage.stage, task.stage.attempt, task.id, task.attempt,
                 java::trimmed(task.reason)});
    }
  }
}

void failed_stages(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("stageId"), integer("attemptId"), text("name"),
               count("numTasks"), failure_reason()});
  for (const Application& app : apps) {
    for (const auto& [id, stage] : app.stages) {
      const StageInfo& info = stage.info;
      if (!info.failure) continue;
      sheet.add({app.index, id.stage, id.attempt, info.name, info.task_count,
                 java::trimmed(*info.failure)});
    }
  }
}

void failed_jobs(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("jobID"), text("jobResult"), failure_reason()});
  for (const Application& app : apps) {
    for (const auto& [id, job] : app.jobs) {
      if (!job.end || !job.end->failed) continue;
      // The log has only the message, which Spark wraps in a plain Exception when it replays it.
      const Text& message = job.end->message;
      sheet.add({app.index, id, "JobFailed",
                 java::trimmed("java.lang.Exception" + (message ? ": " + *message : ""))});
    }
  }
}

void removed_blockmanagers(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), text("executorId"), instant("time")});
  for (const Application& app : apps) {
    std::vector<BlockManagerRemoved> removed = app.removed_block_managers;
    std::ranges::stable_sort(removed, {}, [](const auto& each) { return each.id.executor; });
    for (const auto& each : removed) sheet.add({app.index, each.id.executor, each.time_ms});
  }
}

void removed_executors(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), text("executorId"), instant("time"), text("reason")});
  for (const Application& app : apps) {
    for (const auto& [id, executor] : app.executors) {
      if (!executor.removal || executor.registered_after_removal) continue;
      sheet.add({app.index, id, executor.removal->time_ms, executor.removal->reason});
    }
  }
}

}  // namespace spark::views
