// The structs that a plugin fills to describe a run. <analyzer/abi/event.h> says what each member
// means. They do not own their texts and lists; the function that receives a struct copies these.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "base.hpp"
#include "input.hpp"

namespace analyzer::sdk {

// An interned text, from Run::name(). 0 means no name.
using Name = analyzer_name;
using Attribute = analyzer_attribute;
using Figure = std::optional<std::int64_t>;

// A view of a braced list, a vector or a span. Use it only within the statement that creates it.
template <class T>
class List : public std::span<const T> {
 public:
  List() = default;
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
  List(const std::vector<T>& items) : std::span<const T>(items.data(), items.size()) {}
  List(std::span<const T> items) : std::span<const T>(items) {}
};

enum class Status : analyzer_state {
  ok = ANALYZER_STATE_OK,
  failed = ANALYZER_STATE_FAILED,
  killed = ANALYZER_STATE_KILLED,
  unfinished = ANALYZER_STATE_UNFINISHED,
};

enum class Outcome : std::uint32_t {
  unknown = ANALYZER_OUTCOME_UNKNOWN,
  succeeded = ANALYZER_OUTCOME_SUCCEEDED,
  failed = ANALYZER_OUTCOME_FAILED,
};

enum class Clock : std::uint32_t {
  relative = ANALYZER_CLOCK_RELATIVE,
  epoch = ANALYZER_CLOCK_EPOCH,
  per_resource = ANALYZER_CLOCK_PER_RESOURCE,
};

struct MetricInfo {
  std::string_view name{};
  std::string_view unit{};
  std::string_view description{};
  Type type = Type::integer;
  bool part_of_time = false;
  bool additive = true;
};

using Measure = analyzer_measure;

// Returned by Run::metric(). Call it with a value to make a Measure: `cpu_time(1500)`.
struct Metric {
  analyzer_metric_id id = 0;

  Measure operator()(const Value& value) const { return {id, value.abi()}; }
  template <detail::Plain T>
  Measure operator()(const T& value) const {
    Measure measure{id, {}};
    detail::assign(measure.value, value);
    return measure;
  }
};

struct Event {
  Name kind = 0;
  std::string_view name{};
  Name group = 0;
  Name resource = 0;
  Figure start_ns{};
  Figure duration_ns{};
  Status status = Status::ok;
  Name reason = 0;
  Name sync = 0;
  bool repeat = false;
  List<Attribute> attributes{};
  List<Measure> measures{};
};

struct Totals {
  bool of_tasks = false;
  Figure count{}, failed{}, total_ns{}, core_ns{}, min_ns{}, median_ns{}, max_ns{};
};

struct Group {
  Name name = 0;
  Name kind = 0;
  Name label = 0;
  Name key = 0;
  Name parent = 0;
  Status status = Status::ok;
  Figure submitted_ns{};
  List<Name> inputs{};
  List<Attribute> attributes{};
  List<Measure> measures{};
  std::optional<Totals> totals{};
  List<Name> runs_in{};
};

struct Resource {
  Name name = 0;
  Name kind = 0;
  Name parent = 0;
  Name from = 0;
  Name to = 0;
  Figure slots{}, start_ns{}, end_ns{};
  List<Measure> measures{};
  std::string_view label{};
};

struct RunInfo {
  std::optional<Entry> input{};
  std::string_view name{};
  Clock clock = Clock::relative;
  Outcome outcome = Outcome::unknown;
  std::string_view cause{};
  Figure start_ns{}, end_ns{}, wall_ns{};
  bool tasks_nest = false;
};

struct Column {
  std::string_view name{};
  Type type = Type::text;
  std::string_view unit{};
};

// Returned by Run::table(), and passed to Sink::add_row().
struct Table {
  analyzer_table_id id = 0;
  std::size_t column_count = 0;
};

// The host shows only the first few warnings of each cause, so put text that varies in `detail`.
struct Warning {
  std::optional<Entry> file{};
  Place place{};
  std::string_view cause{};
  std::string_view detail{};
  bool incomplete = false;  // data was lost, so the run's figures are partial
};

// Turns an error into a warning, to continue without all or part of a file. The warning points into
// `error`, which must outlive it.
inline Warning loss_of(const Entry& file, const Error& error) {
  // An error from the host already has the path in its message, so do not name the file twice.
  return {error.file() ? std::optional(file) : std::nullopt, error.place(), error.what(), {}, true};
}

}  // namespace analyzer::sdk
