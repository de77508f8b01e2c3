// Decompresses a stream, whatever its codec. To add a codec, add a row to the table in codecs.cpp.
#pragma once

#include <memory>

#include "input/entry.hpp"

namespace analyzer {

// Removes every layer of compression from `stored`, which holds the bytes of `file`. Each codec is
// recognized by its first bytes, and a stream may hold many frames. A truncated or corrupt stream
// yields everything that can be decoded, and then reports damage(). Independent blocks are decoded
// on up to `threads` threads, including the caller's. Throws if `input_limits` is exceeded.
std::unique_ptr<PeekedSource> decompressed(const Entry& file, SourcePtr stored,
                                           unsigned threads = 1);

inline std::unique_ptr<PeekedSource> decompressed(const Entry& file) {
  return decompressed(file, file.open());
}

}  // namespace analyzer
