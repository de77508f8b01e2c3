// The views of the application, its executors and its jobs.
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/application/profile.hpp"
#include "spark/java.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

using namespace column;

// Formats a duration like Spark's UI. The unit is chosen before rounding, so 59.6 s is "60 s".
Text duration_text(Figure duration_ms) {
  if (!duration_ms) return std::nullopt;
  const double seconds = static_cast<double>(*duration_ms) / 1000;
  const double minutes = seconds / 60;
  if (*duration_ms < 100) return fmt::format("{} ms", *duration_ms);
  if (seconds < 60) return java::fixed_text(seconds, seconds < 1 ? 1 : 0) + " s";
  if (minutes < 60) return java::fixed_text(minutes, minutes < 10 ? 1 : 0) + " min";
  return java::fixed_text(minutes / 60, 1) + " h";
}

struct ProfileExecutors {
  const Executor* first = nullptr;
  std::int64_t count = 0;
};

}  // namespace

void application_information(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), text("appName"), text("appId"), text("sparkUser"), instant("startTime"),
               instant("endTime"), ms("duration"), text("durationStr"), text("sparkVersion"),
               flag("pluginEnabled")});
  for (const Application& app : apps) {
    const Figure duration_ms = profiled_duration_ms(app);
    sheet.add({app.index, app.start.name, app.start.id, app.start.user, app.start.time_ms,
               profiled_end_ms(app), duration_ms, duration_text(duration_ms), app.spark_version(),
               is_rapids_enabled(app)});
  }
}

void application_log_path_mapping(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), text("appName"), text("appId"), text("eventLogPath")});
  for (const Application& app : apps) {
    sheet.add({app.index, app.start.name, app.start.id, app.path});
  }
}

void executor_information(Applications apps, Sheet& sheet) {
  const auto requested = [](const Column& column) {
    return column.null_as(Column::spelled_in_log);
  };
  sheet.start({app_index(), integer("resourceProfileId"), count("numExecutors"),
               count("executorCores"), bytes("maxMem"), bytes("maxOnHeapMem"),
               bytes("maxOffHeapMem"), requested(integer("executorMemory", "MiB")),
               requested(count("numGpusPerExecutor")), requested(integer("executorOffHeap", "MiB")),
               requested(real("taskCpu")), requested(real("taskGpu"))});
  for (const Application& app : apps) {
    std::map<Id, ProfileExecutors> by_profile;
    for (const auto& [id, executor] : app.executors) {
      ProfileExecutors& known = by_profile[executor.profile];
      if (++known.count == 1 || executor.number < known.first->number) known.first = &executor;
    }
    for (const auto& [id, executors] : by_profile) {
      const Executor& first = *executors.first;
      const ResourceProfileAdded* profile = find_in(app.profiles, id);
      const auto of_executor = [&](std::string_view resource) {
        return profile ? Figure(std::llround(amount_of(profile->of_executor, resource))) : Figure();
      };
      const auto of_task = [&](std::string_view resource) {
        return profile ? sdk::Value(amount_of(profile->of_task, resource)) : sdk::Value();
      };
      sheet.add({app.index, id, executors.count, first.cores.value_or(0), first.max_memory,
                 first.max_on_heap.value_or(-1), first.max_off_heap.value_or(0),
                 of_executor("memory"), of_executor("gpu"), of_executor("offHeap"), of_task("cpus"),
                 of_task("gpu")});
    }
  }
}

void job_information(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("jobID"), text("stageIds"),
               integer("sqlID").null_as(Column::spelled_in_log), instant("startTime"),
               instant("endTime").null_as(Column::spelled_in_log)});
  for (const Application& app : apps) {
    for (const auto& [id, job] : app.jobs) {
      sheet.add({app.index, id, fmt::format("[{}]", fmt::join(job.stages, ",")), job.execution,
                 job.start_ms ? job.start_ms : job.end_ms(), job.end_ms()});
    }
  }
}

}  // namespace spark::views
