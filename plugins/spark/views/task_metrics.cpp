// The views of task accumulators by stage, and of task metrics by stage, job and execution.
#include <algorithm>
#include <array>

#include <analyzer/unicode.hpp>

#include "spark/application/profile.hpp"
#include "spark/java.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

using namespace column;

// The task totals of one stage, job or execution.
struct TotalsRow {
  Id id;
  Figure duration_ms;
  TaskTotals totals;
};

// The rows arrive in order of id, so the stable sort breaks ties by id.
void sort_longest_first(std::vector<TotalsRow>& rows) {
  std::ranges::stable_sort(rows, std::greater(),
                           [](const TotalsRow& row) { return row.duration_ms.value_or(0); });
}

Column column_of(const TaskAggregate& aggregate) {
  const sdk::Type type =
      aggregate.reduction == Reduction::mean ? sdk::Type::real : sdk::Type::integer;
  return {std::string(aggregate.name), type, aggregate.unit};
}

void start_with_aggregates(Sheet& sheet, std::vector<Column> columns) {
  for (const TaskAggregate& aggregate : task_aggregates) columns.push_back(column_of(aggregate));
  sheet.start(std::move(columns));
}

void add_with_aggregates(Sheet& sheet, std::vector<sdk::Value> row, const TaskTotals& totals) {
  for (std::size_t i = 0; i < task_aggregates.size(); ++i) {
    row.push_back(task_aggregates[i].reduction == Reduction::mean
                      ? rounded_quotient(totals[i], totals.count(), 1)
                      : sheet.cell_of(totals[i]));
  }
  sheet.add(row);
}

void write_totals(Applications apps, Sheet& sheet, const std::string& id_name,
                  std::vector<TotalsRow> (*rows_of)(const Application&)) {
  start_with_aggregates(sheet, {app_index(), integer(id_name), count("numTasks"),
                                ms("Duration").null_as(Column::spelled)});
  for (const Application& app : apps) {
    std::vector<TotalsRow> rows = rows_of(app);
    sort_longest_first(rows);
    for (const TotalsRow& row : rows) {
      add_with_aggregates(sheet, {app.index, row.id, row.totals.count(), row.duration_ms},
                          row.totals);
    }
  }
}

// A retried stage is one row, with the tasks and the durations of all its attempts.
std::vector<TotalsRow> stages_of(const Application& app) {
  std::vector<TotalsRow> stages;
  for (const auto& [id, attempt] : app.stages) {
    if (stages.empty() || stages.back().id != id.stage) {
      stages.push_back({id.stage, std::nullopt, *totals_of_stages(app, {id.stage})});
    }
    Figure& sum = stages.back().duration_ms;
    if (const Figure own = attempt.duration_ms()) sum = sum.value_or(0) + *own;
  }
  return stages;
}

std::vector<TotalsRow> jobs_of(const Application& app) {
  std::vector<TotalsRow> jobs;
  for (const auto& [id, job] : app.jobs) {
    const auto totals = totals_of_stages(app, std::set<Id>(job.stages.begin(), job.stages.end()));
    if (totals) jobs.push_back({id, job.duration_ms(), *totals});
  }
  return jobs;
}

}  // namespace

void stage_level_all_metrics(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("stageId"), integer("accumulatorId"), text("name"),
               integer("min"), integer("median"), integer("max"), integer("total")});
  for (const Application& app : apps) {
    std::vector<std::pair<Id, Id>> rows;
    for (const auto& [id, accumulator] : app.accumulators.all()) {
      for (const auto& [stage, updates] : accumulator.stages) {
        if (updates.has_tasks) rows.emplace_back(stage, id);
      }
    }
    std::ranges::sort(rows);
    for (const auto& [stage, id] : rows) {
      const Accumulator& accumulator = *app.accumulators.find(id);
      const Statistics& figures = accumulator.stages.at(stage).statistics;
      sheet.add({app.index, stage, id, accumulator.name, figures.min, figures.median, figures.max,
                 sheet.cell_of(figures.total)});
    }
  }
}

void job_level_task_metrics(Applications apps, Sheet& sheet) {
  write_totals(apps, sheet, "jobId", jobs_of);
}

void stage_level_task_metrics(Applications apps, Sheet& sheet) {
  write_totals(apps, sheet, "stageId", stages_of);
}

void sql_level_task_metrics(Applications apps, Sheet& sheet) {
  start_with_aggregates(sheet, {app_index(), text("appID"), integer("sqlID"), text("description"),
                                count("numTasks"), ms("Duration"), ms("executorCPUTime"),
                                ms("executorRunTime"), real("executorCPURatio", "%")});
  for (const Application& app : apps) {
    std::vector<TotalsRow> rows;
    for (const auto& [id, totals] : totals_by_execution(app)) {
      rows.push_back({id, app.executions.at(id).duration_ms(), totals});
    }
    sort_longest_first(rows);
    for (const auto& [id, duration_ms, totals] : rows) {
      add_with_aggregates(
          sheet,
          {app.index, app.start.id, id, app.executions.at(id).description, totals.count(),
           duration_ms, sheet.cell_of(totals["executorCPUTime_sum"]),
           sheet.cell_of(totals["executorRunTime_sum"]), cpu_percent(totals)},
          totals);
    }
  }
}

void io_metrics(Applications apps, Sheet& sheet) {
  constexpr std::array names{"input_bytesRead_sum",     "input_recordsRead_sum",
                             "output_bytesWritten_sum", "output_recordsWritten_sum",
                             "diskBytesSpilled_sum",    "memoryBytesSpilled_sum",
                             "sr_totalBytesRead_sum",   "sw_bytesWritten_sum"};
  std::vector<Column> columns{app_index(), text("appID"), integer("sqlID")};
  for (const std::string_view name : names) {
    columns.push_back(column_of(*std::ranges::find(task_aggregates, name, &TaskAggregate::name)));
  }
  sheet.start(std::move(columns));
  for (const Application& app : apps) {
    for (const auto& [id, totals] : totals_by_execution(app)) {
      std::vector<sdk::Value> row{app.index, app.start.id, id};
      for (const std::string_view name : names) row.push_back(sheet.cell_of(totals[name]));
      sheet.add(row);
    }
  }
}

// Lists the tasks that read far more shuffle data than the mean of their stage attempt.
void shuffle_skew_check(Applications apps, Sheet& sheet) {
  constexpr double times_the_mean = 3;
  constexpr std::size_t reason_units = 100;
  const auto seconds = [](auto ms, int places) {
    return java::rounded(static_cast<double>(ms) / 1000, places);
  };
  const auto mib = [](auto size) {
    return java::rounded(static_cast<double>(size) / (1 << 20), 2);
  };

  sheet.start({app_index(), integer("stageId"), integer("stageAttemptId"), integer("taskId"),
               integer("attempt"), real("taskDurationSec", "s", 2), real("avgDurationSec", "s", 1),
               real("taskShuffleReadMB", "MiB", 2), real("avgShuffleReadMB", "MiB", 2),
               real("taskPeakMemoryMB", "MiB", 2), flag("successful"), text("reason")});
  for (const Application& app : apps) {
    for (const ListedTask& task : app.large_shuffle_readers) {
      const TaskTotals& stage = app.task_totals.at(task.stage);
      const double mean_bytes = rounded_quotient(stage["sr_totalBytesRead_sum"], stage.count(), 2);
      if (static_cast<double>(task.shuffle_read_bytes) <= times_the_mean * mean_bytes) continue;
      const double mean_ms = rounded_quotient(stage["duration_sum"], stage.count(), 2);
      sheet.add({app.index, task.stage.stage, task.stage.attempt, task.id, task.attempt,
                 seconds(task.duration_ms, 2), seconds(mean_ms, 1), mib(task.shuffle_read_bytes),
                 mib(mean_bytes), mib(task.peak_execution_bytes), task.successful,
                 java::trimmed(
                     java::escaped(analyzer::unicode::utf16_prefix(task.reason, reason_units)))});
    }
  }
}

}  // namespace spark::views
