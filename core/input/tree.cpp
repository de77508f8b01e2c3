#include "tree.hpp"

#include <algorithm>
#include <stdexcept>

#include "archive_entry.hpp"
#include "disk_entry.hpp"
#include "served_entry.hpp"
#include "words.hpp"

namespace analyzer {

// Stops an archive that holds itself.
constexpr std::size_t most_nested_archives = 4;

EntryPtr InputTree::at(const Address& address) {
  const auto pipe = std::ranges::find(pipes_, address.path, &Entry::path);
  EntryPtr entry =
      pipe != pipes_.end() ? *pipe : (files_are_served() ? served_entry : disk_entry)(address.path);
  for (const std::string& member : address.members) {
    entry = find_below(unpacked(entry), split(member, '/'));
    if (!entry) throw std::runtime_error(shown_path(address.path) + " no longer holds " + member);
  }
  return entry;
}

EntryPtr InputTree::unpacked(const EntryPtr& entry) {
  if (entry->is_folder()) return entry;
  Address top = entry->address();
  const std::size_t depth = top.members.size();
  if (depth >= most_nested_archives) return entry;
  top.members.emplace_back();

  recent_archives_.resize(most_nested_archives);
  EntryPtr& recent = recent_archives_[depth];
  if (recent && recent->address() == top) return recent;
  EntryPtr archive = archive_entry(entry);
  if (!archive) return entry;
  return recent = archive;
}

}  // namespace analyzer
