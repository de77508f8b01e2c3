#pragma once

#include <cstddef>
#include <functional>

namespace analyzer {

// The cores that this process may run on.
unsigned available_cores();

// Calls `work` for 0 to count - 1, starting them in order, on this thread and up to threads - 1
// others. After a failure it starts no more, and throws that of the lowest index.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work);

}  // namespace analyzer
