#include "pytorch/trace_builder.hpp"

namespace pytorch {
namespace {

using Activity = StreamEvent::Activity;

sdk::Figure message_bytes(const Arguments& arguments) {
  const sdk::Figure elements = std::max(arguments.elements_in, arguments.elements_out);
  const sdk::Figure each = element_bytes(arguments.element_type);
  std::int64_t bytes = 0;
  if (!each || elements < 0 || __builtin_mul_overflow(*elements, *each, &bytes)) return {};
  return bytes;
}

bool is_within(const HostOperator& inner, const HostOperator& outer) {
  return inner.thread == outer.thread && inner.time.start >= outer.time.start &&
         inner.time.end <= outer.time.end;
}

}  // namespace

TextId TraceBuilder::text_id(const std::string& text) {
  const auto [known, is_new] = text_ids_.try_emplace(text, static_cast<TextId>(text_ids_.size()));
  if (is_new) {
    rank_.texts.push_back(text);
    is_collective_name_.push_back(is_collective_kernel(text));
  }
  return known->second;
}

TextId TraceBuilder::thread_id(const std::string& thread) {
  if (rank_.texts[last_thread_] != thread) last_thread_ = text_id(thread);
  return last_thread_;
}

void TraceBuilder::add(const TimedEvent& event, const Arguments& arguments) {
  const Category category = event.category;
  rank_.first_start_ns = std::min(rank_.first_start_ns.value_or(INT64_MAX), event.time.start);
  if (category == Category::kernel || category == Category::copy || arguments.stream >= 0) {
    add_stream_event(event, arguments);
  }
  if (category == Category::launch && arguments.correlation >= 0) {
    launches_.push_back({*arguments.correlation, event.time.start, thread_id(event.thread)});
  } else if (category == Category::annotation || category == Category::host_operator) {
    // Old traces give annotations the category of operators.
    if (add_if_known_annotation(event)) return;
    if (category == Category::host_operator) return add_operator(event);
    rank_.annotations.push_back({event.time, text_id(event.name)});
  }
}

void TraceBuilder::add_stream_event(const TimedEvent& event, const Arguments& arguments) {
  const TextId name = text_id(event.name);
  Activity activity = event.category == Category::copy ? Activity::copy : Activity::other;
  if (event.category == Category::kernel) {
    const bool is_collective = is_collective_name_[name] || !arguments.collective_name.empty();
    activity = is_collective ? Activity::collective : Activity::compute;
    if (is_collective) add_collective_kernel(event, arguments);
  }
  if (activity != Activity::other && !std::exchange(rank_.has_device_events, true)) {
    rank_.operators = std::vector<HostOperator>();
    rank_.communication_calls = Intervals();
  }
  rank_.stream_events.push_back(
      {event.time, StreamEvent::no_launch, arguments.stream.value_or(-1), name, activity});
  correlations_.push_back(arguments.correlation.value_or(-1));
}

void TraceBuilder::add_collective_kernel(const TimedEvent& event, const Arguments& arguments) {
  collective_kernels_.push_back(
      {rank_.stream_events.size(),
       {.time = event.time,
        .operation = operation_in(arguments.collective_name),
        .group = text_id(arguments.group),
        .role = arguments.role == "undefined" ? 0 : text_id(arguments.role),
        .group_size = arguments.group_size,
        .sequence = arguments.sequence,
        .bytes = message_bytes(arguments)}});
}

bool TraceBuilder::add_if_known_annotation(const TimedEvent& event) {
  constexpr std::string_view step_prefix = "ProfilerStep#";
  const std::string_view name = event.name;
  if (name.starts_with(step_prefix)) {
    const auto number = sdk::whole_number(name.substr(step_prefix.size()));
    if (!number) return false;
    rank_.steps.push_back({*number, event.time});
    step_thread_ = thread_id(event.thread);
  } else if (name.starts_with("enumerate(DataLoader)#")) {
    loading_by_thread_.emplace_back(thread_id(event.thread), event.time);
  } else if (name.starts_with("nccl:")) {
    has_nccl_annotations_ = true;
    if (const Operation* operation = operation_in(name))
      enqueuings_.push_back({thread_id(event.thread), event.time, operation});
  } else if (name.starts_with("gloo:")) {
    const Operation* operation = operation_in(name);
    rank_.collectives.push_back({.time = event.time,
                                 .operation = operation ? operation : &other_operation,
                                 .launch_ns = event.time.start,
                                 .runs_on_host = true,
                                 .is_between_stages = operation && operation->is_point_to_point});
  } else {
    return false;
  }
  return true;
}

void TraceBuilder::add_operator(const TimedEvent& event) {
  if (rank_.has_device_events) return;
  const std::string_view name = event.name;
  if (name.starts_with("c10d") || name.starts_with("_c10d") || name == "record_param_comms") {
    rank_.communication_calls.push_back(event.time);
    return;
  }
  // An operator usually follows the one that called it, so few inner ones are ever stored.
  HostOperator added{event.time, 0, thread_id(event.thread)};
  if (!rank_.operators.empty() && is_within(added, rank_.operators.back())) return;
  added.name = text_id(event.name);
  rank_.operators.push_back(added);
}

const TraceBuilder::Launch* TraceBuilder::launch_of(std::size_t event) const {
  const auto found =
      std::ranges::lower_bound(launches_, correlations_[event], {}, &Launch::correlation);
  return found != launches_.end() && found->correlation == correlations_[event] ? &*found : nullptr;
}

const Operation* TraceBuilder::operation_around(const Launch& launch) const {
  const auto next = std::ranges::upper_bound(
      enqueuings_, std::pair(launch.thread, launch.start_ns), {},
      [](const Enqueuing& each) { return std::pair(each.thread, each.time.start); });
  if (next == enqueuings_.begin()) return nullptr;
  const Enqueuing& last = next[-1];
  return last.thread == launch.thread && launch.start_ns <= last.time.end ? last.operation
                                                                          : nullptr;
}

void TraceBuilder::finish_collectives() {
  std::ranges::stable_sort(enqueuings_, {}, [](const Enqueuing& each) {
    return std::pair(each.thread, each.time.start);
  });
  for (auto& [event, collective] : collective_kernels_) {
    const Launch* launch = launch_of(event);
    const Operation*& operation = collective.operation;
    if (launch) collective.launch_ns = launch->start_ns;
    if (launch && !operation) operation = operation_around(*launch);
    // Had the kernel been an all-to-all, its argument or an annotation would have said so.
    const bool is_certain = operation || (launch && has_nccl_annotations_);
    if (!operation) operation = operation_in(rank_.texts[rank_.stream_events[event].name]);
    if (!operation) operation = &other_operation;
    collective.is_between_stages = is_certain && operation->is_point_to_point;
    rank_.collectives.push_back(collective);
  }
  for (Collective& each : rank_.collectives) {
    const Step* step = each.launch_ns ? rank_.step_at(*each.launch_ns) : nullptr;
    if (step) each.step = step->number;
  }
  std::ranges::stable_sort(rank_.collectives, {}, [](const Collective& each) {
    return std::pair(each.launch_ns, each.time.start);
  });
}

void TraceBuilder::keep_outermost_operators() {
  std::ranges::stable_sort(rank_.operators, {}, [](const HostOperator& each) {
    return std::tuple(each.thread, each.time.start, -each.time.length());
  });
  std::vector<HostOperator> outermost;
  for (const HostOperator& each : rank_.operators) {
    if (outermost.empty() || !is_within(each, outermost.back())) outermost.push_back(each);
  }
  rank_.operators = std::move(outermost);
}

void TraceBuilder::finish() {
  const auto start_of = [](const auto& each) { return each.time.start; };
  std::ranges::stable_sort(rank_.steps, {}, start_of);
  if (!std::ranges::is_sorted(launches_, {}, &Launch::correlation))
    std::ranges::stable_sort(launches_, {}, &Launch::correlation);
  for (std::size_t i = 0; i < rank_.stream_events.size(); ++i) {
    if (const Launch* launch = launch_of(i)) rank_.stream_events[i].launch_ns = launch->start_ns;
  }
  finish_collectives();
  std::ranges::stable_sort(rank_.stream_events, {}, start_of);
  rank_.stream_events.shrink_to_fit();
  keep_outermost_operators();
  // A loader on another thread fetches ahead, and the training loop does not wait in it.
  for (const auto& [thread, time] : loading_by_thread_) {
    if (thread == step_thread_.value_or(thread)) rank_.data_loading.push_back(time);
  }
}

}  // namespace pytorch
