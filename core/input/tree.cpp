#include "input/tree.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/strings.hpp"
#include "input/archive_entry.hpp"
#include "input/disk_entry.hpp"
#include "input/served_entry.hpp"

namespace analyzer {

EntryPtr InputTree::at(const Address& address) {
  members_listed_ = 0;
  const auto pipe = std::ranges::find(pipes_, address.path, &Entry::path);
  EntryPtr entry =
      pipe != pipes_.end() ? *pipe : (files_are_served() ? served_entry : disk_entry)(address.path);
  for (const std::string& member : address.members) {
    entry = find_below(unpacked(entry), split(member, '/'));
    if (!entry) throw std::runtime_error(display_path(address.path) + " no longer holds " + member);
  }
  return entry;
}

EntryPtr InputTree::unpacked(const EntryPtr& entry) {
  if (entry->is_folder()) return entry;
  Address top = entry->address();
  const std::size_t depth = top.members.size();
  if (depth == 0) members_listed_ = 0;
  top.members.emplace_back();

  recent_archives_.resize(std::max(recent_archives_.size(), depth + 1));
  EntryPtr& recent = recent_archives_[depth];
  if (recent && recent->address() == top) return recent;
  EntryPtr archive = archive_entry(entry, members_listed_);
  if (!archive) return entry;
  return recent = archive;
}

}  // namespace analyzer
