// Reads step times from each rank's step_trace_time.csv, or the merged cluster_step_trace_time.csv.
// It hands a database to step_table.hpp.
#pragma once

#include <functional>

#include "hccl/records.hpp"

namespace hccl {

struct StepFile {
  sdk::Entry entry;
  std::optional<Rank> rank;  // nullopt for the merged file, whose rows name their rank
  bool is_database = false;
};

// One step of one rank, in microseconds. Computing, communication and free time add up to it.
struct StepTime {
  std::int64_t step = 0;
  Rank rank = 0;
  std::optional<double> computing_us, communication_us, free_us;
  std::optional<double> overlapped_us;  // communication that is hidden within computing
  std::optional<double> bubble_us;      // the time in `receive` operators, hidden or not
};

enum class StepHeader { none, of_rank, merged };

// Tells from the first bytes of a file whether it is a CSV file of step times, and of which kind.
StepHeader step_header_in(std::string_view head);

// Returns why a CSV file has no row to read, or nullopt if it has one.
std::optional<sdk::Error> lack_of_step_rows(const StepFile& file);

// Calls `take` for each row. It warns of a row or file that it cannot read, and continues.
void read_step_times(const std::vector<StepFile>& files, sdk::Sink& warnings,
                     const std::function<void(const StepTime&)>& take);

}  // namespace hccl
