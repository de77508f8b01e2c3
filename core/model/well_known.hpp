// The names that the host and the plugins agree on. When a plugin uses them, the reports and rules
// that depend on them start to work for its format. The plugin interface's event.h and metric.h
// explain each.
#pragma once

#include <string_view>

namespace analyzer::well_known {

// Kinds of event.
constexpr std::string_view task = "task";
constexpr std::string_view marker = "marker";
constexpr std::string_view cached = "cached";
constexpr std::string_view step = "step";
constexpr std::string_view kernel = "kernel";
constexpr std::string_view ready_task = "ready_task";

// Kinds of group.
constexpr std::string_view query = "query";
constexpr std::string_view plan_operator = "operator";
constexpr std::string_view phase = "phase";
constexpr std::string_view scatter = "scatter";

// A run attribute, which says that the metric `cpu_time` misses part of the work.
constexpr const char* cpu_time_is_partial = "cpu_time_is_partial";
// A run attribute, which says that a step's `compute_time` may hold waiting for a collective.
constexpr const char* compute_time_includes_waits = "compute_time_includes_waits";
// An attribute of a task, which says under what name a batch system recorded it.
constexpr std::string_view batch_job_id = "batch_job_id";
// An attribute of a failed event or run, which holds its whole error, with any stack trace.
constexpr const char* full_error = "full_error";
// An attribute of a step, which names the part of the program that holds most of its idle time.
constexpr std::string_view idle_in = "idle_in";
// An attribute of a group, which says how many of its tasks must succeed in all.
constexpr std::string_view expected_tasks = "expected_tasks";
// A run attribute, which says how far the progress on the screen of --watch can be trusted.
constexpr const char* watch_caveat = "watch_caveat";

// The host understands a metric only if both its name and its unit match.
struct Metric {
  std::string_view name;
  std::string_view unit;
};

constexpr Metric bytes_moved{"bytes_moved", "bytes"};
constexpr Metric bytes_read{"bytes_read", "bytes"};
constexpr Metric bytes_written{"bytes_written", "bytes"};
constexpr Metric data_bytes{"data_bytes", "bytes"};
constexpr Metric memory_bytes{"memory_bytes", "bytes"};
constexpr Metric disk_bytes{"disk_bytes", "bytes"};
constexpr Metric input_bytes{"input_bytes", "bytes"};
constexpr Metric peak_memory{"peak_memory", "bytes"};
constexpr Metric requested_disk{"requested_disk", "bytes"};
constexpr Metric requested_memory{"requested_memory", "bytes"};
constexpr Metric shuffle_read_bytes{"shuffle_read_bytes", "bytes"};
constexpr Metric shuffle_write_bytes{"shuffle_write_bytes", "bytes"};
constexpr Metric spilled_bytes{"spilled_bytes", "bytes"};
constexpr Metric requested_cores{"requested_cores", "cores"};
constexpr Metric files{"files", "count"};
constexpr Metric partitions{"partitions", "count"};
constexpr Metric input_records{"input_records", "count"};
constexpr Metric records_read{"records_read", "count"};
constexpr Metric records_written{"records_written", "count"};
constexpr Metric rows_in{"rows_in", "count"};
constexpr Metric rows_out{"rows_out", "count"};
constexpr Metric bubble_time{"bubble_time", "ns"};
constexpr Metric communication_time{"communication_time", "ns"};
constexpr Metric compute_time{"compute_time", "ns"};
constexpr Metric copy_time{"copy_time", "ns"};
constexpr Metric cpu_time{"cpu_time", "ns"};
constexpr Metric data_loading_time{"data_loading_time", "ns"};
constexpr Metric gc_time{"gc_time", "ns"};
constexpr Metric longest_pause{"longest_pause", "ns"};
constexpr Metric operator_time{"operator_time", "ns"};
constexpr Metric overhead_time{"overhead_time", "ns"};
constexpr Metric overlapped_time{"overlapped_time", "ns"};
constexpr Metric queue_time{"queue_time", "ns"};
constexpr Metric read_time{"read_time", "ns"};
constexpr Metric requested_time{"requested_time", "ns"};
constexpr Metric self_time{"self_time", "ns"};
constexpr Metric setup_time{"setup_time", "ns"};
constexpr Metric wait_time{"wait_time", "ns"};
constexpr Metric write_time{"write_time", "ns"};

}  // namespace analyzer::well_known
