#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace analyzer {

// Whose code a worker runs.
enum class Step : std::uint8_t {
  host,
  glance,  // a plugin loads, probes, resolves or advises, all of which must be cheap
  work,    // a plugin locates or parses
};

// How far a worker is with its request. It lies in memory that the parent shares.
struct Activity {
  using Time = std::chrono::steady_clock;

  std::atomic<std::uint64_t> bytes_read = 0;
  std::atomic<std::uint64_t> bytes_expected = 0;
  std::atomic<std::uint64_t> pieces_done = 0;
  std::atomic<std::uint64_t> pieces = 0;
  std::atomic<std::uint64_t> batches_added = 0;  // of events or rows

  std::atomic<Step> step = Step::host;
  std::atomic<Time::time_point> step_start{};
  std::atomic<int> input_calls = 0;  // of the plugin, that the host is still serving
  std::atomic<std::uint64_t> input_calls_begun = 0;

  // These two are of a request with several libraries, and are read only once that has failed.
  std::atomic<int> library = -1;   // the index of the one whose code runs
  std::array<char, 1024> entry{};  // the start of the path that it looks at, ending in 0
};

}  // namespace analyzer
