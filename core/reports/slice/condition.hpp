#pragma once

#include <unordered_map>

#include "reports/slice/field.hpp"
#include "reports/slice/syntax.hpp"

namespace analyzer {

// One condition of --where, as it applies to one run.
class EventTest {
 public:
  // Both must outlive it. It throws if the run cannot answer the condition.
  EventTest(const Run& run, const Condition& condition);

  bool passes(const Event& event, std::size_t row) const;
  // Whether an event's group alone decides, so that totals can be tested too.
  bool goes_by_group() const { return field_.owner == Field::Owner::group; }

 private:
  void find_origins();
  std::optional<long double> bound_in_unit() const;
  long double time_of(Moment moment, const Event& event) const;
  bool relates(long double figure, long double bound) const;
  bool holds_for(const Value& value) const;
  bool holds_in_time(const Event& event) const;
  bool holds(Event event, std::size_t row) const;
  std::runtime_error error(std::string_view cause) const;

  const Run& run_;
  const Condition& condition_;
  Field field_;
  std::optional<long double> bound_;  // a double would not hold the nanoseconds since 1970
  // When the run started: by resource where each has its own clock, and otherwise under no_name.
  std::unordered_map<Name, std::int64_t> origins_ns_;
};

}  // namespace analyzer
