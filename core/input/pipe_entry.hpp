#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "input/entry.hpp"

namespace analyzer {

// Whether this INPUT can be read only once: "-", a FIFO, or what `<(command)` gives.
bool is_pipe(const std::string& path);

// Reads it to its end into a spool, since detection and parsing each start from the beginning.
// `on_progress` gets the bytes read so far, several times a second.
EntryPtr pipe_entry(const std::string& path, const std::function<void(std::uint64_t)>& on_progress);

}  // namespace analyzer
