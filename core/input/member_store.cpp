#include "input/member_store.hpp"

#include <algorithm>
#include <limits>

#include "input/archive_reader.hpp"
#include "input/codecs.hpp"
#include "input/limits.hpp"

namespace analyzer {
namespace {

// Enough for a probe, even of a compressed member.
constexpr std::uint64_t start_bytes = 2 << 20;
constexpr std::uint64_t budget_for_starts = 16 << 20;
constexpr std::int64_t small_member_bytes = 64 << 10;
constexpr std::uint64_t budget_for_small_members = 256 << 20;
constexpr std::size_t passes_before_spooling = 3;
// In a seekable archive a pass costs only the headers that it steps over.
constexpr std::size_t headers_before_spooling = 100'000;
// A member this many times as large as any that a plugin has read is most likely a job's data.
constexpr std::uint64_t size_ratio_of_data = 16;
constexpr std::uint64_t all_bytes = std::numeric_limits<std::uint64_t>::max();

// With its last slash, or empty for the top.
std::string common_folder(std::string one, const std::string& other) {
  one.erase(std::ranges::mismatch(one, other).in1, one.end());
  return one.substr(0, one.rfind('/') + 1);
}

}  // namespace

// A member's kept start, and then the rest, if the reader gets that far.
class MemberStore::PartlyKeptSource : public Source {
 public:
  PartlyKeptSource(std::shared_ptr<MemberStore> store, std::size_t place, const Kept& kept)
      : store_(std::move(store)), place_(place), kept_bytes_(kept.size), source_(kept.open()) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = source_->read(buffer);
    if (count > 0 || past_start_) return count;
    past_start_ = true;
    source_ = store_->open_whole(place_, kept_bytes_);
    std::vector<char> unwanted(std::min<std::uint64_t>(kept_bytes_, 64 << 10));
    for (std::uint64_t left = kept_bytes_; left > 0;) {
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
  std::size_t place_;
  std::uint64_t kept_bytes_;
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
      {std::move(path), bytes, keep(content, has_room ? start_bytes : 0, listing_spool_)});
}

SourcePtr MemberStore::open(std::size_t place) {
  const std::lock_guard lock(mutex_);
  const Kept& kept = best_kept(place);
  if (kept.whole) return kept.open();
  return std::make_unique<PartlyKeptSource>(shared_from_this(), place, kept);
}

// A damaged member never counts as whole, so whoever reads it meets the damage.
MemberStore::Kept MemberStore::keep(Source& content, std::uint64_t most_bytes,
                                    const std::shared_ptr<Spool>& spool) {
  Kept kept{spool, spool->size()};
  while (kept.size < most_bytes) {
    const std::size_t count = content.read(buffer_);
    if (count == 0) {
      kept.whole = content.damage().empty();
      break;
    }
    check_spooled(archive_->path(), spool->size() + count);
    spool->append({buffer_.data(), count});
    kept.size += count;
  }
  return kept;
}

const MemberStore::Kept& MemberStore::best_kept(std::size_t place) const {
  return place < spooled_.size() && spooled_[place].spool ? spooled_[place]
                                                          : members_.at(place).listed;
}

SourcePtr MemberStore::open_whole(std::size_t place, std::uint64_t bytes_read) {
  {
    const std::lock_guard lock(mutex_);
    if (!best_kept(place).whole) {
      note_miss(members_[place], bytes_read);
      if (is_spooling_due()) spool(plan_spool(place));
    }
    if (best_kept(place).whole) return best_kept(place).open();
  }
  auto reader = std::make_unique<ArchiveReader>(*archive_, decompressed(*archive_));
  for (std::size_t passed = 0; passed <= place && reader->next(); ++passed) continue;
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

// Plugins go through the members by name. So where the limit has no room for the whole folder, it
// goes to the members that follow the missed one.
std::vector<std::uint64_t> MemberStore::plan_spool(std::size_t missed_place) const {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < members_.size(); ++place) {
    const Member& member = members_[place];
    if (!member.listed.whole && member.path.starts_with(*missed_folder_)) places.push_back(place);
  }
  std::ranges::sort(
      places, {}, [&](std::size_t place) -> auto& { return members_[place].path; });
  std::rotate(places.begin(), std::ranges::find(places, missed_place), places.end());

  std::vector<std::uint64_t> plan(members_.size());
  std::uint64_t room = input_limits.spool_bytes;
  for (const std::size_t place : places) {
    const auto bytes = static_cast<std::uint64_t>(members_[place].bytes.value_or(0));
    const bool is_whole =
        bytes <= start_bytes || bytes / size_ratio_of_data < largest_missed_bytes_;
    const std::uint64_t needed = is_whole ? bytes : start_bytes;
    if (needed > room && place != missed_place) break;
    room -= std::min(needed, room);
    plan[place] = is_whole ? all_bytes : start_bytes;
  }
  return plan;
}

void MemberStore::spool(const std::vector<std::uint64_t>& plan) {
  // A member that is damaged misses again and again.
  if (plan == spooled_plan_) return;
  spooled_ = {};
  spooled_plan_ = {};
  std::vector<Kept> spooled(plan.size());  // no reader may see a spool that still grows
  const auto spool = std::make_shared<Spool>();
  ArchiveReader reader(*archive_, decompressed(*archive_));
  auto left = std::ranges::count_if(plan, [](std::uint64_t bytes) { return bytes > 0; });
  for (std::size_t place = 0; left > 0 && reader.next(); ++place) {
    if (plan[place] == 0) continue;
    spooled[place] = keep(reader, plan[place], spool);
    --left;
  }
  spooled_ = std::move(spooled);
  spooled_plan_ = plan;
}

}  // namespace analyzer
