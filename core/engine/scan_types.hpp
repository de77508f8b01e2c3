// What the scanner learns about files and folders. These types are sent between processes, and are
// stored in a fleet's cache.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "plugin/plugin_info.hpp"
#include "worker/job.hpp"

namespace analyzer {

// A plugin has recognised a file or folder.
struct Claim {
  std::string plugin;  // empty for a saved result
  Address address;
  std::string path;
  std::string input;      // the INPUT under which it was found
  bool forced = false;    // --plugin hands it to a plugin that did not recognise it
  Strings exported_from;  // for a trace that analyzer wrote: the plugins that read its runs

  // Without a plugin's `locate`, each claim is one unit.
  Unit as_unit() const { return {plugin, {address}, path}; }
};

// A file or folder that gives no run.
struct Skipped {
  enum Kind : std::uint8_t {
    stray,              // not a log of any plugin
    counted_elsewhere,  // a link to something that the walk reaches anyway, or another INPUT
    saved_result,
    exported_trace,
    unreadable,  // it may be a run
    damaged_archive,
    error,  // it was named and cannot be read, or it exceeds a limit, or plugins tie on it
    plugin_fault,
  };

  std::string path;
  Kind kind = stray;
  std::string reason;  // may or may not start with the path
  std::string plugin;  // the plugin that is concerned, if any
  Fault fault = Fault::none;
};

// An INPUT that no plugin claims as a whole.
struct UnclaimedInput {
  Address address;
  std::string path;
  std::string content;    // what it looks like, for a message
  bool is_table = false;  // a mapping could be drafted from it
};

// What a worker found at one path. For an archive, this covers all its members.
struct PathScan {
  std::string resolved_path;  // set if the path was a plugin's locator, such as file:jobstore
  Strings children;           // the names to scan next
  Strings links;              // the children that are symbolic links
  std::vector<Claim> claims;
  std::vector<Unit> units;  // in a fleet, the units of an archive
  std::vector<Skipped> skipped;
  std::optional<UnclaimedInput> unclaimed;
  bool depends_on_folder = false;  // a plugin looked at the files beside this one
};

// Remembers each PathScan for as long as the given paths do not change.
class ScanCache {
 public:
  virtual ~ScanCache() = default;
  virtual std::optional<PathScan> find_scan(const std::string& key, const Strings& paths) = 0;
  virtual void keep_scan(const std::string& key, const Strings& paths, const PathScan& scan) = 0;
};

// A plugin that crashed, hung or misbehaved while it probed some path.
struct FaultyPlugin {
  std::string name;
  std::string first_fault;           // continues the phrase "the plugin NAME"
  std::string first_harmless_fault;  // the first fault that lost no file, if any
  bool has_claimed = false;
  std::int64_t faults = 0;
  std::int64_t timeouts = 0;
};

}  // namespace analyzer
