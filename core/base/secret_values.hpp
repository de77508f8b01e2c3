// Finds the value that follows a name inside a text, in the syntaxes that logs quote: JVM options,
// URLs, connection strings, JSON, YAML, XML, SQL, command lines and source code.
#pragma once

#include <string_view>

#include "base/secret_names.hpp"

namespace analyzer {

// Returns the secret that follows `name`, or an empty string if there is none. Both `name` and the
// result are views into `text`. With `is_layout`, a line may also be a row of two cells: a name and
// its value.
std::string_view secret_after(std::string_view text, std::string_view name, Secrecy secrecy,
                              bool is_layout);

}  // namespace analyzer
