// Maps a bigslice trace onto the common model.
//
// Each attempt of a task is a task, in the group inv<index>/<op>, whose parent is inv<index>.
// Compiling an invocation on a machine is an event of kind `compile` in that parent. A machine is a
// resource. The trace does not say how many tasks a machine can run, nor which op feeds which.
#pragma once

#include <vector>

#include "bigslice/session.hpp"

namespace bigslice {

class Model {
 public:
  explicit Model(sdk::Run& run);

  void name_machine(std::int64_t machine, std::string_view address);
  void add_task(const Span& span, const TaskName& name, const Op& op);
  void add_compile(const Span& span, std::int64_t invocation);
  void finish(const Session& session);

 private:
  struct Record {
    sdk::Name kind;
    sdk::Name group;
    sdk::Figure shard;
  };

  struct Machine {
    sdk::Name name = 0;
    std::int64_t first_start_ns = INT64_MAX;
    std::int64_t last_end_ns = INT64_MIN;
    std::int64_t lost_ns = INT64_MIN;  // when the last task that was lost on this machine ended
  };

  void add(const Span& span, const Record& record);
  void describe_machines();
  void describe_groups(const Session& session);

  sdk::Run& run_;
  sdk::Name task_;
  sdk::Name compile_;
  sdk::Metric shard_;
  sdk::Metric read_time_;
  sdk::Metric write_time_;
  std::vector<sdk::Name> op_groups_;  // by the op's number
  boost::unordered_flat_map<std::int64_t, Machine> machines_;
  std::int64_t last_end_ns_ = INT64_MIN;
  // Events whose machine has no name yet. This stays empty unless a tool has reordered the trace.
  std::vector<std::pair<Span, Record>> awaiting_machine_;
  std::optional<Span> first_fatal_;
};

}  // namespace bigslice
