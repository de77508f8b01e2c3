// The entry point to the input tree: opens an entry by its Address, and archives as folders.
#pragma once

#include <vector>

#include "input/entry.hpp"

namespace analyzer {

// Not thread-safe: each thread needs its own InputTree.
class InputTree {
 public:
  InputTree() = default;
  // `pipes` are entries that have already been read. at() finds them by their paths.
  explicit InputTree(std::vector<EntryPtr> pipes) : pipes_(std::move(pipes)) {}

  // Throws if there is no such entry.
  EntryPtr at(const Address& address);
  // Returns the top folder of an archive, or `entry` itself if it is not an archive.
  EntryPtr unpacked(const EntryPtr& entry);

 private:
  std::vector<EntryPtr> pipes_;
  // The latest archive at each depth of nesting. The next request is usually for the same archive.
  std::vector<EntryPtr> recent_archives_;
  std::uint64_t members_listed_ = 0;  // in the current archive and the archives nested in it
};

}  // namespace analyzer
