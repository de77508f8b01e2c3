// Turns the command line into an engine Request and a choice of output, before any work is done.
#pragma once

#include "cli/commands.hpp"
#include "render/formats.hpp"

namespace analyzer {

// What a command produces. It decides the default reports and which formats are possible.
enum class ResultKind { runs, tuning, comparison, list, fleet };

struct Destination {
  ResultKind kind;
  const Format& format;
  std::optional<std::string> path;  // standard output, if it is not set
  bool is_folder = false;           // each report goes to its own file there
  bool is_summary = false;          // see Style::is_summary
};

// Returns the format that a file of this name gets, or null if its extension is unknown.
const Format* format_with_extension_of(const std::string& path);
// Returns whether -o with this path names a folder.
bool is_folder_path(const std::string& path);

// Throws UsageError if the options contradict each other.
Destination choose_destination(const Context& context, ResultKind kind);
Request make_request(const Context& context, const Destination& destination, Strings inputs);

}  // namespace analyzer
