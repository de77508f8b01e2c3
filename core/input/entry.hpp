#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/source.hpp"

namespace analyzer {

// Finds an entry again in another process.
struct Address {
  std::string path;                  // on disk, as typed
  std::vector<std::string> members;  // within each nested archive; "" is an archive's top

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
  // As the user typed it, followed by the way from there.
  const std::string& path() const { return path_; }
  bool is_folder() const { return is_folder_; }

  virtual Address address() const { return {path_, {}}; }
  virtual std::optional<std::int64_t> stored_bytes() const = 0;
  virtual std::optional<std::int64_t> modified_ns() const { return std::nullopt; }

  // These two give null where there is none.
  virtual EntryPtr parent() const { return nullptr; }
  virtual EntryPtr child(const std::string& /*name*/) const { return nullptr; }
  // In byte order of their names.
  virtual std::vector<EntryPtr> children() const { return {}; }

  // A file's bytes as stored.
  virtual SourcePtr open() const = 0;
  // A member is one of so many in the file on disk: 0.25 for one of four.
  virtual double share() const { return 1; }
  // Names the archive around it and its damage, or is empty. Entries may be missing from that one.
  virtual std::string archive_damage() const { return {}; }

 private:
  std::string name_;
  std::string path_;
  bool is_folder_;
};

// Follows a relative path. Null where there is no such entry.
inline EntryPtr find_below(EntryPtr entry, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (entry && part != ".") entry = part == ".." ? entry->parent() : entry->child(part);
  }
  return entry;
}

inline std::string path_below(const std::string& folder, const std::string& name) {
  return folder.ends_with('/') ? folder + name : folder + '/' + name;
}

// Unknown beyond the year 2262.
inline std::optional<std::int64_t> nanoseconds_since_1970(std::int64_t seconds, std::int64_t ns) {
  constexpr std::int64_t most_seconds = 9'200'000'000;
  if (seconds > most_seconds || seconds < -most_seconds) return std::nullopt;
  return seconds * 1'000'000'000 + ns;
}

// How a message names a path.
inline std::string shown_path(const std::string& path) {
  return path == "-" || path.starts_with("-/") ? "<stdin>" + path.substr(1) : path;
}

}  // namespace analyzer
