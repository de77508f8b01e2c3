#include "hccl/model.hpp"

#include <cmath>

#include <fmt/format.h>

namespace hccl {
namespace {

// Converts milliseconds to nanoseconds, or MB to bytes. Returns nullopt for NaN or on overflow.
sdk::Figure times_million(double figure) {
  const double scaled = figure * 1e6;
  return std::abs(scaled) < 9e18 ? sdk::Figure(std::llround(scaled)) : std::nullopt;
}

// Strips the prefix and the trailing counters: "hcom_allReduce__586_2_1" becomes "allReduce".
std::string_view type_of(std::string_view name) {
  std::string_view type = name;
  for (;;) {
    while (type.ends_with('_')) type.remove_suffix(1);
    const std::size_t before_digits = type.find_last_not_of("0123456789");
    if (before_digits == std::string_view::npos || type[before_digits] != '_') break;
    type = type.substr(0, before_digits);
  }
  if (type.starts_with("hcom_")) type.remove_prefix(std::string_view("hcom_").size());
  return type.empty() ? name : type;
}

// For each operator type, a matrix has the calls with the best, median and worst bandwidth, and the
// sum of all calls. Returns nullopt for the former, such as "allreduce-top1", since the sum
// "allreduce-total" includes them.
std::optional<std::string_view> type_in_matrix(std::string_view op_sort) {
  const std::size_t dash = op_sort.rfind('-');
  const std::string_view digest = dash == std::string_view::npos ? "" : op_sort.substr(dash + 1);
  if (digest == "total") return op_sort.substr(0, dash);
  if (digest.starts_with("top") || digest == "middle" || digest.starts_with("bottom")) {
    return std::nullopt;
  }
  return type_of(op_sort);
}

// SDMA is already the sum of the transports within a server, so only it and RDMA are added.
sdk::Figure bytes_of(const Record& record) {
  if (!record.has_all_transports) return std::nullopt;
  double size_mb = 0;
  for (const Transport& transport : record.transports) {
    if (transport.type == "RDMA" || transport.type == "SDMA") size_mb += transport.size_mb;
  }
  return times_million(size_mb);
}

}  // namespace

sdk::Metric Model::part_of_time(std::string_view name, std::string_view description) const {
  return run_.metric(
      {.name = name, .unit = "ns", .description = description, .part_of_time = true});
}

Model Model::piece(sdk::Sink& sink) const {
  Model copy = *this;
  copy.sink_ = &sink;
  return copy;
}

void Model::merge(Model& piece) {
  ranks_.merge(piece.ranks_);
  steps_of_operators_.merge(piece.steps_of_operators_);
  untimed_ += piece.untimed_;
}

void Model::cache_names(const Operator& op) {
  if (op_ && op_->name == op.name && op_->step == op.step && op_->suffix == op.suffix) return;
  if (!op_ || op_->step != op.step) {
    steps_of_operators_.insert(op.step);
    step_ = run_.name(std::to_string(op.step));
  }
  if (!op_ || op_->suffix != op.suffix)
    communicator_ = op.suffix.empty() ? 0 : run_.name(op.suffix);
  op_ = op;
  transfers_.clear();
  const std::string_view type = type_of(op.name);
  group_ = run_.name(type);
  sync_ = is_point_to_point(type)
              ? 0
              : run_.name(fmt::format("step{}/{}@{}", op.step, op.name, op.suffix));
}

const Model::TransferNames& Model::transfer_names(std::string_view type,
                                                  const std::string& transport) {
  const auto known = std::ranges::find(transfers_, transport, &TransferNames::transport_text);
  if (known != transfers_.end()) return *known;
  return transfers_.emplace_back(TransferNames{transport, run_.name(transport),
                                               run_.name(fmt::format("{} {}", transport, type))});
}

Model::RankState& Model::state_of(Rank rank) {
  const auto [state, added] = ranks_.try_emplace(rank);
  if (added) {
    state->second.name = run_.name(fmt::format("rank {}", rank));
    sink_->describe_resource({.name = state->second.name, .kind = run_.name("rank")});
  }
  return state->second;
}

sdk::Name Model::link_named(const Link& link) {
  sdk::Name& name = links_[{link.source, link.destination}];
  if (name) return name;
  name = run_.name(fmt::format("rank {} -> rank {}", link.source, link.destination));
  sink_->describe_resource({.name = name,
                            .kind = run_.name("link"),
                            .from = state_of(link.source).name,
                            .to = state_of(link.destination).name});
  return name;
}

void Model::add(const Operator& op, Rank rank, const Record& record) {
  if (op.is_total() || !record.timing) return;
  const Timing& timing = *record.timing;
  const sdk::Figure duration_ns = times_million(timing.elapse_ms);
  if (duration_ns < 0) {  // also true for nullopt
    ++untimed_;
    return;
  }
  cache_names(op);
  RankState& state = state_of(rank);
  if (sync_ == 0) state.point_to_point_us[op.step] += timing.elapse_ms * 1e3;
  std::int64_t end_ns = 0;
  const bool has_start =
      timing.start_ns > 0 && !__builtin_add_overflow(*timing.start_ns, *duration_ns, &end_ns);
  if (has_start) {
    state.first_start_ns = std::min(state.first_start_ns.value_or(end_ns), *timing.start_ns);
    state.last_end_ns = std::max(state.last_end_ns.value_or(end_ns), end_ns);
  }
  sink_->add(
      {.kind = task_,
       .name = op.name,
       .group = group_,
       .resource = state.name,
       .start_ns = has_start ? timing.start_ns : std::nullopt,
       .duration_ns = duration_ns,
       .sync = sync_,
       .attributes = {{step_key_, step_}, {communicator_key_, communicator_}},
       .measures = {wait_time_(times_million(timing.wait_ms)),
                    synchronization_time_(times_million(timing.synchronization_ms)),
                    transit_time_(times_million(timing.transit_ms)),
                    idle_time_(times_million(timing.idle_ms)), bytes_moved_(bytes_of(record))}});
}

void Model::add(const Operator& op, const Link& link) {
  const auto type = type_in_matrix(op.name);
  if (!type || op.is_total() || link.source == link.destination) return;
  const sdk::Figure duration_ns = times_million(link.time_ms);
  cache_names(op);
  const TransferNames& names = transfer_names(*type, link.transport);
  sink_->add({.kind = transfer_,
              .name = op.name,
              .group = names.group,
              .resource = link_named(link),
              .duration_ns = duration_ns >= 0 ? duration_ns : std::nullopt,
              .attributes = {{step_key_, step_},
                             {communicator_key_, communicator_},
                             {transport_key_, names.transport}},
              .measures = {bytes_moved_(times_million(link.size_mb))}});
}

void Model::add(const StepTime& time) {
  // The bound keeps the sum of three times from overflowing.
  const auto ns = [](std::optional<double> us) {
    return us >= 0 && us < 1e15 ? times_million(*us / 1e3) : std::nullopt;
  };
  const sdk::Figure computing_ns = ns(time.computing_us),
                    communication_ns = ns(time.communication_us), free_ns = ns(time.free_us);
  if (!computing_ns || !communication_ns || !free_ns) return;
  if (!step_metrics_) {
    step_metrics_ = {
        part_of_time("compute_time", "Computing"),
        part_of_time("communication_time", "Communicating, and not computing"),
        part_of_time("free_time", "Neither computing nor communicating"),
        run_.metric({"overlapped_time", "ns", "Communicating while computing"}),
        run_.metric({"bubble_time", "ns", "Only sending to or receiving from a stage"})};
  }
  RankState& state = state_of(time.rank);
  const std::int64_t step_ns = *computing_ns + *communication_ns + *free_ns;
  timed_steps_.insert(time.step);
  state.steps_ns += static_cast<double>(step_ns);
  // The profiler's bubble counts only `receive`, and so is 0 in a pipeline that uses batchSendRecv.
  const double bubble_us = std::max(time.bubble_us.value_or(0), state.point_to_point_us[time.step] -
                                                                    time.overlapped_us.value_or(0));
  const std::string name = fmt::format("step{}", time.step);
  sink_->add(
      {.kind = step_key_,
       .name = name,
       .resource = state.name,
       .duration_ns = step_ns,
       .sync = run_.name(name),
       .attributes = {{step_key_, run_.name(std::to_string(time.step))}},
       .measures = {step_metrics_->compute(computing_ns),
                    step_metrics_->communication(communication_ns), step_metrics_->free(free_ns),
                    step_metrics_->overlapped(ns(time.overlapped_us)),
                    step_metrics_->bubble(std::min(ns(bubble_us), communication_ns))}});
}

sdk::RunInfo Model::finish() {
  if (untimed_ > 0) {
    run_.warn({.file = input_,
               .cause = "a record whose elapse time is NaN, infinite or negative is no task",
               .detail = fmt::format("left out {}", untimed_)});
  }
  // A profile that was taken without a schedule calls all its steps together step 0.
  const auto& steps = timed_steps_.empty() ? steps_of_operators_ : timed_steps_;
  if (steps.size() > steps.count(0)) run_.set_attribute("steps", std::to_string(steps.size()));
  // Times of different ranks cannot be compared, so the wall time is the longest span of one rank:
  // that of its steps, or of its operators.
  sdk::RunInfo info;
  for (const auto& [rank, state] : ranks_) {
    if (state.steps_ns > 0)
      info.wall_ns = std::max(info.wall_ns, times_million(state.steps_ns / 1e6));
    if (!state.first_start_ns) continue;
    sink_->describe_resource({.name = state.name,
                              .kind = run_.name("rank"),
                              .slots = 1,
                              .start_ns = state.first_start_ns,
                              .end_ns = state.last_end_ns});
    info.start_ns = std::min(info.start_ns.value_or(INT64_MAX), *state.first_start_ns);
    info.wall_ns = std::max(info.wall_ns.value_or(0), *state.last_end_ns - *state.first_start_ns);
  }
  return info;
}

}  // namespace hccl
