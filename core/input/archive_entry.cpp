// Members must open in any order, but a compressed archive can only be read from its start. So the
// pass that lists the members also keeps the start of each in a spool. That serves small files and
// detection. The rest of a large member is streamed by a further pass, and only an archive that is
// asked for many of those is spooled whole.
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

constexpr std::uint64_t kept_bytes_per_member = 2 << 20;
constexpr int most_streaming_passes = 3;
constexpr std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();

// What one pass kept of the members, by their place in the archive.
struct Kept {
  struct Part {
    std::uint64_t start;
    std::uint64_t size;
    bool whole;
  };
  std::shared_ptr<Spool> spool = std::make_shared<Spool>();
  std::vector<Part> parts;
  std::vector<char> buffer = std::vector<char>(64 << 10);

  void keep_next(Source& member, std::uint64_t most_bytes) {
    Part part{spool->size(), 0, false};
    while (!part.whole && part.size < most_bytes) {
      const std::size_t count = member.read(buffer);
      spool->append({buffer.data(), count});
      part.size += count;
      part.whole = count == 0;
    }
    parts.push_back(part);
  }

  SourcePtr open(std::size_t place) const {
    return std::make_unique<SpoolSource>(spool, parts.at(place).start, parts.at(place).size);
  }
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

class Archive {
 public:
  Archive(EntryPtr file, SourcePtr content)
      : file_(std::move(file)), seekable_(content->seekable_bytes().has_value()) {
    members_[""];
    ArchiveReader reader(std::move(content));
    while (const auto header = reader.next()) {
      add(*header, starts_.parts.size());
      starts_.keep_next(reader, kept_bytes_per_member);
    }
    damage_ = reader.damage();
  }

  const Entry& file() const { return *file_; }
  const std::string& damage() const { return damage_; }
  const Kept& starts() const { return starts_; }

  const Member* find(const std::string& path) const {
    const auto found = members_.find(path);
    return found == members_.end() ? nullptr : &found->second;
  }

  SourcePtr open_whole(std::size_t place) {
    if (!seekable_) {
      const std::lock_guard lock(mutex_);
      if (++passes_ > most_streaming_passes) return spooled().open(place);
    }
    auto reader = std::make_unique<ArchiveReader>(decompressed(file_->open()));
    for (std::size_t passed = 0; passed <= place && reader->next(); ++passed) continue;
    return reader;
  }

 private:
  void add(const ArchiveReader::Header& header, std::size_t place) {
    const Member* linked =
        header.same_as.empty() ? nullptr : find(join(parts_of(header.same_as), "/"));
    if (!header.is_file && !header.is_folder && !linked) return;
    std::string path;
    for (const std::string& part : parts_of(header.path)) {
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

  const Kept& spooled() {
    if (!all_) {
      Kept all;
      ArchiveReader reader(decompressed(file_->open()));
      while (reader.next()) all.keep_next(reader, everything);
      all_ = std::move(all);
    }
    return *all_;
  }

  EntryPtr file_;
  bool seekable_;  // then a further pass is cheap
  std::map<std::string, Member> members_;
  Kept starts_;
  std::string damage_;

  std::mutex mutex_;  // guards the two below
  int passes_ = 0;
  std::optional<Kept> all_;
};

// A large member: its kept start, and then the rest, if the reader gets that far.
class LargeMemberSource : public Source {
 public:
  LargeMemberSource(std::shared_ptr<Archive> archive, std::size_t place)
      : archive_(std::move(archive)), place_(place), source_(archive_->starts().open(place)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = source_->read(buffer);
    if (count > 0 || past_start_) return count;
    past_start_ = true;
    source_ = archive_->open_whole(place_);
    std::vector<char> unwanted(64 << 10);
    for (std::uint64_t left = archive_->starts().parts[place_].size; left > 0;) {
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
    if (is_folder())
      throw std::system_error(std::make_error_code(std::errc::is_a_directory), path());
    const Kept& starts = archive_->starts();
    if (starts.parts.at(member_.place).whole) return starts.open(member_.place);
    return std::make_unique<LargeMemberSource>(archive_, member_.place);
  }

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

EntryPtr archive_entry(const EntryPtr& file) {
  auto content = decompressed(file->open());
  if (!looks_like_archive(content->head())) return nullptr;
  return MemberEntry::at(std::make_shared<Archive>(file, std::move(content)), "");
}

}  // namespace analyzer
