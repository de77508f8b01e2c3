#include "spark/application/task_totals.hpp"

#include <algorithm>

namespace spark {
namespace {

using Metrics = TaskMetrics;

// The profiler truncates each task's nanoseconds to milliseconds before it adds them.
template <auto Member>
std::int64_t truncated_ms(const TaskEnd& task) {
  return metric_of<Member>(task) / 1'000'000;
}

std::int64_t duration(const TaskEnd& task) { return task.duration_ms(); }

}  // namespace

const std::array<TaskAggregate, 28> task_aggregates{{
    {"diskBytesSpilled_sum", "bytes", Reduction::sum, metric_of<&Metrics::disk_spilled_bytes>},
    {"duration_sum", "ms", Reduction::sum, duration},
    {"duration_max", "ms", Reduction::max, duration},
    {"duration_min", "ms", Reduction::min, duration},
    {"duration_avg", "ms", Reduction::mean, duration},
    {"executorCPUTime_sum", "ms", Reduction::sum, truncated_ms<&Metrics::cpu_ns>},
    {"executorDeserializeCPUTime_sum", "ms", Reduction::sum,
     truncated_ms<&Metrics::deserialize_cpu_ns>},
    {"executorDeserializeTime_sum", "ms", Reduction::sum, metric_of<&Metrics::deserialize_ms>},
    {"executorRunTime_sum", "ms", Reduction::sum, metric_of<&Metrics::run_ms>},
    {"input_bytesRead_sum", "bytes", Reduction::sum, metric_of<&Metrics::input_bytes>},
    {"input_recordsRead_sum", "count", Reduction::sum, metric_of<&Metrics::input_records>},
    {"jvmGCTime_sum", "ms", Reduction::sum, metric_of<&Metrics::gc_ms>},
    {"memoryBytesSpilled_sum", "bytes", Reduction::sum, metric_of<&Metrics::memory_spilled_bytes>},
    {"output_bytesWritten_sum", "bytes", Reduction::sum, metric_of<&Metrics::output_bytes>},
    {"output_recordsWritten_sum", "count", Reduction::sum, metric_of<&Metrics::output_records>},
    {"peakExecutionMemory_max", "bytes", Reduction::max, metric_of<&Metrics::peak_execution_bytes>},
    {"resultSerializationTime_sum", "ms", Reduction::sum,
     metric_of<&Metrics::result_serialization_ms>},
    {"resultSize_max", "bytes", Reduction::max, metric_of<&Metrics::result_bytes>},
    {"sr_fetchWaitTime_sum", "ms", Reduction::sum, metric_of<&Metrics::fetch_wait_ms>},
    {"sr_localBlocksFetched_sum", "count", Reduction::sum, metric_of<&Metrics::local_blocks>},
    {"sr_localBytesRead_sum", "bytes", Reduction::sum, metric_of<&Metrics::local_bytes>},
    {"sr_remoteBlocksFetched_sum", "count", Reduction::sum, metric_of<&Metrics::remote_blocks>},
    {"sr_remoteBytesRead_sum", "bytes", Reduction::sum, metric_of<&Metrics::remote_bytes>},
    {"sr_remoteBytesReadToDisk_sum", "bytes", Reduction::sum,
     metric_of<&Metrics::remote_bytes_to_disk>},
    {"sr_totalBytesRead_sum", "bytes", Reduction::sum, metric_of<&Metrics::shuffle_read_bytes>},
    {"sw_bytesWritten_sum", "bytes", Reduction::sum, metric_of<&Metrics::shuffle_write_bytes>},
    {"sw_recordsWritten_sum", "count", Reduction::sum, metric_of<&Metrics::shuffle_write_records>},
    {"sw_writeTime_sum", "ms", Reduction::sum, truncated_ms<&Metrics::shuffle_write_ns>},
}};

template <class FigureOf>
void TaskTotals::combine(FigureOf figure_of) {
  for (std::size_t i = 0; i < figures_.size(); ++i) {
    const Int128 figure = figure_of(i);
    const Reduction reduction = task_aggregates[i].reduction;
    if (empty_ || reduction == Reduction::sum || reduction == Reduction::mean) {
      figures_[i] += figure;
    } else {
      figures_[i] = reduction == Reduction::max ? std::max(figures_[i], figure)
                                                : std::min(figures_[i], figure);
    }
  }
  empty_ = false;
}

void TaskTotals::add(const TaskEnd& task) {
  ++count_;
  combine([&](std::size_t i) { return task_aggregates[i].of(task); });
}

void TaskTotals::add(const TaskTotals& other) {
  count_ += other.count_;
  combine([&](std::size_t i) { return other.figures_[i]; });
}

Int128 TaskTotals::operator[](std::string_view aggregate) const {
  const auto* found = std::ranges::find(task_aggregates, aggregate, &TaskAggregate::name);
  return figures_.at(found - task_aggregates.begin());
}

}  // namespace spark
