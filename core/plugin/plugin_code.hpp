// The one way into a plugin's code.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "base/activity.hpp"
#include "model/result.hpp"

namespace analyzer {

// The plugin is at fault. The text reads on from "the plugin NAME". It is no std::runtime_error, so
// that it does not pass for a file that cannot be read.
struct PluginViolation : std::logic_error {
  PluginViolation(Fault kind, const std::string& deed) : std::logic_error(deed), fault(kind) {}
  Fault fault;
};

// For a worker: from now on, what is written to standard output is caught, and a change of the
// working folder undone.
void fence_in_plugins();

// Lets the parent time the step. Throws Misconduct if the code throws or prints.
void run_plugin_code(Activity& activity, Step step, const std::function<void()>& code);

}  // namespace analyzer
