#include "reports/statistics.hpp"

#include <cmath>
#include <numeric>

namespace analyzer {
namespace {

void add_to(OptionalInt128& sum, const OptionalInt128& figure) {
  if (figure) sum = sum.value_or(0) + *figure;
}

void widen(EventTotals& tally, Int128 start_ns, Int128 end_ns) {
  tally.start_ns = std::min(tally.start_ns.value_or(start_ns), start_ns);
  tally.end_ns = std::max(tally.end_ns.value_or(end_ns), end_ns);
}

}  // namespace

std::int64_t round_to_int64(double figure) {
  constexpr double greatest = 9.2e18;
  return std::isnan(figure) ? 0 : std::llround(std::clamp(figure, -greatest, greatest));
}

Int128 EventCounter::weighed(std::int64_t duration_ns, double cores) {
  // Beyond any real task; the bound keeps the product in range.
  constexpr double most_cores = 1e9;
  cores = std::clamp(cores, 0.0, most_cores);
  const auto whole_cores = static_cast<std::int64_t>(cores);
  const double fraction = cores - static_cast<double>(whole_cores);
  return Int128{duration_ns} * whole_cores +
         (fraction == 0 ? 0 : std::llround(static_cast<double>(duration_ns) * fraction));
}

EventTotals EventCounter::tally() const {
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
  if (other.start_ns && other.end_ns) widen(*this, *other.start_ns, *other.end_ns);
}

OptionalInt128 EventTotals::span_ns() const {
  return start_ns && end_ns ? OptionalInt128(*end_ns - *start_ns) : std::nullopt;
}

std::int64_t standard_deviation(std::span<const std::int64_t> values) {
  const auto count = static_cast<Int128>(values.size());
  const Int128 total = std::accumulate(values.begin(), values.end(), Int128{0});
  // Taking the mean's whole part away first keeps a small spread of large values exact.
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
