// Maps a profile onto the common model. A task is one operator on one rank; totals are left out.
// Its group is the operator's type, and the tasks of one collective share a sync id. A `transfer`
// event is what one operator, or all of one type in a step, moved over the link between two ranks.
// A `step` event is one rank's row of step times. Neither has a start. Servers' clocks differ.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "hccl/records.hpp"
#include "hccl/step_times.hpp"

namespace hccl {

class Model {
 public:
  Model(const sdk::Entry& input, sdk::Run& run) : input_(input), run_(run) {}

  // Returns a model for another thread, whose events go to `sink`. See Output::piece().
  Model piece(sdk::Sink& sink) const;
  void merge(Model& piece);

  void add(const Operator& op, Rank rank, const Record& record);
  void add(const Operator& op, const Link& link);
  // A rank's step must be added after its operators.
  void add(const StepTime& time);
  // Returns the run's start and wall time.
  sdk::RunInfo finish();

 private:
  struct RankState {
    sdk::Name name;
    sdk::Figure first_start_ns, last_end_ns;
    double steps_ns = 0;
    std::map<std::int64_t, double> point_to_point_us{};  // by step
  };

  struct TransferNames {
    std::string transport_text;
    sdk::Name transport, group;
  };

  struct StepMetrics {
    sdk::Metric compute, communication, free, overlapped, bubble;
  };

  sdk::Metric part_of_time(std::string_view name, std::string_view description) const;
  void cache_names(const Operator& op);
  const TransferNames& transfer_names(std::string_view type, const std::string& transport);
  RankState& state_of(Rank rank);
  sdk::Name link_named(const Link& link);

  sdk::Entry input_;
  sdk::Run& run_;
  sdk::Sink* sink_ = &run_;
  sdk::Name task_ = run_.name("task");
  sdk::Name transfer_ = run_.name("transfer");
  sdk::Name step_key_ = run_.name("step");
  sdk::Name communicator_key_ = run_.name("communicator");
  sdk::Name transport_key_ = run_.name("transport");
  sdk::Metric wait_time_ = part_of_time("wait_time", "Waiting for other ranks");
  sdk::Metric synchronization_time_ = run_.metric(
      {"synchronization_time", "ns", "The part of the waiting before the first transfer"});
  sdk::Metric transit_time_ = part_of_time("transit_time", "Moving data");
  sdk::Metric idle_time_ =
      part_of_time("idle_time", "What the profiler booked neither as waiting nor as moving");
  sdk::Metric bytes_moved_ = run_.metric({"bytes_moved", "bytes", "Moved between ranks"});
  std::optional<StepMetrics> step_metrics_;  // declared when the first step is added

  // The records of one operator often come together, so the last operator's names are cached.
  std::optional<Operator> op_;
  sdk::Name group_ = 0, sync_ = 0, step_ = 0, communicator_ = 0;
  std::vector<TransferNames> transfers_;

  std::unordered_map<Rank, RankState> ranks_;
  std::map<std::pair<Rank, Rank>, sdk::Name> links_;
  std::set<std::int64_t> steps_of_operators_, timed_steps_;
  std::int64_t untimed_ = 0;
};

}  // namespace hccl
