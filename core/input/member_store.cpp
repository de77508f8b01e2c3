#include "input/member_store.hpp"

#include <algorithm>
#include <limits>

#include "input/archive_reader.hpp"
#include "input/codecs.hpp"
#include "input/limits.hpp"

namespace analyzer {
namespace {

// How much of a member's start is cached. It is enough for a probe, even of a compressed member.
constexpr std::uint64_t start_bytes = 2 << 20;
// The listing pass stops caching large and small members when its spool reaches these sizes.
constexpr std::uint64_t budget_for_starts = 16 << 20;
constexpr std::int64_t small_member_bytes = 64 << 10;
constexpr std::uint64_t budget_for_small_members = 256 << 20;
constexpr std::size_t passes_before_spooling = 3;
// In a seekable archive a pass costs only the headers that it steps over.
constexpr std::size_t headers_before_spooling = 100'000;
// A member this many times larger than any that a plugin has read is probably the job's data and
// not a log, so only its start is spooled.
constexpr std::uint64_t data_size_ratio = 16;
constexpr std::uint64_t all_bytes = std::numeric_limits<std::uint64_t>::max();

// Returns the deepest folder that holds both paths, with a final slash, or "" for the top.
std::string common_folder(std::string one, const std::string& other) {
  one.erase(std::ranges::mismatch(one, other).in1, one.end());
  return one.substr(0, one.rfind('/') + 1);
}

}  // namespace

// Reads the cached start of a member, and fetches the rest only if the reader gets that far.
class MemberStore::PartlyCachedSource : public Source {
 public:
  PartlyCachedSource(std::shared_ptr<MemberStore> store, std::size_t index, const Cached& cached)
      : store_(std::move(store)),
        index_(index),
        cached_bytes_(cached.size),
        source_(cached.open()) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = source_->read(buffer);
    if (count > 0 || past_start_) return count;
    past_start_ = true;
    source_ = store_->open_whole(index_, cached_bytes_);
    std::vector<char> unwanted(std::min<std::uint64_t>(cached_bytes_, 64 << 10));
    for (std::uint64_t left = cached_bytes_; left > 0;) {
      const std::size_t skipped =
          source_->read({unwanted.data(), std::min<std::uint64_t>(left, unwanted.size())});
      if (skipped == 0) break;
      left -= skipped;
    }
    return source_->read(buffer);
  }

  std::string damage() const override { return source_->damage(); }

 private:
  std::shared_ptr<MemberStore> store_;
  std::size_t index_;
  std::uint64_t cached_bytes_;
  SourcePtr source_;
  bool past_start_ = false;
};

MemberStore::MemberStore(EntryPtr archive, bool is_seekable)
    : archive_(std::move(archive)), is_seekable_(is_seekable) {}

void MemberStore::add(std::string path, std::optional<std::int64_t> bytes, Source& content) {
  const bool is_small = bytes.value_or(0) <= small_member_bytes;
  const bool has_room =
      listing_spool_->size() < (is_small ? budget_for_small_members : budget_for_starts);
  members_.push_back(
      {std::move(path), bytes, cache(content, has_room ? start_bytes : 0, listing_spool_)});
}

SourcePtr MemberStore::open(std::size_t index) {
  const std::lock_guard lock(mutex_);
  const Cached& cached = best_cached(index);
  if (cached.whole) return cached.open();
  return std::make_unique<PartlyCachedSource>(shared_from_this(), index, cached);
}

// A damaged member is never marked as whole, so its reader goes to the archive and sees the damage.
MemberStore::Cached MemberStore::cache(Source& content, std::uint64_t max_bytes,
                                       const std::shared_ptr<Spool>& spool) {
  Cached cached{spool, spool->size()};
  while (cached.size < max_bytes) {
    const std::size_t count = content.read(buffer_);
    if (count == 0) {
      cached.whole = content.damage().empty();
      break;
    }
    check_spooled(archive_->path(), spool->size() + count);
    spool->append({buffer_.data(), count});
    cached.size += count;
  }
  return cached;
}

const MemberStore::Cached& MemberStore::best_cached(std::size_t index) const {
  return index < spooled_.size() && spooled_[index].spool ? spooled_[index]
                                                          : members_.at(index).listed;
}

SourcePtr MemberStore::open_whole(std::size_t index, std::uint64_t bytes_read) {
  {
    const std::lock_guard lock(mutex_);
    if (!best_cached(index).whole) {
      note_miss(members_[index], bytes_read);
      if (is_spooling_due()) spool(plan_spool(index));
    }
    if (best_cached(index).whole) return best_cached(index).open();
  }
  auto reader = std::make_unique<ArchiveReader>(*archive_, decompressed(*archive_));
  for (std::size_t passed = 0; passed <= index && reader->next(); ++passed) continue;
  return reader;
}

void MemberStore::note_miss(const Member& member, std::uint64_t bytes_read) {
  ++misses_;
  missed_folder_ = common_folder(missed_folder_.value_or(member.path), member.path);
  if (bytes_read < start_bytes) return;
  const std::uint64_t bytes = member.bytes ? static_cast<std::uint64_t>(*member.bytes) : all_bytes;
  largest_missed_bytes_ = std::max(largest_missed_bytes_, bytes);
}

bool MemberStore::is_spooling_due() const {
  return misses_ > passes_before_spooling &&
         (!is_seekable_ || misses_ * members_.size() > headers_before_spooling);
}

// Plugins read members in order of name. So if the whole folder exceeds the spool limit, prefer the
// members that follow the missed one.
std::vector<std::uint64_t> MemberStore::plan_spool(std::size_t missed_index) const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const Member& member = members_[index];
    if (!member.listed.whole && member.path.starts_with(*missed_folder_)) indices.push_back(index);
  }
  std::ranges::sort(
      indices, {}, [&](std::size_t index) -> auto& { return members_[index].path; });
  std::rotate(indices.begin(), std::ranges::find(indices, missed_index), indices.end());

  std::vector<std::uint64_t> plan(members_.size());
  std::uint64_t room = input_limits.spool_bytes;
  for (const std::size_t index : indices) {
    const auto bytes = static_cast<std::uint64_t>(members_[index].bytes.value_or(0));
    const bool is_whole = bytes <= start_bytes || bytes / data_size_ratio < largest_missed_bytes_;
    const std::uint64_t needed = is_whole ? bytes : start_bytes;
    if (needed > room && index != missed_index) break;
    room -= std::min(needed, room);
    plan[index] = is_whole ? all_bytes : start_bytes;
  }
  return plan;
}

void MemberStore::spool(const std::vector<std::uint64_t>& plan) {
  // A damaged member misses every time. Do not spool the same members again for it.
  if (plan == spooled_plan_) return;
  spooled_ = {};
  spooled_plan_ = {};
  std::vector<Cached> spooled(plan.size());  // local, since readers must not see a growing spool
  const auto spool = std::make_shared<Spool>();
  ArchiveReader reader(*archive_, decompressed(*archive_));
  auto left = std::ranges::count_if(plan, [](std::uint64_t bytes) { return bytes > 0; });
  for (std::size_t index = 0; left > 0 && reader.next(); ++index) {
    if (plan[index] == 0) continue;
    spooled[index] = cache(reader, plan[index], spool);
    --left;
  }
  spooled_ = std::move(spooled);
  spooled_plan_ = plan;
}

}  // namespace analyzer
