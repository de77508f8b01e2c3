// Maps a trace onto the common model. A task is an X (complete) event, or a B (begin) with its E
// (end). Its group is its name, and its resource is its thread. Tasks are calls, so they nest, and
// each counts in full.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "trace.hpp"

namespace chrome {

class Model {
 public:
  Model(const sdk::Entry& file, sdk::Run& run) : file_(file), run_(run) {}

  void add(const trace::Event& event, const Arguments& arguments);
  // Pairs the B and E events. That must wait until the end, because a file may be in any order,
  // so they are all held in memory until then.
  void finish();

 private:
  // A B or E event. An X event is stored like a B.
  struct Edge {
    std::int64_t time_ns;
    std::int64_t number;
    bool begins;
    std::string_view name;
    sdk::Name category;
    std::vector<sdk::Measure> measures;
    sdk::Status status;
  };

  struct Thread {
    sdk::Name name = 0;
    std::string process;
    std::string label;
    bool has_tasks = false;
    std::vector<Edge> edges;
  };

  Thread& thread_of(const trace::Event& event);
  sdk::Name name_or_none(std::string_view text) const { return text.empty() ? 0 : run_.name(text); }
  std::vector<sdk::Measure> measures_of(const trace::Event& event, const Arguments& arguments);
  Edge edge_of(const trace::Event& event, const Arguments& arguments);
  // `thread` is null for a summary event, which only repeats the time of other events.
  void add_task(Thread* thread, const Edge& start, sdk::Figure start_ns, sdk::Figure duration_ns);
  void add_pairs(Thread& thread);
  void describe(const Thread& thread);
  void warn_of_loss(std::int64_t event_number, std::string_view cause);

  const sdk::Entry& file_;
  sdk::Run& run_;
  sdk::Name task_ = run_.name("task");
  sdk::Name category_key_ = run_.name("category");
  std::unordered_set<std::string> names_of_edges_;
  std::unordered_map<std::string, sdk::Metric> metrics_;
  std::map<std::string, Thread> threads_;
  std::map<std::string, std::string> process_labels_;
  std::int64_t unmatched_begins_ = 0;
  std::int64_t unmatched_ends_ = 0;
  bool dropped_metrics_ = false;
};

}  // namespace chrome
