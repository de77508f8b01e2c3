// Members must open in any order, but an archive is read from its start. So the pass that lists
// the members keeps, within a budget, the small ones and the start of others. What was not kept is
// streamed by a further pass. Where many such passes are asked for, the folder that holds their
// members is spooled. That folder only widens, so the passes are few, and the parts of an archive
// that no plugin reads cost little room.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "input/entry.hpp"

namespace analyzer {

// Gives the bytes of an archive's members. A member's `place` is its number in the archive's order.
class MemberStore : public std::enable_shared_from_this<MemberStore> {
 public:
  MemberStore(EntryPtr archive, bool is_seekable);

  std::size_t size() const { return members_.size(); }
  // For each member in turn, during the pass that lists them.
  void add(std::string path, std::optional<std::int64_t> bytes, Source& content);
  SourcePtr open(std::size_t place);

 private:
  class PartlyKeptSource;

  // What a pass kept of one member.
  struct Kept {
    std::shared_ptr<const Spool> spool;
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    bool whole = false;

    SourcePtr open() const { return std::make_unique<SpoolSource>(spool, start, size); }
  };

  struct Member {
    std::string path;
    std::optional<std::int64_t> bytes;
    Kept listed;  // by the pass that listed it
  };

  Kept keep(Source& content, std::uint64_t most_bytes, const std::shared_ptr<Spool>& spool);
  const Kept& best_kept(std::size_t place) const;
  // Opens a member from its start, for a reader that needs more than the `bytes_read` that were
  // kept of it.
  SourcePtr open_whole(std::size_t place, std::uint64_t bytes_read);
  void note_miss(const Member& member, std::uint64_t bytes_read);
  bool is_spooling_due() const;
  // Returns how many bytes to spool of each member, by its place. 0 leaves the member out.
  std::vector<std::uint64_t> plan_spool(std::size_t missed_place) const;
  void spool(const std::vector<std::uint64_t>& plan);

  EntryPtr archive_;
  bool is_seekable_;
  std::vector<Member> members_;
  std::shared_ptr<Spool> listing_spool_ = std::make_shared<Spool>();

  std::mutex mutex_;  // guards what follows
  std::vector<char> buffer_ = std::vector<char>(64 << 10);
  std::vector<Kept> spooled_;  // by the latest pass that spooled
  std::vector<std::uint64_t> spooled_plan_;
  std::size_t misses_ = 0;                    // how often a member was not kept
  std::optional<std::string> missed_folder_;  // which holds every member that took a pass
  std::uint64_t largest_missed_bytes_ = 0;    // among those that were read past their start
};

}  // namespace analyzer
