#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>

#include <analyzer/sdk/ahead.hpp>

namespace analyzer {

unsigned available_cores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work) {
  // Many small calls go in batches, so that the threads do not wait for each other's lock.
  const std::size_t batch = 1 + count / (std::size_t{256} * threads);
  std::size_t next = 0;
  sdk::Ahead<std::size_t> batches(
      static_cast<unsigned>(std::min<std::size_t>(threads, std::max<std::size_t>(count, 1))),
      [&](std::size_t& first) { return (first = std::exchange(next, next + batch)) < count; },
      [&](std::size_t first) {
        for (std::size_t i = first; i < std::min(first + batch, count); ++i) work(i);
      },
      0);
  while (batches.next()) {
  }
}

}  // namespace analyzer
