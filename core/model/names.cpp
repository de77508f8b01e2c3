#include "model/names.hpp"

#include <memory_resource>

#include <boost/unordered/unordered_flat_map.hpp>

namespace analyzer {

struct Names::Storage {
  std::pmr::monotonic_buffer_resource bytes;  // never moves a text
  boost::unordered_flat_map<std::string_view, Name, std::hash<std::string_view>> names;
};

Names::Names() : storage_(std::make_unique<Storage>()) {}

Names::Names(Names&&) noexcept = default;
Names::~Names() = default;

Name Names::intern(std::string_view text) {
  if (const Name known = find(text); known != no_name) return known;
  const auto name = static_cast<Name>(texts_.size());
  auto* copy = static_cast<char*>(storage_->bytes.allocate(text.size() + 1, 1));
  storage_->names.emplace(texts_.emplace_back(copy, text.copy(copy, text.size())), name);
  return name;
}

Name Names::find(std::string_view text) const {
  const auto found = storage_->names.find(text);
  return found == storage_->names.end() ? no_name : found->second;
}

}  // namespace analyzer
