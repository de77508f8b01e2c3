// What the merge of many runs yields, and its renderers read.
#pragma once

#include <array>
#include <optional>

#include "base/strings.hpp"
#include "model/table.hpp"

namespace analyzer {

struct FleetTable {
  std::string_view name;
  std::string_view title;
};

inline constexpr std::array fleet_tables{
    FleetTable{"runs", "Every run"},
    FleetTable{"waste", "Jobs by the slot-hours that they lost"},
    FleetTable{"trends", "Recurring jobs that got slower"},
    FleetTable{"hosts", "Machines that are slow or failing across runs"},
    FleetTable{"errors", "What could not be read, and what no plugin claimed"},
};

// These stay whole when tables are left out or cut.
struct FleetTotals {
  std::int64_t runs = 0, failed_runs = 0, incomplete_runs = 0, jobs = 0;
  std::int64_t recurring_jobs = 0;  // with enough runs to show a trend
  std::int64_t hosts = 0;
  std::int64_t unreadable = 0, unclaimed = 0;
  double slot_hours = 0, lost_slot_hours = 0;
  std::optional<double> price;  // of a slot-hour
  std::vector<std::pair<std::string, std::int64_t>> runs_by_plugin;
};

// The wall times of a job that got slower, oldest first.
struct WallTimes {
  std::string plugin, job;
  std::vector<double> ns;
  std::size_t first_slow = 0;
};

struct FleetReport {
  FleetTotals totals;
  std::vector<Table> tables;
  std::vector<WallTimes> wall_times;
};

}  // namespace analyzer
