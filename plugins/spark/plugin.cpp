// The Spark plugin's entry point. It reads each log, and feeds the events to the model and the
// views. In this plugin, "the profiler" is NVIDIA's profiling tool, whose tables it reproduces.
//
// An application attempt is a run, a task attempt is a task, a stage attempt is a group, and an
// executor is a resource. model/model.hpp has the details. The folders are:
//
//   log/          finds a log's files, and decodes their lines into the structs of events.hpp
//   application/  adds the events up into executors, jobs, stages, accumulators and plans
//   model/        passes tasks, groups and operators to the host
//   advice/       words the fix for each of the host's findings
//   tuning/       makes the suggested settings fit together, and writes them for spark-submit
//   views/        fills the plugin's own reports, which views.cpp lists
//   output/       writes a view as a table, as a section of profile.log or as the profiler's CSV
#include <memory>

#include <fmt/format.h>

#include "spark/advice/advice.hpp"
#include "spark/log/event_stream.hpp"
#include "spark/log/last_plans.hpp"
#include "spark/model/model.hpp"
#include "spark/model/run_info.hpp"
#include "spark/options.hpp"
#include "spark/output/classic.hpp"
#include "spark/output/sheets.hpp"
#include "spark/selection.hpp"
#include "spark/tuning/tune.hpp"

namespace spark {
namespace {

int probe(const sdk::Entry& entry) { return recognise(entry).confidence; }

// The output that the user requested for each application.
struct Request {
  explicit Request(const sdk::Call& call)
      : options(read_options(call)),
        classic(call.wants_classic()),
        model(call.wants_events()),
        details(call.wants_details()) {
    for (const View& view : all_views()) {
      if (!call.wants_report(view.name)) continue;
      (view.section == Section::none ? history_views : views).push_back(&view);
      needs |= view.needs;
    }
    if (classic) needs |= classic_needs(options, views);
    if (needs != 0 || details) needs |= need::task_metrics;
    if (model) needs |= need::plan_hashes | need::operators;
  }

  Options options;
  bool classic;
  bool model;
  bool details;
  std::vector<const View*> views;          // the profiler's views, which --combined joins
  std::vector<const View*> history_views;  // these have no appIndex, so they are never joined
  Needs needs = 0;
};

// Per-task accumulators are most of a log's bytes, and StageCompleted repeats their totals. So they
// are read in a second pass, and only for stages that a dead or running driver left open.
void read_open_stages(const Log& log, int application, Model& model) {
  const std::set<StageAttemptId> stages = model.stages_without_totals();
  if (stages.empty()) return;
  EventStream stream(log, {.accumulables = true, .task_values = true});
  while (stream.application_number() < application && stream.has_application()) {
    stream.start_application([](const sdk::Warning& /*given in the first pass*/) {});
    while (const Event* event = stream.next()) {
      const auto* task = std::get_if<TaskEnd>(event);
      if (stream.application_number() == application && task && stages.contains(task->info.stage))
        model.add_totals(*task);
    }
  }
}

void read_application(const Log& log, EventStream& stream, const Request& request, Application& app,
                      sdk::Run& run) {
  std::optional<Model> model;
  if (request.model) model.emplace(app, run, request.details);
  const auto warn = [&](const sdk::Warning& warning) { run.warn(warning); };
  const auto take = [&](Event&& event) {
    if (const auto* update = std::get_if<EnvironmentUpdate>(&event))
      describe_settings(*update, run);
    if (model) model->add(event);
    app.add(std::move(event));
  };
  const WantedFields wanted = fields_for(request.needs);
  const bool defers_updates = wanted.plans && !wanted.plan_updates;
  LastPlans last_plans(take, warn);
  stream.start_application(warn);
  while (Event* event = stream.next()) {
    defers_updates ? last_plans.add(std::move(*event), stream) : take(std::move(*event));
  }
  last_plans.finish();
  app.finish();
  if (!model) {
    // With a model, the host gives this warning itself.
    if (app.tasks_without_duration == 0) return;
    return run.warn(
        {.file = log.input,
         .cause = "impossible times are left out",
         .detail = fmt::format("{} of its tasks have no duration", app.tasks_without_duration),
         .incomplete = true});
  }
  read_open_stages(log, stream.application_number(), *model);
  model->finish();
}

void write_views(const Request& request, Applications apps, sdk::Run& run) {
  if (request.classic) return write_classic(request.options, request.views, apps, run);
  for (const View* view : request.views) write_table(*view, apps, run);
}

// Each application is a run. With --combined, the joined tables belong to the first run.
void parse(const sdk::Call& call, const sdk::Unit& unit) {
  const Request request(call);
  const std::vector<Log> logs = logs_of(unit);
  // select_logs() makes each unreadable input a separate unit, so checking the first is enough.
  if (const std::string problem = recognise(unit.front()).problem; !problem.empty()) {
    throw unit.front().error(problem);
  }
  std::vector<Application> apps;
  std::unique_ptr<sdk::Run> first_run;
  for (const Log& log : logs) {
    for (EventStream stream(log, fields_for(request.needs)); stream.has_application();) {
      std::unique_ptr<sdk::Run> run(new sdk::Run(call.open_run()));
      Application& app = apps.emplace_back(std::ssize(apps) + 1, log.input.path(), request.needs);
      read_application(log, stream, request, app, *run);
      describe_run(app, log.input, *run);
      if (log.input.is_watched()) describe_state(app, log, *run);
      // If parts of the log are missing, an idle period may only be a gap in the log.
      if (std::ranges::any_of(log.warnings, &Log::Warning::incomplete)) run->waive_rule("idle");
      for (const View* view : request.history_views) write_table(*view, {&app, 1}, *run);
      if (!request.options.combined) {
        write_views(request, apps, *run);
        apps.clear();
      } else if (!first_run) {
        first_run = std::move(run);
      }
    }
  }
  if (first_run) write_views(request, apps, *first_run);
}

std::vector<sdk::Report> declared_reports() {
  std::vector<sdk::Report> reports;
  for (const View& view : all_views()) {
    const std::uint64_t flags = view.section == Section::none ? 0 : ANALYZER_REPORT_HAS_CLASSIC;
    reports.push_back({view.name, view.title, flags});
  }
  return reports;
}

sdk::Plugin describe() {
  return {
      .name = "spark",
      .version = ANALYZER_VERSION,
      .vendor = "analyzer",
      .summary = "Spark event logs; replaces NVIDIA's profiler",
      .usage =
          "INPUT is what a driver writes to spark.eventLog.dir when spark.eventLog.enabled is "
          "true: a file in any codec or a rolling folder. It may also be Databricks' eventlog "
          "folder, the History Server's zip, or a folder of many. --format=classic prints "
          "profile.log.",
      .has_classic = true,
      .options = declared_options(),
      .reports = declared_reports(),
      .probe = probe,
      .parse = parse,
      .locate = select_logs,
      .advise = advise,
      .tune = tune,
      .write_settings = write_properties,
  };
}

}  // namespace
}  // namespace spark

ANALYZER_PLUGIN(spark::describe)
