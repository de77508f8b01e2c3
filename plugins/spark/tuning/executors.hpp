// Sets the number of executors, and makes the settings of an executor fit together.
#pragma once

#include "spark/tuning/changes.hpp"

namespace spark {

// `knee` is the host's suggestion for the number of slots.
void follow_knee(const Configuration& config, const Suggestion& knee, Changes& changes);

// Adds and corrects settings, so that the executors start and the job keeps its capacity.
void fit_executors(const Configuration& config, Changes& changes);

}  // namespace spark
