// Implements --cache, which keeps the workers' answers until their input files change.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "base/strings.hpp"
#include "engine/scan_types.hpp"
#include "worker/wire.hpp"

namespace analyzer::fleet {

// Gives each file or folder a stamp: a number that changes whenever anything in it does. No file is
// read. A path keeps its first stamp, so a stamp taken before reading reveals changes made later.
class Stamps {
 public:
  explicit Stamps(unsigned threads) : threads_(threads) {}

  std::uint64_t of(const std::string& path);

 private:
  // `parent` is the descriptor of the open folder that holds `name`.
  std::uint64_t of_folder(int parent, const std::string& name, const std::string& path,
                          unsigned threads);

  unsigned threads_;
  std::mutex mutex_;
  // The stamps of all folders, and of the files that were asked for, by the hash of the path.
  std::unordered_map<std::uint64_t, std::uint64_t> known_;
};

// Each answer is appended with a checksum as soon as it arrives, so a killed pass loses only the
// work in progress. Answers are stored as worker messages, whose format has no version, so the file
// is emptied when the program changes.
class Cache : public ScanCache {
 public:
  // Makes a disabled cache, which finds and keeps nothing.
  Cache() = default;
  // Every answer depends on the files in `programs` and on `settings`. Throws UsageError if the
  // file exists and is not a cache.
  Cache(const std::string& path, const Strings& programs, const Strings& settings,
        unsigned threads);

  // If the file cannot be opened or written, the cache adds a note here and disables itself.
  const Strings& notes() const { return notes_; }

  // `paths` are the files that the answer depends on. Call this before reading them, so that the
  // next pass notices a change made during the reading.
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

  // Returns whether `path` is the cache's own file, which may lie among the logs.
  bool is_at(const std::string& path) const;

  // Ends a pass. Drops answers that are outdated or whose files are gone, if that saves a quarter.
  void compact();

 private:
  struct Item {
    std::string key;
    Strings paths;
    std::uint64_t stamp = 0;
    Blob answer;
  };
  struct StoredItem {
    std::string_view bytes;  // includes the frame
    bool is_used = false;
  };

  void disable_on_error(const std::function<void()>& work);
  void open_and_lock();
  void rewrite(const std::vector<std::string_view>& alive);
  void load();
  Item item_in(const StoredItem& stored) const;
  std::uint64_t stamp_of(const Strings& paths);

  std::string path_;
  std::string header_;
  FileDescriptor file_;
  std::optional<Stamps> stamps_;
  Blob old_;                                           // the file as this pass found it
  std::unordered_map<std::string, StoredItem> items_;  // the items in old_, by key
  Strings notes_;
};

}  // namespace analyzer::fleet
