// Reads a Python pickle as data. Nothing in it is imported, called or run.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace toil {

// Returns the pickled object's attributes that are strings, numbers, booleans or None, formatted
// like Python's str(). Nested objects and dicts are left out. It supports protocols 0 to 5, and
// throws sdk::Error with the offset if the pickle is truncated or malformed.
std::map<std::string, std::string> pickled_attributes(std::string_view pickle);

}  // namespace toil
