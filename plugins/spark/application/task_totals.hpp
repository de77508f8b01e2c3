// The profiler's aggregates over a set of tasks.
#pragma once

#include <array>
#include <string_view>

#include "spark/application/arithmetic.hpp"
#include "spark/log/events.hpp"

namespace spark {

enum class Reduction { sum, max, min, mean };

struct TaskAggregate {
  std::string_view name;
  std::string_view unit;
  Reduction reduction;
  std::int64_t (*of)(const TaskEnd& task);
};

extern const std::array<TaskAggregate, 28> task_aggregates;

class TaskTotals {
 public:
  void add(const TaskEnd& task);
  // As in the profiler, adding a set without tasks makes the minimum 0.
  void add(const TaskTotals& other);

  std::int64_t count() const { return count_; }
  // Looks up an aggregate by its index or name in `task_aggregates`. For a mean, returns the sum.
  Int128 operator[](std::size_t aggregate) const { return figures_[aggregate]; }
  Int128 operator[](std::string_view aggregate) const;

 private:
  template <class FigureOf>
  void combine(FigureOf figure_of);

  bool empty_ = true;
  std::int64_t count_ = 0;
  std::array<Int128, task_aggregates.size()> figures_{};
};

}  // namespace spark
