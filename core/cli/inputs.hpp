#pragma once

#include <optional>

#include "cli/context.hpp"
#include "engine/engine.hpp"

namespace analyzer {

// The INPUTs, with those that are pipes read and handed to the pool. If the user gave none, it is
// the first of: none, where a plugin's option names one; standard input, if it is no terminal and
// yields a byte; and, with --plugin, the current folder or its one child that the plugin knows.
// No value if none of these applies.
std::optional<Strings> gather_inputs(const Context& context, Pipeline& pipeline,
                                     const Strings& inputs);

// Reads it to its end, with a progress bar.
EntryPtr read_pipe(const Context& context, const std::string& path);

// The inputs, and the files of their units.
Strings files_of(Strings inputs, const std::vector<Unit>& units);

}  // namespace analyzer
