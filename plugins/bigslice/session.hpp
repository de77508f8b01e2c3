// The totals of a trace, grouped as slicetrace groups them: by invocation, and then by op.
#pragma once

#include <list>
#include <map>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "bigslice/trace.hpp"

namespace bigslice {

// q1 and q3 are Tukey's hinges: the medians of the two halves, each including the middle value.
struct Quartiles {
  std::int64_t min, q1, q2, q3, max;
};

// The totals of one op, over all its task attempts, including those that failed.
struct Op {
  std::int64_t invocation = 0;
  std::string name;
  std::size_t number = 0;  // from 0, in order of appearance
  std::int64_t shards = 0;
  bool shards_differ = false;
  std::int64_t tasks = 0;
  std::int64_t failed = 0;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  std::int64_t total_ns = 0;
  sdk::Figure read_ns;
  sdk::Figure write_ns;
  std::vector<std::int64_t> durations_ns;

  std::int64_t elapsed_ns() const;
  Quartiles quartiles() const;
};

class Session {
 public:
  // Op::quartiles() works only if `keep_durations` is set.
  Session(const sdk::Entry& file, sdk::Sink& sink, bool keep_durations)
      : file_(file), sink_(sink), keep_durations_(keep_durations) {}

  const Op& add_task(const Span& span, const TaskName& name);
  void add_invocation(std::int64_t index, const Invocation& invocation);

  // Keyed by index. An invocation that is known only from task names has no details.
  const std::map<std::int64_t, Invocation>& invocations() const { return invocations_; }
  // Returns the ops sorted by start, then by name.
  std::vector<const Op*> ops_of(std::int64_t invocation) const;

 private:
  using Key = std::pair<std::int64_t, std::string_view>;

  // Boost's hash of a text takes one byte at a time.
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(key.second) + static_cast<std::size_t>(key.first);
    }
  };

  Op& op_of(const Span& span, const TaskName& name);

  sdk::Entry file_;
  sdk::Sink& sink_;
  bool keep_durations_;
  std::map<std::int64_t, Invocation> invocations_;
  std::map<std::int64_t, std::list<Op>> ops_;
  boost::unordered_flat_map<Key, Op*, KeyHash> index_;
};

}  // namespace bigslice
