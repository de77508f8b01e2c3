// Works out what an executor holds, and how large the run's tasks may be. The advice and
// `analyzer tune` share these figures, so that a fix for one stage does not harm another.
#pragma once

#include "spark/tuning/configuration.hpp"

namespace spark {

// Spark refuses to start with under 450 MiB of usable heap, and some collectors hold a tenth back.
constexpr double min_heap_bytes = 512 * mebibyte;
constexpr double min_overhead_bytes = 384 * mebibyte;
// Rows take up to this many times more room in a sort or a hash table than compressed on disk.
constexpr double max_expansion_in_memory = 8;

// In local mode, the tasks run in the driver.
const Setting& heap_of_tasks(const Configuration& config);
// These three return 1 if the log does not say.
double cores_per_executor(const Configuration& config);
double tasks_per_executor(const Configuration& config);
double slots_of_run(const Configuration& config);
// Returns the part of the heap that one task can sort and join in.
double room_of_task_bytes(const Configuration& config);

// Only a container has an overhead. A standalone worker ignores the setting.
bool runs_in_containers(const Configuration& config);
// Returns the setting under its name in this version, with its default for a heap of this size.
Setting overhead_for(const Configuration& config, double heap_bytes);
// Returns the largest heap with which an executor still starts, or infinity if the log does not
// say. If `overhead_bytes` is 0, the overhead is what the settings give that heap.
double largest_heap_bytes(const Configuration& config, double overhead_bytes = 0);

// Returns the setting that gives a query's shuffles their number of partitions.
const Setting& partitions_setting(const Configuration& config);
// Returns the fewest partitions that suit every shuffle of the run, or 0 if it had none.
double partitions_needed(const Configuration& config);

// Returns the split size for a scan that the present one cuts into this many tiny tasks.
double split_size_for(const Configuration& config, double tasks);
// Says whether this split size would cut the run's largest scan into far too many tasks.
bool is_split_size_too_small(const Configuration& config, double bytes);
// Returns a size that cuts this much data into at least two pieces for each slot.
double piece_size(double bytes, double slots);

}  // namespace spark
