// Members must open in any order, but an archive is read from its start. So the pass that lists
// the members keeps, within a budget, the small ones and the start of others. What was not kept is
// streamed by a further pass. Only where many such passes are asked for is a whole folder spooled,
// so the parts of an archive that no plugin reads cost no room.
#include "archive_entry.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>
#include <set>

#include "archive_reader.hpp"
#include "codecs.hpp"
#include "words.hpp"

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

// What a pass kept of one member.
struct Kept {
  std::shared_ptr<const Spool> spool;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  bool whole = false;

  SourcePtr open() const { return std::make_unique<SpoolSource>(spool, start, size); }
};

class Keeper {
 public:
  explicit Keeper(const Entry& archive) : archive_(archive) {}

  std::uint64_t size() const { return spool_->size(); }

  // A damaged member never counts as whole, so whoever reads it meets the damage.
  Kept keep(Source& member, std::uint64_t most_bytes) {
    Kept kept{spool_, size()};

    while (kept.size < most_bytes) {
      const std::size_t count = member.read(buffer_);
      if (count == 0) {
        kept.whole = member.damage().empty();
        break;
      }
      check_spooled(archive_.path(), size() + count);
      spool_->append({buffer_.data(), count});
      kept.size += count;
    }
    return kept;
  }

 private:
  const Entry& archive_;
  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
  std::vector<char> buffer_ = std::vector<char>(64 << 10);
};

struct Member {
  bool is_folder = true;
  std::size_t place = 0;
  std::optional<std::int64_t> bytes;
  std::optional<std::int64_t> modified_ns;
  std::set<std::string> children;
};

std::string joined(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : folder + '/' + name;
}

// "./a//b" and "/../a/b" are both "a/b".
Words parts_of(const std::string& path) {
  Words parts = split(path, '/');
  std::erase_if(parts, [](const std::string& part) { return part == "." || part == ".."; });
  return parts;
}

// With its last slash, or empty for the top.
std::string common_folder(const Words& paths) {
  std::string common = paths.front();
  for (const std::string& path : paths) {
    common.erase(std::ranges::mismatch(common, path).in1, common.end());
  }
  return common.substr(0, common.rfind('/') + 1);
}

class Archive {
 public:
  Archive(EntryPtr file, SourcePtr content, std::uint64_t& members_listed)
      : file_(std::move(file)), seekable_(content->seekable_bytes().has_value()) {
    members_[""];
    ArchiveReader reader(*file_, std::move(content));
    Keeper keeper(*file_);
    while (const auto header = reader.next()) {
      count(header->path, members_listed);
      add(*header, kept_.size(), members_listed);
      paths_.push_back(join(parts_of(header->path), "/"));
      const bool small = header->bytes.value_or(0) <= small_member_bytes;
      const bool room = keeper.size() < (small ? budget_for_small_members : budget_for_starts);
      kept_.push_back(keeper.keep(reader, room ? start_bytes : 0));
    }
    damage_ = reader.first_damage();
  }

  const Entry& file() const { return *file_; }
  const std::string& damage() const { return damage_; }

  double share_of_each() const { return file_->share() / static_cast<double>(paths_.size()); }

  const Member* find(const std::string& path) const {
    const auto found = members_.find(path);
    return found == members_.end() ? nullptr : &found->second;
  }

  Kept kept(std::size_t place) {
    const std::lock_guard lock(mutex_);
    return kept_.at(place);
  }

  SourcePtr open_whole(std::size_t place) {
    if (const Kept spooled = spool_if_due(place); spooled.whole) return spooled.open();
    auto reader = std::make_unique<ArchiveReader>(*file_, decompressed(*file_));
    for (std::size_t passed = 0; passed <= place && reader->next(); ++passed) continue;
    return reader;
  }

 private:
  // A long name takes as much memory as many members do.
  void count(const std::string& path, std::uint64_t& members_listed) const {
    constexpr std::size_t usual_name_bytes = 256;
    members_listed += 1 + path.size() / usual_name_bytes;
    check_members(*file_, members_listed);
  }

  void add(const ArchiveReader::Header& header, std::size_t place, std::uint64_t& members_listed) {
    const Member* linked =
        header.same_as.empty() ? nullptr : find(join(parts_of(header.same_as), "/"));
    if (!header.is_file && !header.is_folder && !linked) return;
    const Words parts = parts_of(header.path);
    check_depth(file_->path(), parts.size());
    std::string path;
    for (const std::string& part : parts) {
      if (!members_.contains(path)) count(path, members_listed);
      members_[path].children.insert(part);
      path = joined(path, part);
    }
    if (path.empty()) return;
    Member& member = members_[path];
    member.is_folder = header.is_folder;
    member.place = linked ? linked->place : place;
    member.bytes = linked ? linked->bytes : header.bytes;
    member.modified_ns = header.modified_ns;
  }

  // Spools the folder in which the latest passes ended, once there have been too many.
  Kept spool_if_due(std::size_t place) {
    const std::lock_guard lock(mutex_);
    if (kept_[place].whole) return kept_[place];
    missed_.push_back(paths_[place]);
    if (missed_.size() <= passes_before_spooling ||
        (seekable_ && missed_.size() * kept_.size() <= headers_before_spooling)) {
      return {};
    }
    const std::string folder =
        common_folder({missed_.end() - passes_before_spooling, missed_.end()});
    missed_.clear();
    std::vector<Kept> kept = kept_;  // no reader may see a spool that still grows
    Keeper keeper(*file_);
    ArchiveReader reader(*file_, decompressed(*file_));
    for (std::size_t at = 0; at < kept.size() && reader.next(); ++at) {
      if (kept[at].whole || !paths_[at].starts_with(folder)) continue;
      kept[at] = keeper.keep(reader, std::numeric_limits<std::uint64_t>::max());
    }
    kept_ = std::move(kept);
    return kept_[place];
  }

  EntryPtr file_;
  bool seekable_;
  std::map<std::string, Member> members_;
  Words paths_;  // by place in the archive
  std::string damage_;

  std::mutex mutex_;        // guards the two below
  std::vector<Kept> kept_;  // by place
  Words missed_;            // the members that took a pass since the last spooling
};

// A member's kept start, and then the rest, if the reader gets that far.
class PartlyKeptSource : public Source {
 public:
  PartlyKeptSource(std::shared_ptr<Archive> archive, std::size_t place, const Kept& kept)
      : archive_(std::move(archive)), place_(place), kept_bytes_(kept.size), source_(kept.open()) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = source_->read(buffer);
    if (count > 0 || past_start_) return count;
    past_start_ = true;
    source_ = archive_->open_whole(place_);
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
  std::shared_ptr<Archive> archive_;
  std::size_t place_;
  std::uint64_t kept_bytes_;
  SourcePtr source_;
  bool past_start_ = false;
};

class MemberEntry : public Entry {
 public:
  MemberEntry(std::shared_ptr<Archive> archive, const std::string& inner, const Member& member)
      : Entry(inner.empty() ? archive->file().name() : inner.substr(inner.rfind('/') + 1),
              inner.empty() ? archive->file().path() : path_below(archive->file().path(), inner),
              member.is_folder),
        archive_(std::move(archive)),
        inner_(inner),
        member_(member) {}

  static EntryPtr at(const std::shared_ptr<Archive>& archive, const std::string& inner) {
    const Member* member = archive->find(inner);
    return member ? std::make_shared<MemberEntry>(archive, inner, *member) : nullptr;
  }

  Address address() const override {
    Address own = archive_->file().address();
    own.members.push_back(inner_);
    return own;
  }

  std::optional<std::int64_t> stored_bytes() const override {
    return is_folder() ? std::nullopt : member_.bytes;
  }
  std::optional<std::int64_t> modified_ns() const override { return member_.modified_ns; }

  EntryPtr parent() const override {
    if (inner_.empty()) return nullptr;
    const std::size_t slash = inner_.rfind('/');
    return at(archive_, inner_.substr(0, slash == std::string::npos ? 0 : slash));
  }

  EntryPtr child(const std::string& name) const override {
    return at(archive_, joined(inner_, name));
  }

  std::vector<EntryPtr> children() const override {
    std::vector<EntryPtr> found;
    for (const std::string& name : member_.children) found.push_back(child(name));
    return found;
  }

  SourcePtr open() const override {
    if (is_folder()) {
      throw std::system_error(std::make_error_code(std::errc::is_a_directory), path());
    }
    const Kept kept = archive_->kept(member_.place);
    if (kept.whole) return kept.open();
    return std::make_unique<PartlyKeptSource>(archive_, member_.place, kept);
  }

  double share() const override { return archive_->share_of_each(); }

  std::string archive_damage() const override {
    if (archive_->damage().empty()) return archive_->file().archive_damage();
    return shown_path(archive_->file().path()) + ": " + archive_->damage();
  }

 private:
  std::shared_ptr<Archive> archive_;
  std::string inner_;
  const Member& member_;
};

}  // namespace

EntryPtr archive_entry(const EntryPtr& file, std::uint64_t& members_listed) {
  auto content = decompressed(*file);
  if (!looks_like_archive(content->head())) return nullptr;
  check_layers(*file, file->address().members.size() + 1);
  return MemberEntry::at(std::make_shared<Archive>(file, std::move(content), members_listed), "");
}

}  // namespace analyzer
