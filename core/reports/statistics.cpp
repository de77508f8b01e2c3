#include "reports/statistics.hpp"

#include <cmath>
#include <numeric>

namespace analyzer {

std::int64_t round_to_int64(double figure) {
  constexpr double greatest = 9.2e18;
  return std::isnan(figure) ? 0 : std::llround(std::clamp(figure, -greatest, greatest));
}

Int128 EventCounter::core_time_ns(std::int64_t duration_ns, double cores) {
  // No real task has this many cores. The bound keeps the product in range.
  constexpr double max_cores = 1e9;
  cores = std::clamp(cores, 0.0, max_cores);
  const auto whole_cores = static_cast<std::int64_t>(cores);
  const double fraction = cores - static_cast<double>(whole_cores);
  return Int128{duration_ns} * whole_cores +
         (fraction == 0 ? 0 : std::llround(static_cast<double>(duration_ns) * fraction));
}

EventTotals EventCounter::totals() const {
  if (count_ == 0) return {};
  const auto known_if = [](bool known, Int128 figure) {
    return known ? OptionalInt128(figure) : std::nullopt;
  };
  const bool any_start = end_ns_ >= start_ns_;
  return {count_,
          failed_,
          known_if(timed_ > 0, total_ns_),
          known_if(timed_ > 0, core_ns_),
          known_if(any_start, start_ns_),
          known_if(any_start, end_ns_)};
}

void EventTotals::add(const EventTotals& other) {
  add_to(count, other.count);
  add_to(failed, other.failed);
  add_to(total_ns, other.total_ns);
  add_to(core_ns, other.core_ns);
  if (!other.start_ns || !other.end_ns) return;
  start_ns = std::min(start_ns.value_or(*other.start_ns), *other.start_ns);
  end_ns = std::max(end_ns, other.end_ns);
}

OptionalInt128 EventTotals::span_ns() const {
  return start_ns && end_ns ? OptionalInt128(*end_ns - *start_ns) : std::nullopt;
}

std::int64_t standard_deviation(std::span<const std::int64_t> values) {
  const auto count = static_cast<Int128>(values.size());
  const Int128 total = std::accumulate(values.begin(), values.end(), Int128{0});
  // Subtracting the mean's integer part first keeps a small spread of large values exact.
  const auto whole = static_cast<std::int64_t>(total / count);
  const double fraction = static_cast<double>(total % count) / static_cast<double>(count);
  double squares = 0;
  for (const std::int64_t value : values) {
    const double deviation = static_cast<double>(value - whole) - fraction;
    squares += deviation * deviation;
  }
  return std::llround(std::sqrt(squares / static_cast<double>(count)));
}

Value ratio(OptionalInt128 part, OptionalInt128 whole) {
  if (!part || !whole || *whole == 0) return {};
  return static_cast<double>(*part) / static_cast<double>(*whole);
}

}  // namespace analyzer
