#include "pytorch/model.hpp"

#include <map>

#include <fmt/format.h>

#include "pytorch/collectives.hpp"
#include "pytorch/steps.hpp"

namespace pytorch {
namespace {

// Returns the innermost functor among a kernel's template arguments, such as "MulFunctor", or "".
std::string_view functor_in(std::string_view name) {
  const std::size_t at = name.rfind("Functor");
  if (at == std::string_view::npos || at < name.find('<')) return "";
  const std::size_t start = name.find_last_of(":<(, ", at) + 1;
  return name.substr(start, name.find_first_of(":<>(), ", at) - start);
}

// Turns "void at::native::reduce_kernel<512, 1>(Op)" into "at::native::reduce_kernel". Most of
// PyTorch's element-wise kernels share one name, so a functor is kept to tell them apart.
std::string short_kernel_name(std::string_view name) {
  if (!name.starts_with("void ")) return std::string(name);
  std::string outside;
  int depth = 0;
  for (const char each : name.substr(std::string_view("void ").size())) {
    if (each == '<' || each == '(') ++depth;
    // Dropping "(anonymous namespace)" would leave two pairs of colons.
    const bool is_extra_colon = each == ':' && (outside.empty() || outside.ends_with("::"));
    if (depth == 0 && !is_extra_colon) outside += each;
    if ((each == '>' || each == ')') && depth > 0) --depth;
  }
  if (outside.empty()) return std::string(name);
  const std::string_view functor = functor_in(name);
  return functor.empty() ? outside : fmt::format("{}<{}>", outside, functor);
}

// The names and metrics that all the ranks of a run share.
struct Vocabulary {
  sdk::Run& run;
  bool kernels_are_tasks;

  sdk::Metric time(std::string_view name, std::string_view description, bool is_part) const {
    return run.metric(
        {.name = name, .unit = "ns", .description = description, .part_of_time = is_part});
  }

  sdk::Name task = run.name("task");
  sdk::Name kernel = kernels_are_tasks ? task : run.name("kernel");
  sdk::Name step = run.name("step");
  sdk::Name communicator = run.name("communicator");
  sdk::Name idle_in = run.name("idle_in");
  sdk::Name role = run.name("role");
  sdk::Metric bytes_moved = run.metric({"bytes_moved", "bytes", "The size of the message"});
  sdk::Metric wait = time("wait_time", "Waiting for the last rank to arrive", false);
  sdk::Metric compute = time("compute_time", "Computing", true);
  sdk::Metric communication = time("communication_time", "Communicating, and not computing", true);
  sdk::Metric free = time("free_time", "Neither computing nor communicating", true);
  sdk::Metric overlapped = time("overlapped_time", "Communicating while computing", false);
  sdk::Metric bubble = time("bubble_time", "Only sending to or receiving from a stage", false);
  sdk::Metric data_loading = time("data_loading_time", "Free while a batch was fetched", false);
  sdk::Metric longest_pause =
      run.metric({.name = "longest_pause",
                  .unit = "ns",
                  .description = "The longest stretch of free time without a batch or a copy",
                  .additive = false});
  sdk::Metric copying = time("copy_time", "Free while memory was copied or filled", false);
};

class RankModel {
 public:
  RankModel(const RankTrace& rank, const Vocabulary& names)
      : rank_(rank), names_(names), run_(names.run), groups_(rank.texts.size()) {}

  void add_collectives(const std::vector<Membership>& memberships) {
    for (std::size_t i = 0; i < memberships.size(); ++i) {
      const Collective& each = rank_.collectives[i];
      std::vector<sdk::Attribute> attributes;
      if (each.step) attributes.push_back({names_.step, step_name(*each.step)});
      if (each.group != 0) attributes.push_back({names_.communicator, name_of(each.group)});
      if (each.role != 0) attributes.push_back({names_.role, name_of(each.role)});
      run_.add({.kind = names_.task,
                .name = each.operation->name,
                .group = run_.name(each.operation->name),
                .resource = resource_,
                .start_ns = rank_.base_ns + each.time.start,
                .duration_ns = each.time.length(),
                .sync = memberships[i].sync,
                .attributes = attributes,
                .measures = {names_.bytes_moved(each.bytes), names_.wait(memberships[i].wait_ns),
                             names_.overlapped(computing_.length_within(each.time))}});
    }
  }

  void add_kernels() {
    for (const StreamEvent& each : rank_.stream_events) {
      if (!each.is_device_event() || each.activity == StreamEvent::Activity::collective) continue;
      sdk::Name& stream = lanes_[each.stream];
      if (stream == 0) stream = new_lane("stream", std::to_string(each.stream));
      add_kernel(each.name, stream, each.time, each.launch_ns);
    }
    for (const HostOperator& each : rank_.operators) {
      sdk::Name& thread = lanes_[each.thread];
      if (thread == 0) thread = new_lane("thread", rank_.texts[each.thread]);
      add_kernel(each.name, thread, each.time, each.time.start);
    }
  }

  // Returns the time that the rank's events and steps span, on its own clock.
  std::optional<Interval> add_steps(bool are_reliable, sdk::Name sync_of_whole_trace) {
    std::optional<Interval> span = span_of(rank_);
    for (const StepTime& each : step_times(rank_, computing_)) {
      if (are_reliable) add_step(each, sync_of_whole_trace);
      if (each.number) ++step_count_;
      const Interval known = span.value_or(each.window);
      span = {std::min(known.start, each.window.start), std::max(known.end, each.window.end)};
    }
    if (span) span = {rank_.base_ns + span->start, rank_.base_ns + span->end};
    run_.describe_resource({.name = resource_,
                            .kind = run_.name("rank"),
                            .slots = 1,
                            .start_ns = span ? sdk::Figure(span->start) : std::nullopt,
                            .end_ns = span ? sdk::Figure(span->end) : std::nullopt});
    return span;
  }

  std::int64_t step_count() const { return step_count_; }

 private:
  sdk::Name name_of(TextId text) const { return run_.name(rank_.texts[text]); }

  sdk::Name step_name(std::int64_t number) {
    sdk::Name& name = step_names_[number];
    if (name == 0) name = run_.name(std::to_string(number));
    return name;
  }

  sdk::Name new_lane(std::string_view kind, std::string_view id) {
    const sdk::Name name = run_.name(fmt::format("rank {} {} {}", rank_.rank(), kind, id));
    run_.describe_resource({.name = name, .kind = run_.name(kind), .parent = resource_});
    return name;
  }

  void add_kernel(TextId name, sdk::Name lane, Interval time, std::int64_t launch_ns) {
    sdk::Name& group = groups_[name];
    if (group == 0 && name != 0) {
      group = name_of(name);
      run_.describe_group(
          {.name = group, .label = run_.name(short_kernel_name(rank_.texts[name]))});
    }
    const Step* step = rank_.step_at(launch_ns);
    const sdk::Attribute in_step{names_.step, step ? step_name(step->number) : 0};
    run_.add({.kind = names_.kernel,
              .group = group,
              .resource = lane,
              .start_ns = rank_.base_ns + time.start,
              .duration_ns = time.length(),
              .attributes = std::span(&in_step, step ? 1 : 0)});
  }

  void add_step(const StepTime& step, sdk::Name sync_of_whole_trace) {
    const std::string name = step.number ? fmt::format("step{}", *step.number) : "whole trace";
    std::vector<sdk::Attribute> attributes;
    if (step.number) attributes.push_back({names_.step, step_name(*step.number)});
    if (step.idle_in && step.idle_in->name != 0)
      attributes.push_back({names_.idle_in, name_of(step.idle_in->name)});
    run_.add({.kind = names_.step,
              .name = name,
              .resource = resource_,
              .start_ns = rank_.base_ns + step.window.start,
              .duration_ns = step.window.length(),
              .sync = step.number ? run_.name(name) : sync_of_whole_trace,
              .attributes = attributes,
              .measures = {names_.compute(step.computing),
                           names_.communication(step.communication + step.host_communication),
                           names_.free(step.free() - step.host_communication),
                           names_.overlapped(step.overlapped), names_.bubble(step.bubble),
                           names_.data_loading(step.data_loading), names_.copying(step.copying),
                           names_.longest_pause(step.longest_pause)}});
  }

  const RankTrace& rank_;
  const Vocabulary& names_;
  sdk::Run& run_;
  const sdk::Name resource_ = run_.name(fmt::format("rank {}", rank_.rank()));
  const Coverage computing_ = computing_of(rank_);
  std::vector<sdk::Name> groups_;            // by text
  std::map<std::int64_t, sdk::Name> lanes_;  // by stream, or by the text of a thread
  std::map<std::int64_t, sdk::Name> step_names_;
  std::int64_t step_count_ = 0;
};

// Traces without steps can be compared as wholes if they cover the same stretch of the job.
bool cover_same_stretch(const RankTraces& ranks) {
  constexpr double min_span_ratio = 0.8;
  std::int64_t shortest_ns = INT64_MAX, longest_ns = 0;
  for (const RankTrace& each : ranks) {
    if (each.collectives.empty()) return false;
    const std::int64_t span_ns = span_of(each).value_or(Interval()).length();
    shortest_ns = std::min(shortest_ns, span_ns);
    longest_ns = std::max(longest_ns, span_ns);
  }
  return static_cast<double>(shortest_ns) >= min_span_ratio * static_cast<double>(longest_ns);
}

// A rank whose trace holds less than another's would look idle, and be blamed for it.
std::pair<bool, bool> completeness_of(const RankTrace& rank) {
  return {rank.has_device_events, rank.is_whole};
}

}  // namespace

bool has_collectives(const RankTraces& ranks) {
  return std::ranges::any_of(ranks,
                             [](const RankTrace& each) { return !each.collectives.empty(); });
}

sdk::RunInfo add_events(RankTraces& ranks, sdk::Run& run) {
  const Vocabulary names{run, !has_collectives(ranks)};
  const std::vector<std::vector<Membership>> memberships = match_collectives(ranks, run);
  const sdk::Name sync_of_whole_trace = cover_same_stretch(ranks) ? run.name("whole trace") : 0;
  const auto best = completeness_of(*std::ranges::max_element(ranks, {}, completeness_of));
  std::int64_t steps = 0;
  sdk::RunInfo info;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    const RankTrace rank = std::move(ranks[i]);
    RankModel model(rank, names);
    model.add_collectives(memberships[i]);
    model.add_kernels();
    const auto span = model.add_steps(completeness_of(rank) == best, sync_of_whole_trace);
    steps = std::max(steps, model.step_count());
    // The servers' clocks differ, so the wall time is the longest span of one rank.
    if (span) {
      info.start_ns = std::min(info.start_ns.value_or(INT64_MAX), span->start);
      info.wall_ns = std::max(info.wall_ns.value_or(0), span->length());
    }
  }
  if (steps > 0) run.set_attribute("steps", std::to_string(steps));
  return info;
}

}  // namespace pytorch
