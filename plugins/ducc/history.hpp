// Reads the history file <job id>.dwj, a serialised DuccWorkJob that DUCC saves when the job ends.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "ducc/files.hpp"

namespace ducc {

using Text = std::optional<std::string>;

// Describes one figure of a process: where DUCC stores it, and its names in our outputs.
struct Counter {
  std::string_view owner;  // the field of the process that contains `field`, or empty if none
  std::string_view field;
  std::string_view column;
  std::string_view unit;
  std::string_view heading;  // in the classic layout
  int width;
  std::string_view metric;
  std::string_view description;
  bool additive;

  // The node's agent reports a process's own fields. DUCC stores -1 or -100 if the agent could not.
  bool is_unknown(std::int64_t value) const { return owner.empty() && value < 0; }
};

constexpr std::array<Counter, 13> process_counters{{
    {"", "residentMemory", "mem_bytes", "bytes", "Mem", 12, "last_memory",
     "Resident memory at the last report", false},
    {"", "residentMemoryMax", "mem_max_bytes", "bytes", "MemMax", 12, "peak_memory",
     "The most resident memory", false},
    {"", "majorFaults", "major_faults", "count", "Faults", 12, "major_faults",
     "Page faults that went to disk", true},
    {"", "swapUsage", "swap_bytes", "bytes", "Swap", 12, "last_swap",
     "Swap in use at the last report", false},
    {"", "swapUsageMax", "swap_max_bytes", "bytes", "MaxSwap", 12, "peak_swap",
     "The most swap in use", false},
    {"", "cpuUsage", "cpu_percent", "%", "CPU", 10, "cpu_percent", "CPU use; 100 is one busy core",
     false},
    {"gcStats", "collectionCount", "gc_count", "count", "gcCount", 8, "gc_count",
     "Garbage collections", true},
    {"gcStats", "collectionTime", "gc_ms", "ms", "gcTime", 8, "gc_time", "Collecting garbage",
     true},
    {"processWorkItems", "dispatch", "wi_dispatched", "count", "wiDisp", 8, "items_in_flight",
     "Work items that it still held", true},
    {"processWorkItems", "done", "wi_done", "count", "wiDone", 8, "items_done",
     "Work items that ended well", true},
    {"processWorkItems", "error", "wi_error", "count", "wiError", 8, "items_failed",
     "Work items that failed", true},
    {"processWorkItems", "retry", "wi_retry", "count", "wiRetry", 8, "items_retried",
     "Work items that were handed out again after it failed", true},
    {"processWorkItems", "preempt", "wi_preempted", "count", "wiPrmpt", 8, "items_preempted",
     "Work items that were handed out again after it was preempted", true},
}};

struct TimeWindow {
  sdk::Figure start_ms;
  sdk::Figure elapsed_ms = 0;  // 0 if it never started; nullopt if its end is unknown
};

struct Process {
  std::string_view exit_reason() const { return reason ? std::string_view(*reason) : "Completion"; }

  Text node, address, pid, reason;
  TimeWindow init, run;
  std::array<std::int64_t, process_counters.size()> counters{};
  sdk::Figure granted_bytes;
};

struct History {
  sdk::Figure job_id;
  Text user, description, state, completion, rationale;
  sdk::Figure submitted_ms, completed_ms, threads_per_process, work_items_total;
  std::vector<std::pair<std::string_view, std::string>> settings;
  std::vector<Process> processes;  // excluding the driver's process
};

// A time window with no end lasts until `now_ms`, which defaults to the job's end. For a damaged
// file, this warns and returns the processes that are complete, or throws if there are none.
History read_history(const File& file, sdk::Figure now_ms, sdk::Sink& warnings);

}  // namespace ducc
