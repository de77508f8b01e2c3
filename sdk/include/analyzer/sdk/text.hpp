#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace analyzer::sdk {

// Keeps empty parts, so there is one more part than separators.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

// Keys for groups whose own numbers shift from run to run: "scan", then "scan#2", "scan#3"...
class GroupKeys {
 public:
  std::string next(const std::string& stem) {
    const int count = ++counts_[stem];
    return count == 1 ? stem : stem + '#' + std::to_string(count);
  }

 private:
  std::unordered_map<std::string, int> counts_;
};

}  // namespace analyzer::sdk
