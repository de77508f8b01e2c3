// Reads a Python pickle as data. Nothing in it is imported, called or run.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace toil {

struct PickledObject {
  // The attributes that are strings, numbers, booleans or None, formatted like Python's str().
  std::map<std::string, std::string> attributes;
  // The attribute `lists_name`, if that is a list of lists or sets of strings.
  std::vector<std::vector<std::string>> text_lists;
};

// Supports protocols 0 to 5, and throws sdk::Error with the offset if the pickle is truncated or
// malformed.
PickledObject unpickle(std::string_view pickle, std::string_view lists_name = {});

}  // namespace toil
