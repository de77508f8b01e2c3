// Implements the functions of event.h and metric.h. They check everything that a plugin gives them,
// so that the analysis can trust the model.
#include <cmath>

#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace analyzer {
namespace {

// Validates a plugin's names and measures. Its lock keeps the run's names and metrics unchanged.
class RecordChecker {
 public:
  explicit RecordChecker(analyzer_run& run)
      : lock_(run.mutex), metrics_(run.model.metrics), names_(run.model.names.size()) {}

  Name name(analyzer_name given) const {
    if (given >= names_) throw InterfaceViolation("a name that was never interned");
    return given;
  }

  Name required(analyzer_name given) const {
    if (given == no_name) throw InterfaceViolation("a required name is not set");
    return name(given);
  }

  // Calls `take` with the metric and a value of its type, unless that is null.
  template <class Take>
  void measure(const analyzer_measure& given, Take take) const {
    if (given.metric == 0 || given.metric > metrics_.size()) {
      throw InterfaceViolation("a metric that was never declared");
    }
    const MetricId id = given.metric - 1;
    const Type declared = metrics_[id].type;
    const Type type = type_from_abi(given.value.type);
    if (type == Type::integer) {
      const std::int64_t integer = given.value.as.integer;
      declared == Type::integer ? take(id, integer) : take(id, static_cast<double>(integer));
    } else if (type == declared) {
      if (std::isfinite(given.value.as.real)) take(id, given.value.as.real);
    } else if (type != Type::null) {
      throw InterfaceViolation("a wrong type for the metric " + metrics_[id].name);
    }
  }

  std::vector<Measure> measures(const analyzer_measure* given, std::size_t count) const {
    std::vector<Measure> known;
    for (const analyzer_measure& each : span_of(given, count)) {
      measure(each, [&](MetricId id, auto value) { known.push_back({id, value}); });
    }
    return known;
  }

 private:
  std::shared_lock<std::shared_mutex> lock_;
  const std::vector<Metric>& metrics_;
  const std::size_t names_;
};

std::optional<std::int64_t> not_negative(analyzer_optional number) {
  if (number.known && number.value < 0) throw InterfaceViolation("a negative count");
  return from_abi(number);
}

// Checks even the details that it drops, so that a plugin's mistake shows with any report.
[[gnu::flatten]] void add_event(const RecordChecker& check, const analyzer_event& event,
                                bool details, std::optional<MetricId> cores, TextDecoder& decoder,
                                Events& events) {
  const std::string_view name = view_of(event.name);
  const Name resource = check.name(event.resource);
  events.add({.kind = check.required(event.kind),
              .name = details ? decoder.decode(name) : "",
              .group = check.name(event.group),
              .resource = details ? resource : no_name,
              .start_ns = from_abi(event.start_ns),
              .duration_ns = from_abi(event.duration_ns),
              .status = enum_from_abi(event.status, Status::unfinished),
              .reason = check.name(event.reason),
              .sync = check.name(event.sync),
              .repeat = (event.flags & ANALYZER_EVENT_REPEAT) != 0});
  for (const analyzer_attribute& each : span_of(event.attributes, event.attribute_count)) {
    const Name key = check.required(each.key);
    const Name value = check.name(each.value);
    if (details) events.set_attribute(key, value);
  }
  for (const analyzer_measure& each : span_of(event.measures, event.measure_count)) {
    check.measure(each, [&](MetricId id, auto value) {
      if (details || id == cores) events.set_measure(id, value);
    });
  }
}

analyzer_status add_events(analyzer_sink* sink, const analyzer_event* events, std::size_t count) {
  if (count > 0) ++sink->run.call.activity.batches_added;
  return guarded(&sink->run.call, [&] {
    const RecordChecker check(sink->run);
    const auto cores = sink->run.model.find_metric(well_known::requested_cores.name);
    for_each_sized(events, count, [&](const analyzer_event& event) {
      add_event(check, event, sink->run.keeps_details, cores, sink->run.decoder,
                sink->records.events);
    });
  });
}

Totals totals_from_abi(const analyzer_totals& totals) {
  return {totals.of_tasks != 0,       not_negative(totals.count), not_negative(totals.failed),
          from_abi(totals.total_ns),  from_abi(totals.core_ns),   from_abi(totals.min_ns),
          from_abi(totals.median_ns), from_abi(totals.max_ns)};
}

analyzer_status describe_group(analyzer_sink* sink, const analyzer_group* described) {
  return guarded(&sink->run.call, [&] {
    const RecordChecker check(sink->run);
    const analyzer_group given = read_sized(described);
    Group group{.name = check.required(given.name),
                .kind = check.name(given.kind),
                .label = check.name(given.label),
                .key = check.name(given.key),
                .parent = check.name(given.parent),
                .status = enum_from_abi(given.status, Status::unfinished),
                .submitted_ns = from_abi(given.submitted_ns),
                .ended_ns = from_abi(given.ended_ns),
                .measures = check.measures(given.measures, given.measure_count)};
    for (const analyzer_name input : span_of(given.inputs, given.input_count)) {
      group.inputs.push_back(check.required(input));
    }
    for (const analyzer_name stage : span_of(given.runs_in, given.runs_in_count)) {
      group.runs_in.push_back(check.required(stage));
    }
    for (const analyzer_attribute& each : span_of(given.attributes, given.attribute_count)) {
      group.attributes.emplace_back(check.required(each.key), check.name(each.value));
    }
    if (given.totals) group.totals = totals_from_abi(read_sized(given.totals));
    sink->records.groups[given.name] = std::move(group);
  });
}

analyzer_status describe_resource(analyzer_sink* sink, const analyzer_resource* described) {
  return guarded(&sink->run.call, [&] {
    const RecordChecker check(sink->run);
    const analyzer_resource given = read_sized(described);
    sink->records.resources[given.name] = {
        .name = check.required(given.name),
        .kind = check.name(given.kind),
        .parent = check.name(given.parent),
        .from = check.name(given.from),
        .to = check.name(given.to),
        .slots = not_negative(given.slots),
        .start_ns = from_abi(given.start_ns),
        .end_ns = from_abi(given.end_ns),
        .measures = check.measures(given.measures, given.measure_count),
        .label = sink->run.text(given.label)};
  });
}

analyzer_run* open_run(analyzer_call* call) {
  return guarded_value(call, [&] {
    if (call->threads == 0) throw InterfaceViolation("open_run outside parse");
    const std::lock_guard lock(call->mutex);
    return &call->runs.emplace_back(*call, call->needs->event_details);
  });
}

analyzer_sink* sink_of(analyzer_run* run) { return &run->sink; }

analyzer_status describe_run(analyzer_run* run, const analyzer_run_info* described) {
  return guarded(&run->call, [&] {
    const analyzer_run_info given = read_sized(described);
    const std::lock_guard lock(run->mutex);
    RunInfo& info = run->model.info;
    run->input = given.input ? given.input->entry : nullptr;
    info.name = run->text(given.name);
    info.clock = enum_from_abi(given.clock, Clock::per_resource);
    info.outcome = enum_from_abi(given.outcome, Outcome::failed);
    info.cause = run->text(given.cause);
    info.start_ns = from_abi(given.start_ns);
    info.end_ns = from_abi(given.end_ns);
    info.wall_ns = from_abi(given.wall_ns);
    info.tasks_nest = (given.flags & ANALYZER_RUN_TASKS_NEST) != 0;
  });
}

template <TextMap RunInfo::*Map>
analyzer_status set_text(analyzer_run* run, analyzer_text key, analyzer_text value) {
  return guarded(&run->call, [&] {
    const std::lock_guard lock(run->mutex);
    (run->model.info.*Map)[run->text(key)] = run->text(value);
  });
}

analyzer_status set_setting(analyzer_run* run, analyzer_text key, analyzer_text value) {
  guarded(&run->call, [&] {
    const std::lock_guard lock(run->call.secrets_mutex);
    run->call.secrets.learn(view_of(key), view_of(value));
  });
  return set_text<&RunInfo::settings>(run, key, value);
}

analyzer_name intern(analyzer_run* run, analyzer_text text) {
  return guarded_value(&run->call, [&] {
    Names& names = run->model.names;
    if (const std::shared_lock lock(run->mutex); const Name known = names.find(view_of(text)))
      return known;
    const std::lock_guard lock(run->mutex);
    // Analysis shortens and rewrites names, after which a secret in one could not be recognised.
    return names.intern(masked(run->text(text)));
  });
}

std::int32_t wants_events(analyzer_call* call) { return call->needs && call->needs->events; }

analyzer_metric_id declare(analyzer_run* run, const analyzer_metric* declared) {
  return guarded_value(&run->call, [&] {
    const analyzer_metric given = read_sized(declared);
    const Metric metric{run->text(given.name),
                        run->text(given.unit),
                        run->text(given.description),
                        type_from_abi(given.type),
                        (given.flags & ANALYZER_METRIC_PART_OF_TIME) != 0,
                        (given.flags & ANALYZER_METRIC_NOT_ADDITIVE) == 0};
    if (metric.name.empty() || (metric.type != Type::integer && metric.type != Type::real)) {
      throw InterfaceViolation("a metric needs a name and a numeric type");
    }
    const std::lock_guard lock(run->mutex);
    std::vector<Metric>& metrics = run->model.metrics;
    const MetricId id = run->model.find_metric(metric.name).value_or(metrics.size());
    if (id == metrics.size()) metrics.push_back(metric);
    if (metrics[id].type != metric.type || metrics[id].unit != metric.unit) {
      throw InterfaceViolation("the metric " + metric.name + " was declared in two ways");
    }
    return id + 1;
  });
}

analyzer_status measure_run(analyzer_sink* sink, const analyzer_measure* measure) {
  return guarded(&sink->run.call, [&] {
    append_all(sink->records.measures, RecordChecker(sink->run).measures(measure, 1));
  });
}

}  // namespace

const analyzer_event_api event_api{
    .size = sizeof(analyzer_event_api),
    .open_run = with_handles<open_run>,
    .sink = with_handles<sink_of>,
    .wants_events = with_handles<wants_events>,
    .describe_run = with_handles<describe_run>,
    .set_attribute = with_handles<set_text<&RunInfo::attributes>>,
    .set_setting = with_handles<set_setting>,
    .intern = with_handles<intern>,
    .add_events = with_handles<add_events>,
    .describe_group = with_handles<describe_group>,
    .describe_resource = with_handles<describe_resource>,
};

const analyzer_metric_api metric_api{
    .size = sizeof(analyzer_metric_api),
    .declare = with_handles<declare>,
    .measure_run = with_handles<measure_run>,
};

}  // namespace analyzer
