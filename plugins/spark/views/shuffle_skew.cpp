// The view of tasks that read far more shuffle data than the mean of their stage attempt.
#include <analyzer/unicode.hpp>

#include "spark/java.hpp"
#include "spark/views/views.hpp"

namespace spark::views {

void shuffle_skew_check(Applications apps, Sheet& sheet) {
  using namespace column;
  constexpr double times_the_mean = 3;
  constexpr std::size_t reason_units = 100;
  const auto seconds = [](auto ms, int places) {
    return java::rounded(static_cast<double>(ms) / 1000, places);
  };
  const auto mib = [](auto size) {
    return java::rounded(static_cast<double>(size) / (1 << 20), 2);
  };

  sheet.start({app_index(), integer("stageId"), integer("stageAttemptId"), integer("taskId"),
               integer("attempt"), real("taskDurationSec", "s", 2), real("avgDurationSec", "s", 1),
               real("taskShuffleReadMB", "MiB", 2), real("avgShuffleReadMB", "MiB", 2),
               real("taskPeakMemoryMB", "MiB", 2), flag("successful"), text("reason")});
  for (const Application& app : apps) {
    for (const ListedTask& task : app.large_shuffle_readers) {
      const TaskTotals& stage = app.task_totals.at(task.stage);
      const double mean_bytes = rounded_quotient(stage["sr_totalBytesRead_sum"], stage.count(), 2);
      if (static_cast<double>(task.shuffle_read_bytes) <= times_the_mean * mean_bytes) continue;
      const double mean_ms = rounded_quotient(stage["duration_sum"], stage.count(), 2);
      sheet.add({app.index, task.stage.stage, task.stage.attempt, task.id, task.attempt,
                 seconds(task.duration_ms, 2), seconds(mean_ms, 1), mib(task.shuffle_read_bytes),
                 mib(mean_bytes), mib(task.peak_execution_bytes), task.successful,
                 java::trimmed(
                     java::escaped(analyzer::unicode::utf16_prefix(task.reason, reason_units)))});
    }
  }
}

}  // namespace spark::views
