// A run's events side by side, as the page and the trace show them. It refers to the run.
#pragma once

#include <limits>

#include "model/events.hpp"
#include "model/result.hpp"
#include "model/table.hpp"
#include "model/well_known.hpp"

namespace analyzer {

// One row of the report `events`.
struct Span {
  static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::min();

  std::int64_t start_ns = unknown;  // from the origin
  std::int64_t duration_ns = unknown;
  Name kind = no_name, group = no_name, resource = no_name;
  Status status = Status::ok;
  bool repeat = false;

  bool has_start() const { return start_ns != unknown; }
  bool has_duration() const { return duration_ns != unknown; }
  std::int64_t length_ns() const { return std::max<std::int64_t>(duration_ns, 0); }
  std::int64_t end_ns() const { return start_ns + length_ns(); }
};

// Spans that follow each other with no overlap, by their numbers.
using Lane = std::vector<std::uint32_t>;

class Tracks {
 public:
  // No start or length is greater, so that they add up in 64 bits. It is 73 years.
  static constexpr std::int64_t longest_ns = std::int64_t{1} << 61;

  explicit Tracks(const RunResult& run);

  Names names;
  const Name task_kind = names.intern(well_known::task);
  const Name marker_kind = names.intern(well_known::marker);
  std::vector<Span> spans;     // in the report's order
  std::int64_t origin_ns = 0;  // on the run's clock: the earliest start
  std::int64_t end_ns = 0;     // of the run or its last event, from the origin
  bool is_aligned = false;     // resources with clocks of their own were shifted

  // Only if there are spans.
  const Table& events() const { return *events_; }
  Row row_of(const Span& span) const { return events_->row(&span - spans.data()); }
  // Of the report `resources`. Null for a name that it lacks.
  const Row* resource(Name name) const;
  // Without bound where it states none.
  std::size_t slots_of(Name name) const;
  // The name, and its label if it has one.
  std::string resource_title(Name name) const;
  // In as few lanes as there were at once. Each has a start, and `end_of` tells its end.
  std::vector<Lane> lanes(std::vector<std::uint32_t> members,
                          const std::function<std::int64_t(const Span&)>& end_of) const;

 private:
  Name name_of_cell(const Value& cell);
  void read_spans();
  void shift_clocks(const RunResult& run);
  void count_from_origin(const RunResult& run);

  const Table* events_;
  std::map<Name, Row> resources_;
};

}  // namespace analyzer
