// Presents standard input or another pipe as a file of the input tree.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "input/entry.hpp"

namespace analyzer {

// Returns whether the path can be read only once: "-", a FIFO, or a shell's `<(command)`.
bool is_pipe(const std::string& path);

// Copies the whole pipe to a spool, since detection and parsing each read from the beginning.
// `on_progress` is called with the number of bytes read so far, several times a second.
EntryPtr pipe_entry(const std::string& path, const std::function<void(std::uint64_t)>& on_progress);

}  // namespace analyzer
