#include "names.hpp"

namespace analyzer {

Name Names::intern(std::string_view text) {
  if (const Name known = find(text); known != no_name) return known;
  const auto name = static_cast<Name>(texts_.size());
  index_.emplace(texts_.emplace_back(text), name);
  return name;
}

Name Names::find(std::string_view text) const {
  const auto found = index_.find(text);
  return found == index_.end() ? no_name : found->second;
}

}  // namespace analyzer
