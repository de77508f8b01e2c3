// The one way into a plugin's code.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "base/activity.hpp"
#include "base/errors.hpp"

namespace analyzer {

// For a worker: from now on, what is written to standard output is caught, and a change of the
// working folder undone.
void isolate_plugins();

// Lets the parent time the step. Throws Misconduct if the code throws or prints.
void run_plugin_code(Activity& activity, Step step, const std::function<void()>& code);

}  // namespace analyzer
