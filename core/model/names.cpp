#include "model/names.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace analyzer {

struct Names::Index
    : boost::unordered_flat_map<std::string_view, Name, std::hash<std::string_view>> {};

Names::Names() : index_(std::make_unique<Index>()) {}

Names::Names(Names&&) noexcept = default;
Names::~Names() = default;

Name Names::intern(std::string_view text) {
  if (const Name known = find(text); known != no_name) return known;
  const auto name = static_cast<Name>(texts_.size());
  index_->emplace(texts_.emplace_back(text), name);
  return name;
}

Name Names::find(std::string_view text) const {
  const auto found = index_->find(text);
  return found == index_->end() ? no_name : found->second;
}

}  // namespace analyzer
