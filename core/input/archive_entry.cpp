#include "input/archive_entry.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/strings.hpp"
#include "input/archive_reader.hpp"
#include "input/codecs.hpp"
#include "input/member_store.hpp"

namespace analyzer {
namespace {

struct Member {
  bool is_folder = true;
  std::size_t index = 0;  // the member's position in the archive
  std::optional<std::int64_t> bytes;
  std::optional<std::int64_t> modified_ns;
  std::set<std::string> children;
};

std::string member_path(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : folder + '/' + name;
}

// Splits a path and drops "." and "..", so that "./a//b" and "/../a/b" both become a, b.
Strings parts_of(const std::string& path) {
  Strings parts = split(path, '/');
  std::erase_if(parts, [](const std::string& part) { return part == "." || part == ".."; });
  return parts;
}

// The tree of an archive's members, built in one pass over the archive.
class Archive {
 public:
  Archive(EntryPtr file, SourcePtr content, std::uint64_t& members_listed)
      : file_(std::move(file)),
        store_(std::make_shared<MemberStore>(file_, content->seekable_bytes().has_value())) {
    members_[""];
    ArchiveReader reader(*file_, std::move(content));
    std::vector<ArchiveReader::Header> part;
    while (auto header = reader.next()) {
      if (!part.empty() && header->part != part.front().part) {
        add_part(std::exchange(part, {}), members_listed);
      }
      count(header->path, members_listed);
      header->path = join(parts_of(header->path), "/");
      store_->add(header->path, header->bytes, reader);
      part.push_back(std::move(*header));
    }
    add_part(std::move(part), members_listed);
    damage_ = reader.first_damage();
  }

  const Entry& file() const { return *file_; }
  const std::string& damage() const { return damage_; }

  double share_per_member() const { return file_->share() / static_cast<double>(store_->size()); }

  const Member* find(const std::string& path) const {
    const auto found = members_.find(path);
    return found == members_.end() ? nullptr : &found->second;
  }

  SourcePtr open(const Member& member) const { return store_->open(member.index); }

 private:
  // Counts a member against the limit. A long name counts as several, since it takes more memory.
  void count(const std::string& path, std::uint64_t& members_listed) const {
    constexpr std::size_t usual_name_bytes = 256;
    members_listed += 1 + path.size() / usual_name_bytes;
    check_members(*file_, members_listed);
  }

  // Adds the members of one part, which is one of several concatenated tar files. If any of its
  // files has the same path as an earlier member, the whole part goes into its own folder, so that
  // neither hides the other.
  void add_part(std::vector<ArchiveReader::Header> headers, std::uint64_t& members_listed) {
    const auto clashes = [&](const ArchiveReader::Header& header) {
      const Member* earlier = find(header.path);
      return earlier && !(earlier->is_folder && header.is_folder);
    };
    const bool is_kept_apart = std::ranges::any_of(headers, clashes);
    std::size_t index = store_->size() - headers.size();
    for (ArchiveReader::Header& header : headers) {
      if (is_kept_apart) {
        const std::string folder = fmt::format("joined-{}/", header.part);
        header.path.insert(0, folder);
        if (!header.hard_link_target.empty()) header.hard_link_target.insert(0, folder);
      }
      add(header, index++, members_listed);
    }
  }

  void add(const ArchiveReader::Header& header, std::size_t index, std::uint64_t& members_listed) {
    const Member* linked = header.hard_link_target.empty()
                               ? nullptr
                               : find(join(parts_of(header.hard_link_target), "/"));
    if (!header.is_file && !header.is_folder && !linked) return;
    const Strings parts = parts_of(header.path);
    check_depth(file_->path(), parts.size());
    std::string path;
    for (const std::string& part : parts) {
      if (!members_.contains(path)) count(path, members_listed);
      members_[path].children.insert(part);
      path = member_path(path, part);
    }
    if (path.empty()) return;
    Member& member = members_[path];
    member.is_folder = header.is_folder;
    member.index = linked ? linked->index : index;
    member.bytes = linked ? linked->bytes : header.bytes;
    member.modified_ns = header.modified_ns;
  }

  EntryPtr file_;
  std::shared_ptr<MemberStore> store_;
  std::map<std::string, Member> members_;
  std::string damage_;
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
    return at(archive_, member_path(inner_, name));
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
    return archive_->open(member_);
  }

  double share() const override { return archive_->share_per_member(); }

  std::string archive_damage() const override {
    if (archive_->damage().empty()) return archive_->file().archive_damage();
    return display_path(archive_->file().path()) + ": " + archive_->damage();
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
