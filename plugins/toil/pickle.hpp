// Reads a Python pickle as data. Nothing in it is imported, called or run.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace toil {

// The attributes of the pickled object that are text, numbers or None, as Python's str() shows
// them. Those of nested objects and dicts are left out. It knows protocols 0 to 5, and throws
// sdk::Error, with the place, for a pickle that is cut off or malformed.
std::map<std::string, std::string> pickled_attributes(std::string_view pickle);

}  // namespace toil
