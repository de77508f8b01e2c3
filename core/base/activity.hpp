// Records what a worker process is doing right now, in memory shared with the main process. The
// main process reads it for the progress bar, for the watchdog, and to name a plugin that crashed.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

namespace analyzer {

// A plugin's name identifies it. A worker loads it from the file.
struct PluginRef {
  std::string name;
  std::string file;  // its library or its mapping
};

// Says whose code the worker is running.
enum class Step : std::uint8_t {
  host,
  quick_call,  // a plugin loads, probes, resolves or advises, all of which must be cheap
  long_call,   // a plugin locates or parses
};

struct Activity {
  using Time = std::chrono::steady_clock;

  std::atomic<std::uint64_t> bytes_read = 0;
  std::atomic<std::uint64_t> bytes_expected = 0;
  std::atomic<std::uint64_t> pieces_done = 0;
  std::atomic<std::uint64_t> pieces = 0;
  std::atomic<std::uint64_t> batches_added = 0;  // batches of events or rows

  std::atomic<Step> step = Step::host;
  std::atomic<Time::time_point> step_start{};
  std::atomic<int> input_calls = 0;  // the plugin's calls for input that have not returned yet
  std::atomic<std::uint64_t> input_calls_begun = 0;

  // The main process reads these two only after a job has failed.
  std::atomic<int> plugin_index = -1;  // into the job's plugins; -1 while none is in use
  std::array<char, 1024> path{};       // the start of the path being probed, ending in 0
};

}  // namespace analyzer
