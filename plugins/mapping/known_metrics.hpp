// The metrics of tasks that the host understands. A mapping needs only their names.
#pragma once

#include "mapping/mapping.hpp"

namespace mapping {

constexpr std::string_view self_time_metric = "self_time";

inline const std::vector<Metric>& known_metrics() {
  const auto sum = [](const char* name, const char* unit, const char* description) {
    return Metric{name, unit, description};
  };
  const auto part = [](const char* name, const char* description) {
    return Metric{name, "ns", description, true, true};
  };
  const auto level = [](const char* name, const char* unit, const char* description) {
    return Metric{name, unit, description, false, false, true};
  };
  static const std::vector<Metric> all{
      {"cpu_time", "ns", "The CPU time that it used", true, false, true},
      level("peak_memory", "bytes", "The most memory that it used"),
      level("disk_bytes", "bytes", "The scratch space that it used"),
      level("requested_cores", "cores", "The cores that it reserved"),
      level("requested_memory", "bytes", "The memory that it reserved"),
      level("requested_time", "ns", "Its time limit"),
      level("requested_disk", "bytes", "The scratch space that it reserved"),
      sum("queue_time", "ns", "How long it waited before its start"),
      sum("overhead_time", "ns", "The part of its duration that was not its own work"),
      sum("gc_time", "ns", "The time that it spent collecting garbage"),
      part("setup_time", "The time that it took to get ready"),
      part("wait_time", "The time that it was blocked"),
      part("read_time", "The time that it spent reading"),
      part("write_time", "The time that it spent writing"),
      sum("bytes_read", "bytes", "The size of what it read"),
      sum("bytes_written", "bytes", "The size of what it wrote"),
      sum("spilled_bytes", "bytes", "The size of the data that did not fit in memory"),
      sum("records_read", "count", "The records that it read"),
      sum("records_written", "count", "The records that it wrote")};
  return all;
}

}  // namespace mapping
