// The views that match the History Server's /stages and /allexecutors.
#include "spark/views/views.hpp"

namespace spark::views {

using namespace column;

void stages(Applications apps, Sheet& sheet) {
  std::vector<Column> columns{text("app_id"),
                              integer("stage_id"),
                              integer("attempt_id"),
                              text("status"),
                              text("name"),
                              count("num_tasks"),
                              count("num_active_tasks"),
                              count("num_complete_tasks"),
                              count("num_failed_tasks"),
                              count("num_killed_tasks"),
                              instant("submission_time"),
                              instant("completion_time")};
  for (const StageSum& sum : stage_sums) {
    columns.push_back(integer(std::string(sum.name), sum.unit));
  }
  sheet.start(std::move(columns));

  for (const Application& app : apps) {
    for (const auto& [id, stage] : app.history.stages()) {
      const StageInfo& info = stage.info;
      const History::TaskCounts& tasks = stage.tasks;
      std::vector<sdk::Value> row{app.start.id, id.stage,          id.attempt,
                                  stage.status, info.name,         info.task_count,
                                  tasks.active, tasks.complete,    tasks.failed,
                                  tasks.killed, info.submitted_ms, info.completed_ms};
      for (const Int128 sum : stage.sums) row.push_back(sheet.cell_of(sum));
      sheet.add(row);
    }
  }
}

void executors(Applications apps, Sheet& sheet) {
  sheet.start({text("app_id"), text("executor_id"), text("host_port"), flag("is_active"),
               count("total_cores"), bytes("max_memory"), count("active_tasks"),
               count("failed_tasks"), count("completed_tasks"), count("total_tasks"),
               ms("total_duration"), ms("total_gc_time"), bytes("total_input_bytes"),
               bytes("total_shuffle_read"), bytes("total_shuffle_write"), instant("add_time"),
               instant("remove_time"), text("remove_reason")});
  for (const Application& app : apps) {
    for (const History::Executor& each : app.history.executors()) {
      // For the driver, the server shows the application's duration and the JVM's total GC time,
      // even in local mode.
      const bool is_driver = each.id == "driver";
      const Int128 duration_ms =
          is_driver ? elapsed(app.start.time_ms, app.end_ms()).value_or(0) : each.duration_ms;
      const ExecutorRemoved removal = each.removal.value_or(ExecutorRemoved{});
      sheet.add({app.start.id, each.id, each.block_manager ? each.block_manager : each.host,
                 !each.removal, each.cores, each.max_memory, each.tasks.active, each.tasks.failed,
                 each.tasks.complete, each.tasks.started, sheet.cell_of(duration_ms),
                 sheet.cell_of(is_driver ? each.max_total_gc_ms : each.gc_ms),
                 sheet.cell_of(each.input_bytes), sheet.cell_of(each.shuffle_read),
                 sheet.cell_of(each.shuffle_write), each.added_ms, removal.time_ms,
                 removal.reason});
    }
  }
}

}  // namespace spark::views
