// The statistics that `toil stats` shows, computed from a store or read from saved output.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "toil/records.hpp"

namespace toil {

// Both enums are in the order of the --raw output.
enum Category : std::size_t { time, clock, wait, memory, disk, cores };
enum Field : std::size_t { total, median, average, min, max };

inline constexpr std::array categories{time, clock, wait, memory, disk, cores};
inline constexpr std::array fields{total, median, average, min, max};
inline constexpr std::array<std::string_view, 6> category_names{"time",   "clock", "wait",
                                                                "memory", "disk",  "cores"};
inline constexpr std::array<std::string_view, 5> field_names{"total", "median", "average", "min",
                                                             "max"};

// Returns a key of the --raw output, such as "median_time".
inline std::string figure_key(Field field, std::string_view subject) {
  return std::string(field_names[field]).append("_").append(subject);
}

// A figure is nullopt only if it is missing from saved output, as with an old Toil.
using Figures = std::array<std::optional<double>, fields.size()>;

struct Aggregate {
  std::string name;
  double count = 0;
  std::array<Figures, categories.size()> figures{};
  sdk::Figure excess_cpu;  // how many jobs or workers used more CPU than they requested
};

struct Summary {
  double total_run_time_s = 0;
  double total_clock_s = 0;
  Settings settings;
  Aggregate workers{"worker"};
  Aggregate jobs{"jobs"};
  Figures jobs_per_worker{};         // its total is not shown
  std::vector<Aggregate> job_types;  // sorted by name
};

constexpr std::string_view per_worker_suffix = "number_per_worker";

Summary summarise(const Store& store);

// Adds up a figure over the leaders' records, one per start or restart. Returns nullopt if no
// record has it.
std::optional<double> leader_total(const Store& store, std::optional<double> StatsFile::*figure);

// Returns the time from the first job's start to the last job's end. Without start times, returns
// the longest job's duration.
std::int64_t span_of_jobs_ns(const Store& store);

// Groups the jobs' usage by job type.
std::map<std::string_view, std::vector<const Usage*>> usage_by_type(const Store& store);

}  // namespace toil
