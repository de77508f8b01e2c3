#include "model.hpp"

#include <algorithm>

namespace chrome {
namespace {

// Each metric is a column of the report `events`, and some programs put ids in their keys.
constexpr std::size_t most_metrics = 1000;

// Recognises events that repeat the time of other events, on threads that do not exist: clang's
// totals, and the span that PyTorch puts over a whole profile.
bool is_summary(const trace::Event& event, const Arguments& arguments) {
  const auto is_average = [](const auto& number) { return number.first == "avg ms"; };
  const bool of_clang = event.time_ns == 0 && event.name.starts_with("Total ") &&
                        std::any_of(arguments.numbers.begin(), arguments.numbers.end(), is_average);
  return of_clang || (event.process == "Spans" && event.thread == "PyTorch Profiler");
}

// In a trace that analyzer itself exported, a task's `args` hold its status, its cores, and whether
// its duration is known.
bool is_exported_task(const trace::Event& event) { return event.category == "task"; }

sdk::Status status_of(const trace::Event& event, const Arguments& arguments) {
  if (!is_exported_task(event)) return sdk::Status::ok;
  if (arguments.status == "failed") return sdk::Status::failed;
  if (arguments.status == "killed") return sdk::Status::killed;
  return arguments.status == "unfinished" ? sdk::Status::unfinished : sdk::Status::ok;
}

}  // namespace

Model::Thread& Model::thread_of(const trace::Event& event) {
  const auto [place, added] = threads_.try_emplace(event.process + "/" + event.thread);
  if (added) place->second = {.name = run_.name(place->first), .process = event.process};
  return place->second;
}

std::vector<sdk::Measure> Model::measures_of(const trace::Event& event,
                                             const Arguments& arguments) {
  std::vector<sdk::Measure> measures;
  for (const auto& [name, number] : arguments.numbers) {
    if (name.empty()) continue;
    auto metric = metrics_.find(name);
    if (metric == metrics_.end()) {
      dropped_metrics_ = metrics_.size() == most_metrics;
      if (dropped_metrics_) continue;
      // Always use a real metric: a later event may have a fraction even if this event has none.
      const sdk::MetricInfo info{
          .name = name,
          .unit = name == "requested_cores" && is_exported_task(event) ? "cores" : "",
          .type = sdk::Type::real};
      metric = metrics_.emplace(name, run_.metric(info)).first;
    }
    measures.push_back(metric->second(number));
  }
  return measures;
}

Model::Edge Model::edge_of(const trace::Event& event, const Arguments& arguments) {
  return {.time_ns = event.time_ns.value_or(0),
          .number = event.number,
          .begins = event.phase != "E",
          .name = event.name,
          .category = name_or_none(event.category),
          .measures = measures_of(event, arguments),
          .status = status_of(event, arguments)};
}

void Model::warn_of_loss(std::int64_t event_number, std::string_view cause) {
  run_.warn({file_, {}, cause, "event " + std::to_string(event_number), true});
}

void Model::add(const trace::Event& event, const Arguments& arguments) {
  if (event.phase == "X") {
    if (!event.duration_ns || *event.duration_ns < 0) {
      return warn_of_loss(event.number, "skipped an event whose dur is negative or no number");
    }
    if (!event.time_ns) warn_of_loss(event.number, "an event has no start, as its ts is no number");
    add_task(is_summary(event, arguments) ? nullptr : &thread_of(event), edge_of(event, arguments),
             event.time_ns,
             is_exported_task(event) && arguments.is_duration_unknown ? sdk::Figure()
                                                                      : event.duration_ns);
  } else if (event.phase == "B" || event.phase == "E") {
    if (!event.time_ns) return warn_of_loss(event.number, "skipped an event whose ts is no number");
    Edge& edge = thread_of(event).edges.emplace_back(edge_of(event, arguments));
    edge.name = *names_of_edges_.insert(event.name).first;
  } else if (event.phase == "M" && event.name == "process_name") {
    process_labels_[event.process] = arguments.label;
  } else if (event.phase == "M" && event.name == "thread_name") {
    thread_of(event).label = arguments.label;
  }
}

void Model::add_task(Thread* thread, const Edge& start, sdk::Figure start_ns,
                     sdk::Figure duration_ns) {
  if (thread) thread->has_tasks = true;
  std::vector<sdk::Attribute> attributes;
  if (start.category != 0) attributes.push_back({category_key_, start.category});
  run_.add({.kind = task_,
            .name = start.name,
            .group = name_or_none(start.name),
            .resource = thread ? thread->name : 0,
            .start_ns = start_ns,
            .duration_ns = duration_ns,
            .status = start.status,
            .repeat = !thread,
            .attributes = attributes,
            .measures = start.measures});
}

void Model::add_pairs(Thread& thread) {
  std::vector<Edge> edges = std::move(thread.edges);
  std::stable_sort(edges.begin(), edges.end(),
                   [](const Edge& a, const Edge& b) { return a.time_ns < b.time_ns; });
  std::vector<Edge*> open;
  for (Edge& edge : edges) {
    if (edge.begins) {
      open.push_back(&edge);
    } else if (open.empty()) {
      ++unmatched_ends_;
    } else {
      Edge& start = *open.back();
      open.pop_back();
      // If the B and the E have the same metric, the host keeps the later value, which is the E's.
      start.measures.insert(start.measures.end(), edge.measures.begin(), edge.measures.end());
      std::int64_t duration_ns = 0;
      if (__builtin_sub_overflow(edge.time_ns, start.time_ns, &duration_ns)) {
        warn_of_loss(start.number, "skipped a pair that is centuries long");
      } else {
        add_task(&thread, start, start.time_ns, duration_ns);
      }
    }
  }
  unmatched_begins_ += static_cast<std::int64_t>(open.size());
}

void Model::describe(const Thread& thread) {
  const std::string& process = process_labels_[thread.process];
  const bool both = !process.empty() && !thread.label.empty();
  run_.describe_resource({.name = thread.name,
                          .kind = run_.name("thread"),
                          .label = process + (both ? " / " : "") + thread.label});
}

void Model::finish() {
  for (auto& [name, thread] : threads_) {
    add_pairs(thread);
    if (thread.has_tasks) describe(thread);
  }
  if (unmatched_begins_ + unmatched_ends_ > 0) {
    const std::string counts = std::to_string(unmatched_begins_) + " B without an E, and " +
                               std::to_string(unmatched_ends_) + " E without a B";
    run_.warn({file_, {}, "skipped unmatched events", counts, true});
  }
  if (dropped_metrics_) {
    run_.warn(
        {file_,
         {},
         "only the first " + std::to_string(most_metrics) + " numeric keys of args are metrics"});
  }
}

}  // namespace chrome
