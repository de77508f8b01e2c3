#include "diagnosis/request_size.hpp"

#include <algorithm>
#include <cmath>

namespace analyzer {
namespace {

// CPU accounting is never exact, so a task that used 1.03 cores needs only one.
constexpr double core_tolerance = 1.05;
// A task that used 31.7 cores does need all 32.
constexpr double most_tolerated_cores = 0.2;

// A request leaves room for the use to vary, is rounded up to a whole step, and has a least size.
struct Scale {
  double headroom, step, least;

  double rounded_up(double amount) const { return std::ceil(amount / step) * step; }
};
constexpr Scale memory_scale{1.25, 256 << 20, 512 << 20};
constexpr Scale time_scale{1.5, 60e9, 600e9};

// The greatest of a few samples understates the next one. A lone sample gets half as much again.
double margin_for(double samples) {
  constexpr double enough_samples = 5;
  return samples < enough_samples ? 1 + 0.5 / std::max(samples, 1.0) : 1;
}

// `too_little` is what a task had when it ran out, or 0.
double sized(const Scale& scale, double greatest, double samples, double current,
             double too_little) {
  if (greatest <= 0 && too_little <= 0) return 0;
  const double needed = greatest * scale.headroom;
  double request = scale.rounded_up(needed * margin_for(samples));
  // The margin is for doubt, and is no reason to raise a request that has room already.
  if (current >= needed) request = std::min(request, current);
  return std::max({request, scale.rounded_up(too_little * growth_after_failure), scale.least});
}

}  // namespace

double cores_to_request(double used) {
  return std::max(1.0, std::ceil(std::max(used / core_tolerance, used - most_tolerated_cores)));
}

double bytes_to_request(double peak_bytes) {
  return memory_scale.rounded_up(peak_bytes * memory_scale.headroom);
}

double sized_cores(const Usage& usage) {
  if (usage.core_samples == 0) return 0;
  const double cores = cores_to_request(usage.peak_cores);
  // Some systems allow a fraction of a core, which may be enough.
  const bool has_enough = usage.requested_cores * core_tolerance >= usage.peak_cores;
  return has_enough ? std::min(cores, usage.requested_cores) : cores;
}

double sized_memory_bytes(const Usage& usage) {
  // The tasks that ran out needed more than any that succeeded, whatever they had themselves.
  const double too_few_bytes =
      usage.out_of_memory > 0 && usage.too_few_bytes == 0 ? usage.peak_bytes : usage.too_few_bytes;
  return sized(memory_scale, usage.peak_bytes, usage.memory_samples, usage.requested_bytes,
               too_few_bytes);
}

double sized_time_ns(const Usage& usage) {
  return sized(time_scale, usage.longest_ns, usage.samples, usage.requested_ns, usage.too_few_ns);
}

}  // namespace analyzer
