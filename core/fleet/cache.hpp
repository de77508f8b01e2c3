#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "base/strings.hpp"
#include "engine/scan_dispatcher.hpp"
#include "fleet/stamps.hpp"
#include "worker/wire.hpp"

namespace analyzer::fleet {

// --cache: the workers' answers, each good for as long as its files stay as they were.
//
// An answer is appended as soon as it has come, with a checksum, so a pass that is killed loses
// only those under way. They are in the form of the workers' messages, which is why the file is
// emptied when the program has changed.
class Cache : public SightCache {
 public:
  // One that holds nothing.
  Cache() = default;
  // `programs` are the files, and `settings` whatever else, that all answers depend on. It throws
  // UsageError if the file is no cache.
  Cache(const std::string& path, const Strings& programs, const Strings& settings,
        unsigned threads);

  // A cache that cannot be opened or written only says so here, and keeps nothing more.
  const Strings& notes() const { return notes_; }

  // `paths` are those that the answer is about. They must be asked for here before they are read.
  template <class Answer>
  std::optional<Answer> find(const std::string& key, const Strings& paths) {
    const std::optional<Blob> bytes = find_bytes(key, paths);
    return bytes ? std::optional(Unpacker(*bytes).next<Answer>()) : std::nullopt;
  }

  // It may name more paths than find() did.
  template <class Answer>
  void keep(const std::string& key, const Strings& paths, const Answer& answer) {
    if (!file_) return;
    Packer packer;
    packer.put(answer);
    keep_bytes(key, paths, Blob(packer.bytes()));
  }

  std::optional<Sight> find_sight(const std::string& key, const Strings& paths) override {
    return find<Sight>(key, paths);
  }
  void keep_sight(const std::string& key, const Strings& paths, const Sight& sight) override {
    keep(key, paths, sight);
  }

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
  std::optional<Blob> find_bytes(const std::string& key, const Strings& paths);
  void keep_bytes(const std::string& key, const Strings& paths, Blob answer);

  std::string path_;
  std::string header_;
  FileDescriptor file_;
  std::optional<Stamps> stamps_;
  Blob old_;                                     // the file as this pass found it
  std::unordered_map<std::string, Kept> items_;  // in that, by key
  Strings notes_;
};

}  // namespace analyzer::fleet
