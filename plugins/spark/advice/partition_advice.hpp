// Words the advice on how many partitions a stage should have.
#pragma once

#include <string>

#include "spark/advice/context.hpp"

namespace spark {

std::string tiny_tasks_advice(const AdviceContext& context);

// Returns a clause on how to give the finding's stage `factor` times as many tasks.
std::string smaller_tasks(const AdviceContext& context, double factor);

// These two return sentences, or an empty string if no setting is to blame. The first is for a
// stage with too few tasks, and the second for a scan with this many tiny ones.
std::string more_partitions_by_setting(const AdviceContext& context, std::string_view task_limit);
std::string larger_splits(const AdviceContext& context, double tasks);

// Returns a context that suggests this smaller split size only if it suits the run's other scans.
AdviceContext for_split_size(const AdviceContext& context, double bytes);

}  // namespace spark
