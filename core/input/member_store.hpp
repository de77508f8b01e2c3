// Gives random access to the members of an archive, which can only be read from its start.
//
// The pass that lists the members caches the small ones and the start of the others, within a
// budget. Reading beyond the cache is a miss, and costs another pass. After several misses, the
// folder that holds all the missed members is copied to a spool. That folder only ever widens, so
// there are few passes, and the parts of an archive that no plugin reads take little space.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "input/entry.hpp"

namespace analyzer {

// A member's `index` is its position in the archive.
class MemberStore : public std::enable_shared_from_this<MemberStore> {
 public:
  MemberStore(EntryPtr archive, bool is_seekable);

  std::size_t size() const { return members_.size(); }
  // Must be called for each member in order, during the pass that lists them.
  void add(std::string path, std::optional<std::int64_t> bytes, Source& content);
  SourcePtr open(std::size_t index);

 private:
  class PartlyCachedSource;

  // The cached bytes of one member.
  struct Cached {
    std::shared_ptr<const Spool> spool;
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    bool whole = false;

    SourcePtr open() const { return std::make_unique<SpoolSource>(spool, start, size); }
  };

  struct Member {
    std::string path;
    std::optional<std::int64_t> bytes;
    Cached listed;  // what the listing pass cached
  };

  Cached cache(Source& content, std::uint64_t max_bytes, const std::shared_ptr<Spool>& spool);
  const Cached& best_cached(std::size_t index) const;
  // Opens a member from its start, for a reader that needs more than the `bytes_read` cached bytes.
  SourcePtr open_whole(std::size_t index, std::uint64_t bytes_read);
  void note_miss(const Member& member, std::uint64_t bytes_read);
  bool is_spooling_due() const;
  // Returns how many bytes to spool of each member, by index. 0 leaves the member out.
  std::vector<std::uint64_t> plan_spool(std::size_t missed_index) const;
  void spool(const std::vector<std::uint64_t>& plan);

  EntryPtr archive_;
  bool is_seekable_;
  std::vector<Member> members_;
  std::shared_ptr<Spool> listing_spool_ = std::make_shared<Spool>();

  std::mutex mutex_;  // guards what follows
  std::vector<char> buffer_ = std::vector<char>(64 << 10);
  std::vector<Cached> spooled_;  // what the latest spooling pass cached
  std::vector<std::uint64_t> spooled_plan_;
  std::size_t misses_ = 0;                    // reads that went beyond the cache
  std::optional<std::string> missed_folder_;  // the folder that holds every missed member
  std::uint64_t largest_missed_bytes_ = 0;    // among members that were read past their start
};

}  // namespace analyzer
