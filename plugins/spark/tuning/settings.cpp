// Reads and writes values as Spark's JavaUtils.byteStringAs() and timeStringAs() understand them.
#include "spark/tuning/settings.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {
namespace {

constexpr Setting all_settings[] = {conf::shuffle_partitions,
                                    conf::default_parallelism,
                                    conf::split_size,
                                    conf::listing_tasks,
                                    conf::broadcast_threshold,
                                    conf::broadcast_timeout,
                                    conf::adaptive,
                                    conf::advisory_size,
                                    conf::merging,
                                    conf::initial_partitions,
                                    conf::least_partitions,
                                    conf::least_size,
                                    conf::parallelism_first,
                                    conf::skew_splitting,
                                    conf::skew_threshold,
                                    conf::skew_factor,
                                    conf::forced_splitting,
                                    conf::driver_heap,
                                    conf::executor_heap,
                                    conf::overhead,
                                    conf::yarn_overhead,
                                    conf::python_memory,
                                    conf::memory_fraction,
                                    conf::executor_cores,
                                    conf::task_cores,
                                    conf::executors,
                                    conf::total_cores,
                                    conf::dynamic_allocation,
                                    conf::shuffle_tracking,
                                    conf::min_executors,
                                    conf::initial_executors,
                                    conf::max_executors,
                                    conf::idle_timeout,
                                    conf::speculation,
                                    conf::locality_wait,
                                    conf::decommission,
                                    conf::move_blocks,
                                    conf::move_shuffle_blocks};

constexpr std::pair<std::string_view, double> time_units[] = {
    {"us", 1e3},   {"ms", 1e6},   {"s", 1e9},    {"m", 60e9},
    {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}};

std::optional<double> real_in(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  return is_number && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<double> time_in(std::string_view text, double bare_unit) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = real_in(text.substr(0, digits));
  if (!number) return std::nullopt;
  if (digits == text.size()) return *number * bare_unit;
  for (const auto& [suffix, unit_ns] : time_units) {
    if (lower_case(text.substr(digits)) == suffix) return *number * unit_ns;
  }
  return std::nullopt;
}

// Uses the largest unit that gives a whole number.
std::string exact_size_text(double bytes) {
  constexpr std::string_view units = "bkmg";
  std::size_t power = 0;
  for (; power + 1 < units.size() && bytes > 0 && std::fmod(bytes, 1024) == 0; ++power)
    bytes /= 1024;
  return fmt::format("{:.0f}{}", bytes, units[power]);
}

}  // namespace

std::optional<double> Setting::read(std::string_view text) const {
  if (type == ValueType::time) return time_in(text, bare_unit);
  if (type != ValueType::size) return read_plain(lower_case(text));
  // A negative size turns a feature off.
  if (text.starts_with('-')) return -1;
  const auto bytes = bytes_in(text, static_cast<std::int64_t>(bare_unit));
  return bytes ? std::optional(static_cast<double>(*bytes)) : std::nullopt;
}

std::string Setting::spelled(double value) const {
  // The oldest versions take these only as a bare number.
  if (name == conf::yarn_overhead.name || name == conf::broadcast_timeout.name)
    return fmt::format("{:.0f}", std::ceil(value / bare_unit));
  if (type == ValueType::time) return fmt::format("{:.0f}s", std::ceil(value / second_ns));
  return type == ValueType::size && value > 0 ? exact_size_text(value) : plain(value);
}

std::optional<double> Setting::read_plain(std::string_view text) const {
  if (type != ValueType::flag) return real_in(text);
  return text == "true" || text == "false" ? std::optional<double>(text == "true") : std::nullopt;
}

std::string Setting::plain(double value) const {
  if (type == ValueType::flag) return value != 0 ? "true" : "false";
  return type == ValueType::fraction ? fmt::format("{}", value) : fmt::format("{:.0f}", value);
}

const Setting* setting_named(std::string_view name) {
  const Setting* found = std::ranges::find(all_settings, name, &Setting::name);
  return found == std::end(all_settings) ? nullptr : found;
}

double whole_mebibytes(double bytes) {
  return std::max(1.0, std::ceil(bytes / mebibyte)) * mebibyte;
}

std::string size_text(double bytes) { return exact_size_text(whole_mebibytes(bytes)); }

}  // namespace spark
