// Builds a RankTrace from events that come in any order. Once all are known, it ties each device
// event to its launch, and each collective to its step and its operation.
#pragma once

#include <unordered_map>

#include "pytorch/rank_trace.hpp"

namespace pytorch {

enum class Category { kernel, copy, launch, annotation, host_operator, other };

struct TimedEvent {
  Category category;
  const std::string& name;
  const std::string& thread;
  Interval time;
};

// The members of an event's `args` that the plugin uses.
struct Arguments {
  sdk::Figure stream, correlation;
  sdk::Figure elements_in, elements_out, group_size, sequence;
  std::string collective_name, element_type, group, role;

  void clear() {
    stream = correlation = elements_in = elements_out = group_size = sequence = std::nullopt;
    for (std::string* text : {&collective_name, &element_type, &group, &role}) text->clear();
  }
};

class TraceBuilder {
 public:
  explicit TraceBuilder(RankTrace& rank) : rank_(rank) { text_id(""); }

  void add(const TimedEvent& event, const Arguments& arguments);
  void finish();

 private:
  struct Launch {
    std::int64_t correlation;
    std::int64_t start_ns;
    TextId thread;
  };

  // An `nccl:` annotation, which names the operation of the kernels that are launched within it.
  struct Enqueuing {
    TextId thread;
    Interval time;
    const Operation* operation;
  };

  struct CollectiveKernel {
    std::size_t event;  // its index in `stream_events`, before those are sorted
    Collective collective;
  };

  TextId text_id(const std::string& text);
  TextId thread_id(const std::string& thread);
  void add_stream_event(const TimedEvent& event, const Arguments& arguments);
  void add_collective_kernel(const TimedEvent& event, const Arguments& arguments);
  bool add_if_known_annotation(const TimedEvent& event);
  void add_operator(const TimedEvent& event);

  const Launch* launch_of(std::size_t event) const;
  const Operation* operation_around(const Launch& launch) const;
  void finish_collectives();
  void keep_outermost_operators();

  RankTrace& rank_;
  std::unordered_map<std::string, TextId> text_ids_;
  std::vector<bool> is_collective_name_;  // by text
  TextId last_thread_ = 0;
  std::vector<Launch> launches_;
  std::vector<std::int64_t> correlations_;  // of each stream event, or negative
  std::vector<Enqueuing> enqueuings_;
  bool has_nccl_annotations_ = false;
  std::vector<CollectiveKernel> collective_kernels_;
  std::vector<std::pair<TextId, Interval>> loading_by_thread_;
  std::optional<TextId> step_thread_;
};

}  // namespace pytorch
