#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "base/strings.hpp"
#include "engine/scan_types.hpp"
#include "fleet/stamps.hpp"
#include "worker/wire.hpp"

namespace analyzer::fleet {

// --cache: the workers' answers, each good for as long as its files stay as they were.
//
// An answer is appended as soon as it has come, with a checksum, so a pass that is killed loses
// only those under way. They are in the form of the workers' messages, which is why the file is
// emptied when the program has changed.
class Cache : public ScanCache {
 public:
  // One that holds nothing.
  Cache() = default;
  // `programs` are the files, and `settings` whatever else, that all answers depend on. It throws
  // UsageError if the file is no cache.
  Cache(const std::string& path, const Strings& programs, const Strings& settings,
        unsigned threads);

  // A cache that cannot be opened or written only says so here, and keeps nothing more.
  const Strings& notes() const { return notes_; }

  // `paths` are those that the answer depends on. Call this before they are read, so that a change
  // during the reading is noticed next time.
  std::optional<Blob> find(const std::string& key, const Strings& paths);
  // `paths` may include more than those that find() got.
  void keep(const std::string& key, const Strings& paths, const Blob& answer);

  std::optional<PathScan> find_scan(const std::string& key, const Strings& paths) override {
    const std::optional<Blob> bytes = find(key, paths);
    return bytes ? std::optional(unpack<PathScan>(*bytes)) : std::nullopt;
  }
  void keep_scan(const std::string& key, const Strings& paths, const PathScan& scan) override {
    if (file_) keep(key, paths, pack(scan).bytes);
  }

  // Whether this path is the cache's own file, which may lie among the logs.
  bool is_at(const std::string& path) const;

  // Ends a pass: drops what is outdated or whose files are gone, if that is much.
  void tidy();

 private:
  struct Item {
    std::string key;
    Strings paths;
    std::uint64_t stamp = 0;
    Blob answer;
  };
  struct Kept {
    std::string_view bytes;  // with the frame
    bool is_used = false;
  };

  void attempt(const std::function<void()>& work);
  void open_alone();
  void rewrite(const std::vector<std::string_view>& alive);
  void load();
  Item item_in(const Kept& kept) const;
  std::uint64_t stamp_of(const Strings& paths);

  std::string path_;
  std::string header_;
  FileDescriptor file_;
  std::optional<Stamps> stamps_;
  Blob old_;                                     // the file as this pass found it
  std::unordered_map<std::string, Kept> items_;  // in that, by key
  Strings notes_;
};

}  // namespace analyzer::fleet
