#pragma once

#include <atomic>
#include <string>

#include "input/entry.hpp"

namespace analyzer {

enum class Content { text, binary };

// A file with its compression undone. Text loses a UTF-8 byte order mark, and UTF-16 throws.
// The bytes read as stored are added to `progress`, if given.
SourcePtr open_content(const Entry& file, Content content, unsigned threads = 1,
                       std::atomic<std::uint64_t>* progress = nullptr);

// Throws for a file that no plugin could read: UTF-16, or damaged from its very start.
void check_readable(const Entry& file);

// What an entry looks like, for a message: "an empty file", "text that begins with ...".
// It throws for a file as check_readable() does.
std::string describe_content(const Entry& entry);

}  // namespace analyzer
