// Writes a finished result to standard output or to the user's files.
#pragma once

#include "cli/make_request.hpp"

namespace analyzer {

// Writes the result and then prints its messages, which come last so that a long table does not
// push them out of sight. Throws UsageError rather than overwrite an input.
ExitCode write_result(const Context& context, const Destination& destination, Result result);

// Like write_result(), for `tune`, `compare` and `query`. If there is no answer, as when an input
// failed, only the messages are printed.
ExitCode write_answer(const Context& context, const Destination& destination, Result result);

// Sorts, limits and writes a table that a command built itself, such as the list of plugins.
ExitCode write_list(const Context& context, Table list, Strings inputs = {});

}  // namespace analyzer
