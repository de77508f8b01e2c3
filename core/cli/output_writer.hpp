// Writes a finished result to standard output or to the user's files.
#pragma once

#include "cli/make_request.hpp"

namespace analyzer {

// Returns the style in which the command's result is rendered to `out`.
Style style_of(const Context& context, const Destination& destination, const Output& out);

// Writes the result without its messages. Throws std::system_error if that fails.
void write_files(const Context& context, const Destination& destination, const Result& result);

// Writes the result and then prints its messages, which come last so that a long table does not
// push them out of sight. Throws UsageError rather than overwrite an input.
ExitCode write_result(const Context& context, const Destination& destination, Result result);

// Like write_result(), for `tune`, `compare` and `query`. If there is no answer, as when an input
// failed, only the messages are printed.
ExitCode write_answer(const Context& context, const Destination& destination, Result result);

// Sorts, limits and writes a table that a command built itself, such as the list of plugins.
ExitCode write_list(const Context& context, Table list, Strings inputs = {});

}  // namespace analyzer
