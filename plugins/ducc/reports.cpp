#include "ducc/reports.hpp"

namespace ducc {
namespace {

// Drops a time that is negative (the driver's clock went back) or decades long (a date is wrong).
sdk::Figure if_possible(sdk::Figure ms) {
  constexpr std::int64_t longest_ms = sdk::longest_duration_ns / 1'000'000;
  return ms >= 0 && ms <= longest_ms ? ms : std::nullopt;
}

using sdk::Type;

void write_summary(const Summary& summary, sdk::Run& run) {
  const sdk::Table table = run.table("summary", {{"total_ms", Type::integer, "ms"},
                                                 {"max_ms", Type::integer, "ms"},
                                                 {"min_ms", Type::integer, "ms"},
                                                 {"items", Type::integer, "count"},
                                                 {"name"},
                                                 {"display_name"},
                                                 {"tasks", Type::integer, "count"}});
  for (const Annotator& each : summary.annotators) {
    run.add_row(table, {each.total_ms, each.max_ms, each.min_ms, each.items, each.name,
                        each.display_name, each.tasks});
  }
}

void write_work_items(const WorkItems& items, sdk::Run& run) {
  const sdk::Table table = run.table("workitems", {{"seq", Type::integer},
                                                   {"id"},
                                                   {"state"},
                                                   {"qtime_ms", Type::integer, "ms"},
                                                   {"ptime_ms", Type::integer, "ms"},
                                                   {"node"},
                                                   {"pid"}});
  for (const WorkItem& item : items.all) {
    run.add_row(table, {item.seq, items.id_of(item), name_of(item.state),
                        if_possible(items.queue_ms(item)), if_possible(items.processing_ms(item)),
                        items.text_of(item.node), items.text_of(item.pid)});
  }
}

void write_processes(const History& history, sdk::Run& run) {
  std::vector<sdk::Column> columns{{"node"}, {"pid"}, {"init_ms", Type::integer, "ms"}};
  for (const Counter& counter : process_counters) {
    columns.push_back({counter.column, Type::integer, counter.unit});
  }
  columns.push_back({"exit_reason"});
  const sdk::Table table = run.table("processes", columns);
  for (const Process& process : history.processes) {
    std::vector<sdk::Value> row{process.node, process.pid, process.init.elapsed_ms};
    for (std::size_t i = 0; i < process_counters.size(); ++i) {
      const std::int64_t figure = process.counters[i];
      row.push_back(process_counters[i].is_unknown(figure) ? sdk::Value() : figure);
    }
    row.emplace_back(process.exit_reason());
    run.add_row(table, row);
  }
}

void write_job(const History& job, sdk::Run& run) {
  const sdk::Table table = run.table("job", {{"job_id", Type::integer},
                                             {"user"},
                                             {"description"},
                                             {"state"},
                                             {"completion"},
                                             {"submitted_ms", Type::integer, "epoch_ms"},
                                             {"completed_ms", Type::integer, "epoch_ms"},
                                             {"threads_per_process", Type::integer, "count"},
                                             {"work_items_total", Type::integer, "count"}});
  run.add_row(table,
              {job.job_id, job.user, job.description, job.state, job.completion, job.submitted_ms,
               job.completed_ms, job.threads_per_process, job.work_items_total});
}

}  // namespace

std::vector<sdk::Report> declared_reports() {
  return {{"summary", "The time that each annotator took", ANALYZER_REPORT_HAS_CLASSIC},
          {"workitems", "Each work item's state, times and node", ANALYZER_REPORT_HAS_CLASSIC},
          {"processes", "Each process's memory, CPU and work items, from the history file",
           ANALYZER_REPORT_HAS_CLASSIC},
          {"job", "The job's owner, outcome and size, from the history file"}};
}

void write_tables(const Job& job, const Options& options, sdk::Run& run) {
  if (options.summary) write_summary(job.summary, run);
  if (options.workitems) write_work_items(job.items, run);
  if (options.processes) write_processes(*job.history, run);
  if (options.job) write_job(*job.history, run);
}

}  // namespace ducc
