#include "spark/application/accumulators.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "spark/log/accumulables.hpp"

namespace spark {
namespace {

using Values = std::vector<std::int64_t>;

// Returns one value per task. If a task ends twice, its value is the sum of both updates.
Values values_by_task(std::vector<StageUpdates::Update> updates) {
  std::ranges::sort(updates, {}, &StageUpdates::Update::task);
  Values values;
  values.reserve(updates.size());
  for (std::size_t i = 0; i < updates.size(); ++i) {
    if (i == 0 || updates[i].task != updates[i - 1].task) values.push_back(0);
    constexpr Int128 most = std::numeric_limits<std::int64_t>::max();
    values.back() = static_cast<std::int64_t>(
        std::clamp(Int128{values.back()} + updates[i].value, -most - 1, most));
  }
  return values;
}

// Sets min, median and max. For an even count, the median is the truncated mean of the middle two.
void set_min_median_max(Values& values, Statistics& statistics) {
  if (values.empty()) return;
  const auto [min, max] = std::ranges::minmax(values);
  statistics.min = statistics.median = min;
  statistics.max = max;
  if (min == max) return;
  const auto upper = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, upper);
  const std::int64_t lower =
      values.size() % 2 == 0 ? *std::max_element(values.begin(), upper) : *upper;
  statistics.median = static_cast<std::int64_t>((Int128{lower} + *upper) / 2);
}

// The profiler treats the driver's values differently: a single value counts only as a total, and
// the median of an even count is the upper of the middle two.
Statistics driver_statistics(const Values& sorted) {
  const Int128 total = std::accumulate(sorted.begin(), sorted.end(), Int128{0});
  if (sorted.size() == 1) return {.total = total};
  return {sorted.front(), sorted[sorted.size() / 2], sorted.back(), total};
}

}  // namespace

Accumulator& Accumulators::find_or_add(const Accumulable& entry) {
  const auto [found, added] = by_id_.try_emplace(entry.id);
  Accumulator& accumulator = found->second;
  if (added) {
    accumulator.name = current_metric_name(entry.name.value_or("N/A"));
    const bool internal = accumulator.name.starts_with("internal.metrics.");
    accumulator.keeps_values =
        (needs_ & (internal ? need::internal_values : need::sql_values)) != 0;
  }
  return accumulator;
}

void Accumulators::add(const TaskEnd& task) {
  for (const Accumulable& entry : task.accumulables) {
    Accumulator& accumulator = find_or_add(entry);
    StageUpdates& stage = accumulator.stages[task.info.stage.stage];
    stage.has_tasks = true;
    stage.statistics.total += entry.update;
    if (accumulator.keeps_values) stage.updates.push_back({task.info.id, entry.update});
  }
}

void Accumulators::add(const StageCompleted& stage) {
  for (const Accumulable& entry : stage.accumulables)
    find_or_add(entry).stages[stage.info.id.stage];
}

void Accumulators::add(const DriverAccumUpdates& driver) {
  for (const Values& pair : driver.updates) {
    if (pair.size() == 2) driver_values_[{driver.execution, pair[0]}].push_back(pair[1]);
  }
}

void Accumulators::finish() {
  for (auto& [id, accumulator] : by_id_) {
    Values all;
    for (auto& [stage_id, stage] : accumulator.stages) {
      Values values = values_by_task(std::exchange(stage.updates, {}));
      set_min_median_max(values, stage.statistics);
      all.insert(all.end(), values.begin(), values.end());
      accumulator.task_statistics.total += stage.statistics.total;
    }
    // Most accumulators belong to one stage.
    if (accumulator.stages.size() == 1) {
      accumulator.task_statistics = accumulator.stages.begin()->second.statistics;
    } else {
      set_min_median_max(all, accumulator.task_statistics);
    }
  }
  for (auto& [key, values] : driver_values_) std::ranges::sort(values);
}

std::optional<Statistics> Accumulators::in_execution(Id execution, Id accumulator) const {
  const Accumulator* named = find(accumulator);
  const Values* updated = find_in(driver_values_, std::pair(execution, accumulator));
  if (!named && !updated) return std::nullopt;
  const Statistics tasks = named ? named->task_statistics : Statistics{};
  const Statistics driver = updated ? driver_statistics(*updated) : Statistics{};
  return Statistics{std::max(tasks.min, driver.min), std::max(tasks.median, driver.median),
                    std::max(tasks.max, driver.max), std::max(tasks.total, driver.total)};
}

}  // namespace spark
