// Finds the value that follows a name inside a text, in the syntaxes that logs quote: JVM options,
// URLs, connection strings, JSON, YAML, XML, SQL, command lines and source code.
#pragma once

#include <string_view>

#include "base/secret_names.hpp"

namespace analyzer {

// The secret that follows `name`, which is a part of `text`. It is a part of `text` too, or empty
// if there is none. In a `layout`, a line may also be a row of two cells, a name and its value.
std::string_view secret_after(std::string_view text, std::string_view name, Secrecy secrecy,
                              bool is_layout);

}  // namespace analyzer
