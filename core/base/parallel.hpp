// Runs a loop on several threads. Like all threading in the program, it is built on sdk::Ahead.
#pragma once

#include <cstddef>
#include <functional>

namespace analyzer {

// Returns the number of cores that this process may run on.
unsigned available_cores();

// Returns how many of the allowed threads to use. A small run is done before a thread has started.
inline unsigned threads_for_events(std::size_t events, unsigned allowed) {
  return events < 10'000 ? 1 : allowed;
}

// Calls `work` for 0 to count - 1, on this thread and up to threads - 1 others. If calls throw, it
// rethrows the exception of the lowest index, and later indices may be skipped.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work);

}  // namespace analyzer
