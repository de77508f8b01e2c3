#include "hccl/tables.hpp"

#include <cmath>

namespace hccl {
namespace {

using sdk::Type;
using Columns = std::vector<sdk::Column>;

constexpr std::string_view time_report = "communication_time_info";
constexpr std::string_view bandwidth_report = "communication_bandwidth_info";
constexpr std::string_view size_report = "size_distribution";
constexpr std::string_view matrix_report = "communication_matrix";
constexpr std::string_view group_report = "communication_groups";
constexpr std::string_view step_report = "step_time";

sdk::Column microseconds(std::string_view name) { return {name, Type::real, "us"}; }
sdk::Column milliseconds(std::string_view name) { return {name, Type::real, "ms"}; }
sdk::Column megabytes(std::string_view name) { return {name, Type::real, "MB"}; }
sdk::Column bandwidth(std::string_view name) { return {name, Type::real, "GB/s"}; }
sdk::Column ratio(std::string_view name) { return {name, Type::real, "ratio"}; }

Columns with_key_columns(const Columns& own) {
  Columns columns{{"iteration_id", Type::integer},
                  {"rank_set"},
                  {"rank_id", Type::integer},
                  {"op_name"},
                  {"op_suffix"}};
  columns.insert(columns.end(), own.begin(), own.end());
  return columns;
}

// Counts are kept as doubles, so that a NaN spreads through their sums.
sdk::Figure whole_count(double count) {
  return std::abs(count) < 1e18 ? sdk::Figure(std::llround(count)) : std::nullopt;
}

}  // namespace

std::vector<sdk::Report> declared_reports() {
  return {{time_report, "How long each operator took and waited on each rank"},
          {bandwidth_report, "What each operator moved over each transport"},
          {size_report, "The packets of each operator and transport, by size"},
          {matrix_report, "What moved from rank to rank"},
          {group_report, "Each communicator's ranks and role"},
          {step_report, "How long each rank computed, communicated and was free in each step"}};
}

Tables::Tables(const sdk::Call& call, sdk::Run& run) : sink_(&run) {
  const auto open = [&](std::string_view report, const Columns& columns) {
    return call.wants_report(report) ? std::optional(run.table(report, columns)) : std::nullopt;
  };
  times_ = open(time_report, with_key_columns({{"start_time", Type::integer, "epoch_ns"},
                                               milliseconds("elapse_time"),
                                               ratio("synchronization_time_ratio"),
                                               milliseconds("synchronization_time"),
                                               milliseconds("transit_time"),
                                               ratio("wait_time_ratio"),
                                               milliseconds("wait_time"),
                                               milliseconds("idle_time")}));
  bandwidths_ = open(bandwidth_report, with_key_columns({{"transport_type"},
                                                         bandwidth("bandwidth_size"),
                                                         ratio("large_package_ratio"),
                                                         megabytes("transit_size"),
                                                         milliseconds("transit_time")}));
  sizes_ = open(size_report, with_key_columns({{"transport_type"},
                                               megabytes("package_size"),
                                               {"package_count", Type::integer, "count"},
                                               milliseconds("package_time")}));
  matrix_ = open(matrix_report, {{"iteration_id", Type::integer},
                                 {"rank_set"},
                                 {"op_name"},
                                 {"op_sort"},
                                 {"group_name"},
                                 {"src_rank", Type::integer},
                                 {"dst_rank", Type::integer},
                                 {"transport_type"},
                                 megabytes("transit_size"),
                                 milliseconds("transit_time"),
                                 bandwidth("bandwidth")});
  groups_ = open(group_report, {{"rank_set"}, {"op_suffix"}, {"pg_name"}});
  steps_ = open(step_report, {{"iteration_id", Type::integer},
                              {"rank_id", Type::integer},
                              microseconds("computing"),
                              microseconds("communication_not_overlapped"),
                              microseconds("overlapped"),
                              microseconds("free")});
}

Tables Tables::piece(sdk::Sink& sink) const {
  Tables copy = *this;
  copy.sink_ = &sink;
  return copy;
}

void Tables::add(const Operator& op, Rank rank, const Timing& timing) {
  if (groups_ &&
      (op.rank_set != last_communicator_.first || op.suffix != last_communicator_.second)) {
    last_communicator_ = {op.rank_set, op.suffix};
    communicators_.emplace(*op.rank_set, op.suffix);
  }
  if (!times_) return;
  sink_->add_row(
      *times_, {op.step, *op.rank_set, rank, op.name, op.suffix, timing.start_ns, timing.elapse_ms,
                timing.synchronization_ratio, timing.synchronization_ms, timing.transit_ms,
                timing.wait_ratio, timing.wait_ms, timing.idle_ms});
}

void Tables::add(const Operator& op, Rank rank, const Transport& transport) {
  if (bandwidths_) {
    sink_->add_row(*bandwidths_, {op.step, *op.rank_set, rank, op.name, op.suffix, transport.type,
                                  transport.gb_per_s, transport.large_packet_ratio,
                                  transport.size_mb, transport.time_ms});
  }
  if (!sizes_) return;
  for (const Packets& packets : transport.packets) {
    sink_->add_row(*sizes_, {op.step, *op.rank_set, rank, op.name, op.suffix, transport.type,
                             packets.size_mb, whole_count(packets.count), packets.time_ms});
  }
}

void Tables::add(const Operator& op, const Link& link) {
  if (!matrix_) return;
  sink_->add_row(*matrix_,
                 {op.step, *op.rank_set, link.op_name, op.name, op.suffix, link.source,
                  link.destination, link.transport, link.size_mb, link.time_ms, link.gb_per_s});
}

void Tables::add(const StepTime& time) {
  if (!steps_) return;
  sink_->add_row(*steps_, {time.step, time.rank, time.computing_us, time.communication_us,
                           time.overlapped_us, time.free_us});
}

void Tables::write_groups(const Roles& roles) {
  for (const auto& [rank_set, suffix] : communicators_) {
    const auto role = roles.find(suffix);
    sink_->add_row(*groups_, {rank_set, suffix, role == roles.end() ? "" : role->second});
  }
}

}  // namespace hccl
