#include "plugin/plugin_code.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <optional>

#include <fmt/format.h>

#include "base/errors.hpp"

namespace analyzer {
namespace {

// These are open only in a worker.
int trapped_output = -1;  // the far end of standard output
int working_folder = -1;

// Its start, or nothing.
std::string printed_text() {
  if (trapped_output < 0) return {};
  std::cout.flush();
  static_cast<void>(std::fflush(stdout));
  std::array<char, 60> start{};
  const ssize_t count = ::read(trapped_output, start.data(), start.size());
  return {start.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

}  // namespace

void isolate_plugins() {
  working_folder = ::open(".", O_PATH | O_CLOEXEC);
  // It does not block, or a plugin that prints much would seem to hang.
  int ends[2];
  if (::pipe2(ends, O_NONBLOCK) != 0) throw errno_error("a worker's standard output");
  ::dup2(ends[1], STDOUT_FILENO);
  ::close(ends[1]);
  trapped_output = ends[0];
}

void run_plugin_code(Activity& activity, Step step, const std::function<void()>& code) {
  activity.step_start = Activity::Time::now();
  activity.step = step;
  std::optional<std::string> thrown;
  try {
    code();
  } catch (const std::exception& error) {
    thrown = fmt::format("threw an exception: {}", error.what());
  } catch (...) {
    thrown = "threw an exception";
  }
  const std::string printed = printed_text();
  // The other inputs' paths may be relative.
  if (working_folder >= 0 && ::fchdir(working_folder) != 0) throw errno_error("the working folder");
  activity.step = Step::host;
  if (thrown) throw PluginViolation(Fault::mistake, *thrown);
  if (printed.empty()) return;
  throw PluginViolation(Fault::breakdown, fmt::format("printed to standard output ('{}')",
                                                      printed.substr(0, printed.find('\n'))));
}

}  // namespace analyzer
