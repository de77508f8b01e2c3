#include "pytorch/steps.hpp"

namespace pytorch {
namespace {

Coverage coverage_of(const RankTrace& rank, StreamEvent::Activity activity) {
  Intervals times;
  for (const StreamEvent& each : rank.stream_events) {
    if (each.activity == activity) times.push_back(each.time);
  }
  return Coverage(std::move(times));
}

template <class Condition>
Coverage collectives_where(const RankTrace& rank, Condition condition) {
  Intervals times;
  for (const Collective& each : rank.collectives) {
    if (condition(each)) times.push_back(each.time);
  }
  return Coverage(std::move(times));
}

// The device lags the host. So a step's window ends when the last device event that the step
// launched ends, and begins where the previous window ended.
std::vector<StepTime> device_windows(const RankTrace& rank) {
  std::vector<sdk::Figure> ends_ns(rank.steps.size());
  for (const StreamEvent& each : rank.stream_events) {
    const Step* step =
        each.is_device_event() && each.has_launch() ? rank.step_at(each.launch_ns) : nullptr;
    if (!step) continue;
    sdk::Figure& end_ns = ends_ns[step - rank.steps.data()];
    end_ns = std::max<sdk::Figure>(end_ns, each.time.end);
  }
  std::vector<StepTime> windows;
  for (std::size_t i = 0; i < ends_ns.size(); ++i) {
    const sdk::Figure end_ns = ends_ns[i];
    if (!end_ns) continue;
    const std::int64_t start_ns =
        windows.empty() ? rank.steps[i].time.start : windows.back().window.end;
    windows.push_back({rank.steps[i].number, {start_ns, std::max(start_ns, *end_ns)}});
  }
  return windows;
}

// When a loop ends before the profiler's schedule does, it leaves a last step with nothing in it.
std::vector<StepTime> host_windows(const RankTrace& rank) {
  std::vector<bool> has_work(rank.steps.size());
  const auto note_work = [&](Interval time) {
    if (const Step* step = rank.step_at(time.start)) has_work[step - rank.steps.data()] = true;
  };
  for (const HostOperator& each : rank.operators) note_work(each.time);
  for (const Collective& each : rank.collectives) note_work(each.time);
  std::vector<StepTime> windows;
  for (std::size_t i = 0; i < has_work.size(); ++i) {
    if (!has_work[i]) continue;
    const auto& [number, time] = rank.steps[i];
    const std::int64_t start_ns =
        windows.empty() ? time.start : std::max(time.start, windows.back().window.end);
    windows.push_back({number, {start_ns, std::max(start_ns, time.end)}});
  }
  return windows;
}

std::vector<StepTime> windows_of(const RankTrace& rank) {
  std::vector<StepTime> windows =
      rank.has_device_events ? device_windows(rank) : host_windows(rank);
  if (!windows.empty()) return windows;
  if (const auto span = span_of(rank)) windows.push_back({std::nullopt, *span});
  return windows;
}

// An annotation is tried on two steps at most, since one that spans more says little about either.
void place_idle_time(const RankTrace& rank, const Coverage& explained,
                     std::vector<StepTime>& steps) {
  const auto idle_within = [&](Interval time) {
    return time.length() - explained.length_within(time);
  };
  for (const Annotation& each : rank.annotations) {
    auto step = std::ranges::upper_bound(steps, each.time.start, {},
                                         [](const StepTime& one) { return one.window.end; });
    for (int tried = 0; tried < 2 && step != steps.end(); ++tried, ++step) {
      const Interval shared{std::max(step->window.start, each.time.start),
                            std::min(step->window.end, each.time.end)};
      if (shared.length() <= 0 || idle_within(shared) <= idle_within(step->window) / 2) continue;
      if (!step->idle_in || each.time.length() < step->idle_in->time.length())
        step->idle_in = &each;
    }
  }
}

}  // namespace

std::optional<Interval> span_of(const RankTrace& rank) {
  Interval span{INT64_MAX, INT64_MIN};
  const auto widen = [&](Interval time) {
    span = {std::min(span.start, time.start), std::max(span.end, time.end)};
  };
  for (const StreamEvent& each : rank.stream_events) {
    if (each.is_device_event()) widen(each.time);
  }
  for (const Collective& each : rank.collectives) widen(each.time);
  for (const HostOperator& each : rank.operators) widen(each.time);
  return span.start <= span.end ? std::optional(span) : std::nullopt;
}

Coverage computing_of(const RankTrace& rank) {
  if (rank.has_device_events) return coverage_of(rank, StreamEvent::Activity::compute);
  Intervals times;
  for (const HostOperator& each : rank.operators) times.push_back(each.time);
  return Coverage(std::move(times))
      .without(Coverage(rank.data_loading))
      .without(Coverage(rank.communication_calls));
}

std::vector<StepTime> step_times(const RankTrace& rank, const Coverage& computing) {
  const Coverage loading(rank.data_loading);
  const auto is_own = [&](const Collective& each) {
    return each.runs_on_host != rank.has_device_events;
  };
  Coverage collectives = collectives_where(rank, is_own);
  Coverage exchanges = collectives_where(
      rank, [&](const Collective& each) { return is_own(each) && !each.is_between_stages; });
  if (!rank.has_device_events) {
    // A host that is loading data is not waiting for the collectives that run meanwhile.
    collectives = collectives.without(loading);
    exchanges = exchanges.without(loading);
  }
  // A moment belongs to the first of these sets that holds it, and each contains the one before.
  const Coverage up_to_exchanges = computing.with(exchanges);
  const Coverage busy = computing.with(collectives);
  const Coverage up_to_loading = busy.with(loading);
  const Coverage up_to_copies = up_to_loading.with(coverage_of(rank, StreamEvent::Activity::copy));
  const Coverage explained = up_to_copies.with(
      collectives_where(rank, [](const Collective& each) { return each.runs_on_host; }));

  std::vector<StepTime> steps = windows_of(rank);
  for (StepTime& step : steps) {
    const auto in = [&](const Coverage& set) { return set.length_within(step.window); };
    step.computing = in(computing);
    step.communication = in(busy)-step.computing;
    step.overlapped = in(collectives)-step.communication;
    step.bubble = in(busy)-in(up_to_exchanges);
    step.data_loading = in(up_to_loading)-in(busy);
    step.copying = in(up_to_copies)-in(up_to_loading);
    step.host_communication = in(explained)-in(up_to_copies);
    step.longest_pause = explained.longest_gap_within(step.window);
  }
  place_idle_time(rank, explained, steps);
  return steps;
}

void write_step_time(const RankTraces& ranks, sdk::Run& run) {
  const auto time_column = [](std::string_view name) {
    return sdk::Column{name, sdk::Type::real, "us"};
  };
  const sdk::Table table = run.table("step_time", {{"iteration_id", sdk::Type::integer},
                                                   {"rank_id", sdk::Type::integer},
                                                   time_column("computing"),
                                                   time_column("communication_not_overlapped"),
                                                   time_column("overlapped"),
                                                   time_column("free")});
  const auto us = [](std::int64_t ns) { return static_cast<double>(ns) / 1000; };
  for (const RankTrace& rank : ranks) {
    if (!rank.has_device_events) continue;
    for (const StepTime& step : step_times(rank, computing_of(rank))) {
      if (!step.number) continue;
      run.add_row(table, {step.number, rank.rank(), us(step.computing), us(step.communication),
                          us(step.overlapped), us(step.free())});
    }
  }
}

}  // namespace pytorch
