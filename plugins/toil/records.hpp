// The records in a Toil job store, in Toil's units.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <analyzer/json.hpp>
#include <analyzer/sdk.hpp>

namespace toil {

namespace json = analyzer::json;
namespace sdk = analyzer::sdk;

// The resources that a job or worker used. A member is nullopt if it was not recorded.
struct Usage {
  std::optional<double> time_s;
  std::optional<double> clock_s;  // core-seconds
  std::optional<double> memory_kib;
  std::optional<double> disk_bytes;
  std::optional<double> requested_cores;
};

// What a job's message about its disk use says. Toil 5 leaves out the two texts.
struct DiskReport {
  std::string unit_name;  // tells apart the jobs of one type; empty if the workflow set none
  std::string job_id;
  std::int64_t used_bytes = 0;
  std::int64_t requested_bytes = 0;
};

struct Job {
  std::string type;
  Usage usage;
  std::optional<double> start_s;
  sdk::Figure start_ns;
  std::optional<bool> succeeded;
  std::optional<DiskReport> disk_report;
  std::string failure;  // why the attempt failed, if its log is still in the store
};

// A job that a running workflow has yet to finish.
struct PendingJob {
  std::string type;
  std::string unit_name;
  sdk::Figure ready_ns;  // since when it may run; nullopt while it waits for other jobs
};

struct Message {
  sdk::Figure level;
  std::string text;
};

// One stats file, which a worker or a leader wrote.
struct StatsFile {
  std::string name;  // without ".new"

  bool has_workers_key = false;
  bool is_worker = false;  // the "workers" object is not empty
  Usage usage;
  std::optional<double> jobs_run;
  std::vector<Job> jobs;
  std::vector<Message> messages;

  std::optional<double> total_time_s;
  std::optional<double> total_clock_s;
  sdk::Figure leader_end_ns;  // the time stamp of a leader's file

  // A failed worker has recorded the cores of its first job, but not its final time.
  bool worker_failed() const { return usage.requested_cores && !usage.time_s; }
};

// Each value is formatted like Python's str(), or is nullopt if it is unknown.
struct Settings {
  std::optional<std::string> batch_system;
  std::optional<std::string> default_memory;
  std::optional<std::string> default_cores;
  std::optional<std::string> max_cores;  // "None" for no limit
};

constexpr std::string_view no_limit = "None";

// Toil writes "no limit" as the greatest 64-bit integer.
inline std::optional<std::string> core_limit(const std::optional<std::string>& max_cores) {
  return max_cores == "9223372036854775807" ? std::string(no_limit) : max_cores;
}

inline std::optional<double> number_in(const std::optional<std::string>& setting) {
  return setting ? json::Value{json::Kind::string, *setting}.real() : std::nullopt;
}

constexpr double ns_per_s = 1e9;
constexpr double bytes_per_mib = 1 << 20;
constexpr double bytes_per_gb = 1e9;

// Returns `figure * factor` rounded to an integer, or nullopt if it is unknown or does not fit.
inline sdk::Figure rounded(std::optional<double> figure, double factor = 1) {
  constexpr double greatest = 9.2e18;
  if (!figure || !(std::abs(*figure * factor) < greatest)) return std::nullopt;
  return std::llrint(*figure * factor);
}

struct Store {
  std::string name;
  Settings settings;
  std::map<std::string, std::string> other_settings;  // the settings that affect speed
  sdk::Outcome outcome = sdk::Outcome::unknown;
  std::string workflow_id;
  std::int64_t restarts = 0;  // a lower bound, from what the store shows
  std::int64_t jobs_span_ns = 0;
  std::vector<StatsFile> files;                // sorted by name
  std::vector<PendingJob> pending_jobs;        // only under --watch
  sdk::RunState state = sdk::RunState::ended;  // likewise
  bool has_skipped_files = false;
  double default_cores = 1;

  double cores(const Usage& usage) const { return usage.requested_cores.value_or(default_cores); }
  // Returns the core-seconds that were reserved but not used. It is negative if more were used.
  double spare_core_s(const Usage& usage) const {
    return usage.time_s.value_or(0) * cores(usage) - usage.clock_s.value_or(0);
  }
  // Toil's "wait" category.
  double wait_s(const Usage& usage) const { return std::max(0.0, spare_core_s(usage)); }
};

}  // namespace toil
