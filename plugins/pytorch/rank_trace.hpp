// What the plugin keeps of one rank's trace. Most of a trace is the host's operators and Python's
// calls, which are dropped as they are read. Times are nanoseconds since the file's base time.
#pragma once

#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

#include "pytorch/intervals.hpp"
#include "pytorch/operations.hpp"

namespace pytorch {

namespace sdk = analyzer::sdk;

// An index into RankTrace::texts, where 0 is the empty text.
using TextId = std::uint32_t;

// A host annotation `ProfilerStep#N`.
struct Step {
  std::int64_t number;
  Interval time;
};

// An event on one of the device's streams.
struct StreamEvent {
  // A `copy` also fills memory. An `other` is a wait, for example, and only HTA's reports count it.
  enum class Activity : std::uint8_t { compute, collective, copy, other };
  static constexpr std::int64_t no_launch = INT64_MIN;

  Interval time;
  std::int64_t launch_ns;  // when the host began to launch it
  std::int64_t stream;     // negative if the event names none
  TextId name;
  Activity activity;

  bool has_launch() const { return launch_ns != no_launch; }
  bool is_device_event() const { return activity != Activity::other; }
};

// One rank's part in a collective operation: a kernel or, with gloo, an annotation on the host.
struct Collective {
  Interval time;
  const Operation* operation = nullptr;
  sdk::Figure launch_ns{};
  sdk::Figure step{};
  TextId group = 0;
  TextId role = 0;  // of the group, such as "tp"
  sdk::Figure group_size{};
  sdk::Figure sequence{};
  sdk::Figure bytes{};
  bool runs_on_host = false;
  // Whether it is known to be a send or a receive. An all-to-all has the same kernel as those.
  bool is_between_stages = false;
};

// An operator on the host that no other operator called.
struct HostOperator {
  Interval time;
  TextId name;
  TextId thread;
};

// A stretch that the program named with `record_function`.
struct Annotation {
  Interval time;
  TextId name;
};

// The top-level key `distributedInfo`.
struct DistributedInfo {
  sdk::Figure rank;
  sdk::Figure world_size;
  sdk::Figure process_groups;
  std::string backend;
  std::string nccl_version;
};

struct RankTrace {
  sdk::Entry file;
  DistributedInfo info{};
  std::int64_t base_ns = 0;
  sdk::Figure first_start_ns{};  // of any event
  std::vector<std::string> texts{};
  std::vector<Step> steps{};                 // in order of start
  std::vector<StreamEvent> stream_events{};  // in order of start
  std::vector<Collective> collectives{};     // in order of launch
  Intervals data_loading{};                  // in which the training loop waited for a batch
  std::vector<Annotation> annotations{};     // apart from the steps and the collectives
  bool has_device_events = false;
  bool is_whole = true;  // false if the file ends early

  // These two are kept only without device events, since the host then does the computing.
  std::vector<HostOperator> operators{};
  Intervals communication_calls{};  // the operators that start a collective or wait for one

  std::int64_t rank() const { return info.rank.value_or(0); }
  // Returns the step whose annotation contains the moment, or null.
  const Step* step_at(std::int64_t time_ns) const {
    const auto next = std::ranges::upper_bound(steps, time_ns, {},
                                               [](const Step& each) { return each.time.start; });
    return next != steps.begin() && time_ns < next[-1].time.end ? &next[-1] : nullptr;
  }
};

using RankTraces = std::vector<RankTrace>;

}  // namespace pytorch
