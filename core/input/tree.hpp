#pragma once

#include <vector>

#include "input/entry.hpp"

namespace analyzer {

// The way into the input tree, for one thread.
class InputTree {
 public:
  InputTree() = default;
  // `pipes` have been read already, and are found by their paths.
  explicit InputTree(std::vector<EntryPtr> pipes) : pipes_(std::move(pipes)) {}

  // Throws if there is no such entry.
  EntryPtr at(const Address& address);
  // An archive as a folder; any other entry as it is.
  EntryPtr unpacked(const EntryPtr& entry);

 private:
  std::vector<EntryPtr> pipes_;
  // The last archive at each depth of nesting, since the next request is mostly for it again.
  std::vector<EntryPtr> recent_archives_;
  std::uint64_t members_listed_ = 0;  // of the current archive, with those of the archives in it
};

}  // namespace analyzer
