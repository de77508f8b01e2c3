#pragma once

#include <memory>

#include "input/entry.hpp"

namespace analyzer {

// Undoes every layer of compression, each told by its first bytes. A stream may hold many frames.
// One that is cut off or corrupt gives all that decodes, and then its damage(). Independent
// blocks are decoded on up to `threads` threads, with the one that reads. `stored` gives the bytes
// of `file`. Beyond the input_limits it throws.
std::unique_ptr<PeekedSource> decompressed(const Entry& file, SourcePtr stored,
                                           unsigned threads = 1);

inline std::unique_ptr<PeekedSource> decompressed(const Entry& file) {
  return decompressed(file, file.open());
}

}  // namespace analyzer
