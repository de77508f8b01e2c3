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
  explicit Model(sdk::Run& run) : run_(run) {}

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

  sdk::Metric part_of_time(std::string_view name, std::string_view description) const {
    return run_.metric(
        {.name = name, .unit = "ns", .description = description, .part_of_time = true});
  }
  void add(const Span& span, const Record& record);
  void describe_machines();
  void describe_groups(const Session& session);

  sdk::Run& run_;
  sdk::Name task_ = run_.name("task");
  sdk::Name compile_ = run_.name("compile");
  sdk::Metric shard_ = run_.metric({.name = "shard",
                                    .description = "Which of its op's shards the task computed",
                                    .additive = false});
  sdk::Metric read_time_ = part_of_time("read_time", "Fetching and decoding other tasks' output");
  sdk::Metric write_time_ = part_of_time("write_time", "Encoding and storing output");
  std::vector<sdk::Name> op_groups_;  // by the op's number
  boost::unordered_flat_map<std::int64_t, Machine> machines_;
  std::int64_t last_end_ns_ = INT64_MIN;
  // Events whose machine has no name yet. This stays empty unless a tool has reordered the trace.
  std::vector<std::pair<Span, Record>> awaiting_machine_;
  std::optional<Span> first_fatal_;
};

}  // namespace bigslice
