#pragma once

#include <memory>

#include "source.hpp"

namespace analyzer {

// Undoes every layer of compression, each told by its first bytes. A stream may hold many frames.
// One that is cut off or corrupt gives all that decodes, and then its damage(). Independent
// blocks are decoded on up to `threads` threads, with the one that reads.
std::unique_ptr<PeekedSource> decompressed(SourcePtr source, unsigned threads = 1);

}  // namespace analyzer
