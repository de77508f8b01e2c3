#include "ducc/history.hpp"

#include "ducc/java_stream.hpp"
#include "ducc/work_items.hpp"

namespace ducc {
namespace {

// The settings to report. The command line and environment are left out, as they may hold secrets.
constexpr std::array<std::string_view, 12> setting_fields{
    "schedulingClass", "schedulingPriority", "memorySizeRequested", "memoryUnits",
    "shareMemorySize", "shareMemoryUnits",   "processesMax",        "processesMin",
    "sharesMax",       "sharesMin",          "threadsPerShare",     "threadsPerProcess"};

sdk::Figure time_ms(const java::Value& value) {
  const sdk::Figure ms = value.integer();
  return ms && *ms >= 0 && *ms <= max_time_ms ? ms : std::nullopt;
}

TimeWindow window_of(const java::Value& window, sdk::Figure now_ms) {
  const sdk::Figure start = time_ms(window["timeStart"]);
  if (!start) return {};
  const sdk::Figure end = window["timeEnd"].is_null() ? now_ms : time_ms(window["timeEnd"]);
  return {start, end ? sdk::Figure(*end - *start) : std::nullopt};
}

Process process_of(const java::Value& object, sdk::Figure now_ms) {
  Process process{.node = object["nodeIdentity"]["name"].text(),
                  .address = object["nodeIdentity"]["ip"].text(),
                  .pid = object["pid"].text(),
                  .reason = object["reason"].text(),
                  .init = window_of(object["timeWindowInit"], now_ms),
                  .run = window_of(object["timeWindowRun"], now_ms),
                  .granted_bytes = object["cgroup"]["maxMemoryLimit"].integer()};
  for (std::size_t i = 0; i < process_counters.size(); ++i) {
    const Counter& counter = process_counters[i];
    const java::Value owner = counter.owner.empty() ? object : object[counter.owner];
    process.counters[i] = owner[counter.field].integer().value_or(0);
  }
  return process;
}

History job_of(const java::Value& job) {
  const java::Value info = job["duccStandardInfo"];
  const java::Value scheduling = job["duccSchedulingInfo"];
  History history{.job_id = job["duccId"]["myFriendly"].integer(),
                  .user = info["user"].text(),
                  .description = info["description"].text(),
                  .state = job["stateObject"].text(),
                  .completion = job["completionTypeObject"].text(),
                  .rationale = job["completionRationale"]["text"].text(),
                  .submitted_ms = time_ms(info["dateOfSubmission"]),
                  .completed_ms = time_ms(info["dateOfCompletion"]),
                  .threads_per_process = scheduling["threadsPerProcess"].integer(),
                  .work_items_total = scheduling["workItemsTotal"].integer()};
  if (!history.threads_per_process) {
    history.threads_per_process = scheduling["threadsPerShare"].integer();
  }
  for (const std::string_view field : setting_fields) {
    if (const Text value = scheduling[field].text()) history.settings.emplace_back(field, *value);
  }
  return history;
}

}  // namespace

History read_history(const File& file, sdk::Figure now_ms, sdk::Sink& warnings) {
  if (file.content != Content::history) {
    throw file.problem.value_or(file.entry.error("it is no history file"));
  }
  const java::Document document(file.entry);
  History history = job_of(document.root());
  for (const java::Value& process : document.root()["processMap"].map_values()) {
    if (!process.is_whole()) continue;
    history.processes.push_back(process_of(process, now_ms ? now_ms : history.completed_ms));
  }
  if (const auto& damage = document.damage()) {
    if (history.processes.empty()) throw sdk::Error(*damage);
    warnings.warn(sdk::loss_of(file.entry, *damage));
  }
  return history;
}

}  // namespace ducc
