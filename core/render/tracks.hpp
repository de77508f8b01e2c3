// Arranges a run's events on one time axis and in lanes, for the HTML page and the trace.
//
// Both are made from the report `events`, and not in the worker from the run's model. That takes a
// second pass over the events, but a saved run then needs no extra tables to give the same
// pictures.
#pragma once

#include <functional>
#include <limits>

#include "model/events.hpp"
#include "model/result.hpp"
#include "model/table.hpp"
#include "model/well_known.hpp"

namespace analyzer {

// One row of the report `events`.
struct Span {
  static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::min();

  std::int64_t start_ns = unknown;  // relative to Tracks::origin_ns
  std::int64_t duration_ns = unknown;
  Name kind = no_name, group = no_name, resource = no_name;
  Status status = Status::ok;
  bool repeat = false;

  bool has_start() const { return start_ns != unknown; }
  bool has_duration() const { return duration_ns != unknown; }
  std::int64_t length_ns() const { return std::max<std::int64_t>(duration_ns, 0); }
  std::int64_t end_ns() const { return start_ns + length_ns(); }
};

// The indices of spans that follow each other with no overlap.
using Lane = std::vector<std::uint32_t>;

class Tracks {
 public:
  // Starts and lengths are clamped to this, 73 years, so that their sums fit in 64 bits.
  static constexpr std::int64_t longest_ns = std::int64_t{1} << 61;

  // The run must outlive this object.
  explicit Tracks(const RunResult& run);

  Names names;
  const Name task_kind = names.intern(well_known::task);
  const Name marker_kind = names.intern(well_known::marker);
  std::vector<Span> spans;     // in the report's order
  std::int64_t origin_ns = 0;  // the earliest start, on the run's clock
  std::int64_t end_ns = 0;     // the end of the run or its last event, relative to origin_ns
  bool is_aligned = false;     // whether the resources' own clocks were shifted to match

  // Requires that `spans` is not empty.
  const Table& events() const { return *events_; }
  Row row_of(const Span& span) const { return events_->row(&span - spans.data()); }
  // Returns the resource's row in the report `resources`, or else a row of nulls.
  Row resource(Name name) const { return name < resources_.size() ? resources_[name] : Row(); }
  // Returns SIZE_MAX if the resource's number of slots is unknown.
  std::size_t slots_of(Name name) const;
  // Returns the resource's name, followed by its label if it has one.
  std::string resource_title(Name name) const;
  // Packs the given spans, which must have starts, into as few lanes as possible.
  std::vector<Lane> lanes(const std::vector<std::uint32_t>& members,
                          const std::function<std::int64_t(const Span&)>& end_of) const;

 private:
  void read_spans(const RowGroup& rows);
  void read_resources(const Table& resources);
  void shift_clocks(const RunResult& run);
  void count_from_origin(const RunResult& run);

  const Table* events_;
  std::vector<Row> resources_;  // by name
};

}  // namespace analyzer
