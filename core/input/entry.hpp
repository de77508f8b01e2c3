// The interface of a file or folder in the input tree. It hides whether the entry is on disk, in an
// archive, from a pipe or on a file server.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/paths.hpp"
#include "input/source.hpp"

namespace analyzer {

// The location of an entry, with which another process can open the same entry.
struct Address {
  std::string path;                  // on disk, as typed
  std::vector<std::string> members;  // a path in each nested archive; "" is its top

  bool operator==(const Address&) const = default;
};

class Entry;
using EntryPtr = std::shared_ptr<const Entry>;

// A file or folder of the input tree. Threads may share one.
class Entry {
 public:
  Entry(std::string name, std::string path, bool is_folder)
      : name_(std::move(name)), path_(std::move(path)), is_folder_(is_folder) {}
  virtual ~Entry() = default;

  const std::string& name() const { return name_; }
  // The path that the user typed, followed by the path from there to this entry.
  const std::string& path() const { return path_; }
  bool is_folder() const { return is_folder_; }

  virtual Address address() const { return {path_, {}}; }
  virtual std::optional<std::int64_t> stored_bytes() const = 0;
  virtual std::optional<std::int64_t> modified_ns() const { return std::nullopt; }

  // parent() and child() return null if there is no such entry.
  virtual EntryPtr parent() const { return nullptr; }
  virtual EntryPtr child(const std::string& /*name*/) const { return nullptr; }
  // Returns the children sorted by name, in byte order.
  virtual std::vector<EntryPtr> children() const { return {}; }

  // Opens a file's bytes as they are stored, without decompressing them.
  virtual SourcePtr open() const = 0;
  // The entry's share of the file on disk, by count: 0.25 in an archive of four members.
  virtual double share() const { return 1; }
  // If an enclosing archive is damaged, and so may lack entries, returns its path and the damage.
  // Otherwise returns an empty string.
  virtual std::string archive_damage() const { return {}; }

 private:
  std::string name_;
  std::string path_;
  bool is_folder_;
};

// Follows a relative path from `entry`. Returns null if there is no such entry.
inline EntryPtr find_below(EntryPtr entry, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (entry && part != ".") entry = part == ".." ? entry->parent() : entry->child(part);
  }
  return entry;
}

inline std::string path_below(const std::string& folder, const std::string& name) {
  return folder.ends_with('/') ? folder + name : folder + '/' + name;
}

// Returns nullopt if the time does not fit in 64 bits, as after the year 2261.
inline std::optional<std::int64_t> nanoseconds_since_1970(std::int64_t seconds, std::int64_t ns) {
  constexpr std::int64_t max_seconds = 9'200'000'000;
  if (seconds > max_seconds || seconds < -max_seconds) return std::nullopt;
  return seconds * 1'000'000'000 + ns;
}

}  // namespace analyzer
