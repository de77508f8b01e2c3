// Notices that files or folders have changed, for `--watch`. It asks stat(), because inotify sees
// nothing of what another machine writes to NFS or Lustre.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/strings.hpp"

namespace analyzer {

class ChangeDetector {
 public:
  // Replaces the watched paths with `paths`, and records the inode, size and modification time of
  // each. A path need not exist.
  void reset(const Strings& paths);
  // Notes the paths that are not known yet, and returns whether there were any.
  bool add(const Strings& paths);
  // Accepts the present state of the paths that pass the test.
  void accept_changes(const std::function<bool(const std::string&)>& passes);

  // Looks at the paths that had changed most recently, and at the next few of the others. So a call
  // is cheap for any number of paths, and a change of an old file may take many calls to be seen.
  bool has_changed();

  // Returns whether the path existed when it was noted, and no longer does.
  bool has_vanished(const std::string& path) const;

  // Returns the latest time of modification that was noted for `path` or anything below it.
  std::optional<std::int64_t> modified_ns(const std::string& path) const;

 private:
  // What stat() says of a path. For a path that does not exist, all three fields are 0.
  struct Stamp {
    std::uint64_t inode = 0;
    std::int64_t bytes = 0, modified_ns = 0;

    bool operator==(const Stamp&) const = default;
  };
  using Stamps = std::map<std::string, Stamp>;

  static Stamp stamp_of(const std::string& path);

  Stamps stamps_;
  std::vector<const Stamps::value_type*> newest_first_;
  std::size_t next_old_ = 0;
};

// Returns the files and folders below `folder`, level by level, up to a limit. It leaves out hidden
// entries, and does not enter a folder that `is_skipped`.
Strings paths_below(const std::string& folder,
                    const std::function<bool(const std::string&)>& is_skipped);

}  // namespace analyzer
