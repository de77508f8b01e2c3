// Opens a file of the input tree for reading, and describes one for a message.
#pragma once

#include <atomic>
#include <string>

#include "input/entry.hpp"

namespace analyzer {

enum class Content { text, binary };

// Undoes the file's compression. Text loses its byte order mark, and this throws if the mark is not
// that of UTF-8. The stored bytes that are read are added to `progress`, if that is given.
SourcePtr open_content(const Entry& file, Content content, unsigned threads = 1,
                       std::atomic<std::uint64_t>* progress = nullptr);

// Says what an entry looks like: "an empty file", "text that begins with ...". It throws if a
// file's compression is damaged from the very start.
std::string describe_content(const Entry& entry);

// Wraps a source in the callback that the JSON reader takes. `source` must outlive the callback.
inline auto read_function(Source& source) {
  return [&source](std::span<char> buffer) { return source.read(buffer); };
}

}  // namespace analyzer
