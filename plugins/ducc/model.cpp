#include "ducc/model.hpp"

#include <atomic>
#include <map>

#include <fmt/format.h>

namespace ducc {
namespace {

constexpr std::int64_t ns_per_ms = 1'000'000;

// Returns nullopt for a value out of range, such as DUCC's -1 for "not reached".
sdk::Figure ns_of(sdk::Figure ms) {
  return ms && *ms >= 0 && *ms <= max_time_ms ? sdk::Figure(*ms * ns_per_ms) : std::nullopt;
}

// Passes on even a negative duration, so that the host warns of it.
sdk::Figure duration_ns(sdk::Figure ms) { return ms ? sdk::Figure(*ms * ns_per_ms) : std::nullopt; }

sdk::Figure instant_ns(sdk::Figure ms) { return ms > 0 ? ns_of(ms) : std::nullopt; }

sdk::Status status_of(State state) {
  if (state == State::ended) return sdk::Status::ok;
  return is_finished(state) ? sdk::Status::failed : sdk::Status::unfinished;
}

sdk::Status status_of(const Process& process) {
  // These reasons mean that DUCC or a person stopped the process. Any other is a failure.
  constexpr std::array stopped{"Deallocated",
                               "KilledByDucc",
                               "JPHasNoActiveJob",
                               "ProcessInitiated",
                               "UserInitiated",
                               "AdministratorInitiated",
                               "Other"};
  if (!process.reason) return sdk::Status::ok;
  return sdk::is_one_of(*process.reason, stopped) ? sdk::Status::killed : sdk::Status::failed;
}

sdk::Name add_node(std::string_view address, sdk::Run& run) {
  const sdk::Name name = run.name(address);
  run.describe_resource({.name = name, .kind = run.name("node")});
  return name;
}

// The driver writes "None" for the node, pid and tid of an item that it failed itself.
std::vector<sdk::Name> names_by_text_id(const WorkItems& items, sdk::Run& run) {
  std::vector<sdk::Name> names(items.text_id_count());
  for (TextId text_id = 1; text_id < names.size(); ++text_id) {
    if (const auto text = items.text_of(text_id); text != "None") names[text_id] = run.name(*text);
  }
  return names;
}

class ItemEvents {
 public:
  ItemEvents(const WorkItems& items, sdk::Run& run) : items_(items), run_(run) {
    for (const std::string_view state : state_names) reasons_.push_back(run.name(state));
    for (TextId text_id = 1; text_id < names_.size(); ++text_id) {
      if (names_[text_id] && items.is_node(text_id)) add_node(*items.text_of(text_id), run);
    }
  }

  // Returns false if the item has no duration.
  bool add(const WorkItem& item, sdk::Sink& sink) const {
    const sdk::Figure processing_ms = items_.processing_ms(item);
    sdk::Event event{
        .kind = task_,
        .group = group_,
        .start_ns = instant_ns(item.at_ms.operating),
        .duration_ns = duration_ns(processing_ms),
        .status = status_of(item.state),
        .reason = item.state == State::ended ? 0 : reasons_[static_cast<int>(item.state)]};
    items_.keeps_texts ? add_with_details(event, item, sink) : sink.add(event);
    return processing_ms.has_value();
  }

 private:
  void add_with_details(sdk::Event& event, const WorkItem& item, sdk::Sink& sink) const {
    const std::string_view id = items_.id_of(item).value_or("");
    const std::string fallback_name =
        id.empty() ? fmt::format("work item {}", item.seq) : std::string();
    const std::array<sdk::Attribute, 2> attributes{
        {{pid_, names_[item.pid]}, {tid_, names_[item.tid]}}};
    const std::array measures{seq_(item.seq), queue_time_(duration_ns(items_.queue_ms(item)))};
    event.name = id.empty() ? fallback_name : id;
    event.resource = names_[item.node];
    event.attributes = std::span<const sdk::Attribute>(attributes);
    event.measures = std::span<const sdk::Measure>(measures);
    sink.add(event);
  }

  const WorkItems& items_;
  sdk::Run& run_;
  std::vector<sdk::Name> names_ = names_by_text_id(items_, run_);
  std::vector<sdk::Name> reasons_;  // by state
  sdk::Name task_ = run_.name("task");
  sdk::Name group_ = run_.name("work items");
  sdk::Name pid_ = run_.name("pid");
  sdk::Name tid_ = run_.name("tid");
  sdk::Metric seq_ = run_.metric(
      {.name = "seq", .description = "The work item's sequence number", .additive = false});
  sdk::Metric queue_time_ =
      run_.metric({"queue_time", "ns", "From being handed out to being taken up"});
};

void add_work_items(const WorkItems& items, const sdk::Entry& input, sdk::Run& run) {
  if (items.all.empty()) return;
  const ItemEvents events(items, run);
  std::atomic<std::int64_t> untimed = 0;
  run.parallel_for_each(items.all, [&](const WorkItem& item, sdk::Sink& sink) {
    if (!events.add(item, sink)) ++untimed;
  });
  if (untimed == 0) return;
  run.warn({.file = input,
            .cause = "some finished work items lack a time",
            .detail = fmt::format("{} of {} have no duration", untimed.load(), items.all.size()),
            .incomplete = true});
}

void add_annotators(const Summary& summary, sdk::Run& run) {
  for (const Annotator& each : summary.annotators) {
    if (each.is_pipeline_total()) continue;
    run.describe_group({.name = run.name(each.name),
                        .kind = run.name("annotator"),
                        .totals = sdk::Totals{.count = std::max<std::int64_t>(each.items, 0),
                                              .total_ns = ns_of(each.total_ms),
                                              .min_ns = ns_of(each.min_ms),
                                              .max_ns = ns_of(each.max_ms)}});
  }
}

std::vector<sdk::Measure> measures_of(const Process& process, sdk::Run& run) {
  const sdk::Metric granted = run.metric({.name = "requested_memory",
                                          .unit = "bytes",
                                          .description = "The memory that DUCC granted",
                                          .additive = false});
  std::vector measures{granted(process.granted_bytes > 0 ? process.granted_bytes : std::nullopt)};
  for (std::size_t i = 0; i < process_counters.size(); ++i) {
    const Counter& counter = process_counters[i];
    const bool is_time = counter.unit == "ms";
    const sdk::Metric metric = run.metric({.name = counter.metric,
                                           .unit = is_time ? "ns" : counter.unit,
                                           .description = counter.description,
                                           .additive = counter.additive});
    const std::int64_t figure = process.counters[i];
    if (figure >= 0) measures.push_back(metric(is_time ? ns_of(figure) : figure));
  }
  return measures;
}

void add_process(const Process& process, sdk::Run& run) {
  if (!process.pid && !process.init.start_ms) return;  // it was never launched
  const std::string name =
      fmt::format("{}:{}", process.node.value_or(""), process.pid.value_or(""));
  const std::vector<sdk::Attribute> attributes{
      {run.name("pid"), process.pid ? run.name(*process.pid) : 0}};
  const sdk::Name node = process.address ? add_node(*process.address, run) : 0;
  const auto add = [&](std::string_view kind, const TimeWindow& window, bool is_last,
                       const std::vector<sdk::Measure>& measures) {
    run.add({.kind = run.name(kind),
             .name = name,
             .resource = node,
             .start_ns = instant_ns(window.start_ms),
             .duration_ns = window.start_ms ? ns_of(window.elapsed_ms) : std::nullopt,
             .status = is_last ? status_of(process) : sdk::Status::ok,
             .reason = is_last && process.reason ? run.name(*process.reason) : 0,
             // If the process never ran, its initialisation event already shows how it ended.
             .repeat = !window.start_ms && process.init.start_ms,
             .attributes = attributes,
             .measures = measures});
  };
  if (process.init.start_ms) add("initialization", process.init, !process.run.start_ms, {});
  add("process", process.run, true, measures_of(process, run));
}

// A node's slots are the threads per process times the most processes that it ran at once. The node
// is available from when its first process was ready until its last process ended.
void describe_slots(const History& history, sdk::Run& run) {
  constexpr std::int64_t most_threads = 1 << 20;
  if (history.threads_per_process < 1 || history.threads_per_process > most_threads) return;
  std::map<std::string_view, std::map<std::int64_t, std::int64_t>> changes;  // by node and time
  for (const Process& process : history.processes) {
    const auto [start_ms, elapsed_ms] = process.run;
    if (!process.address || !instant_ns(start_ms) || !ns_of(elapsed_ms)) continue;
    ++changes[*process.address][*start_ms];
    --changes[*process.address][*start_ms + *elapsed_ms];
  }
  for (const auto& [address, by_time] : changes) {
    std::int64_t running = 0, most = 0;
    for (const auto& [time_ms, change] : by_time) most = std::max(most, running += change);
    run.describe_resource({.name = run.name(address),
                           .kind = run.name("node"),
                           .slots = most * *history.threads_per_process,
                           .start_ns = ns_of(by_time.begin()->first),
                           .end_ns = ns_of(by_time.rbegin()->first)});
  }
}

sdk::Outcome outcome_of(const History& history) {
  constexpr std::array good_ends{"EndOfJob", "Warning", "NoWorkItemsFound"};
  if (history.completion.value_or("Undefined") == "Undefined") return sdk::Outcome::unknown;
  return sdk::is_one_of(*history.completion, good_ends) ? sdk::Outcome::succeeded
                                                        : sdk::Outcome::failed;
}

}  // namespace

void add_to_model(const Job& job, const sdk::Entry& input, sdk::Run& run) {
  add_work_items(job.items, input, run);
  add_annotators(job.summary, run);
  if (!job.history) return;
  for (const Process& process : job.history->processes) add_process(process, run);
  describe_slots(*job.history, run);
}

void describe_run(const Job& job, sdk::Run& run) {
  sdk::RunInfo info{.clock = sdk::Clock::epoch, .start_ns = ns_of(job.items.first_start_ms())};
  if (!job.history) return run.describe(info);
  const History& history = *job.history;
  std::string cause = history.completion.value_or("");
  if (history.rationale) cause += fmt::format(" ({})", *history.rationale);
  info.outcome = outcome_of(history);
  if (info.outcome == sdk::Outcome::failed) info.cause = cause;
  if (history.submitted_ms > 0) info.start_ns = ns_of(history.submitted_ms);
  if (ns_of(history.completed_ms) >= info.start_ns) info.end_ns = instant_ns(history.completed_ms);
  run.describe(info);

  if (history.job_id) run.set_attribute("job_id", std::to_string(*history.job_id));
  if (history.job_id) run.set_attribute("run_id", std::to_string(*history.job_id));
  if (history.user) run.set_attribute("user", *history.user);
  if (history.description) run.set_attribute("description", *history.description);
  for (const auto& [key, value] : history.settings) run.set_setting(key, value);
}

}  // namespace ducc
