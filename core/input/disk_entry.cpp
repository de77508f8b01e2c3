#include "input/disk_entry.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/file_descriptor.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

// Reads only the bytes that the file had when opened, so that a growing file still has an end.
class FileSource : public Source {
 public:
  // O_NONBLOCK keeps open() from hanging if a FIFO has replaced the file.
  explicit FileSource(const std::string& path)
      : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path) {
    struct stat status {};
    if (::fstat(file_.number(), &status) != 0) throw errno_error(path);
    bytes_ = left_ = status.st_size;
  }

  std::size_t read(std::span<char> buffer) override {
    if (ended_) return 0;
    // Ask for one extra byte, so that the same call shows whether the file has grown.
    const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), left_ + 1);
    const std::size_t count = file_.read_some(buffer.first(wanted));
    const std::size_t taken = std::min<std::uint64_t>(count, left_);
    left_ -= taken;
    has_grown_ = count > taken;
    ended_ = count == 0 || (left_ == 0 && wanted > taken);
    return taken;
  }

  std::string damage() const override {
    if (!ended_ || (!has_grown_ && left_ == 0)) return {};
    return fmt::format("the file {} while it was read; its first {} bytes count",
                       has_grown_ ? "grew" : "shrank", bytes_ - left_);
  }
  bool only_lacks_end() const override { return true; }

  std::optional<std::uint64_t> seekable_bytes() const override { return bytes_; }

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    return file_.read_at(offset, buffer);
  }

 private:
  FileDescriptor file_;
  std::uint64_t bytes_ = 0;
  std::uint64_t left_ = 0;
  bool has_grown_ = false;
  bool ended_ = false;
};

fs::path without_last_slash(const fs::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

bool is_dots(const fs::path& name) { return name == "." || name == ".."; }

// Returns the real name even for "." and "logs/7/", since some formats keep an id in that name.
std::string real_name(const fs::path& path) {
  const fs::path name = without_last_slash(path).filename();
  std::error_code ignored;
  return is_dots(name) ? fs::canonical(path, ignored).filename() : name;
}

// The links to folders that one walk has followed. Folders that link to each other can be reached
// by exponentially many paths. So once a walk is behind one link, it enters each further folder
// only through the first link that it finds to it.
class FollowedLinks {
 public:
  bool is_first_link_to_its_target(const std::string& link) {
    std::error_code ignored;
    const std::string folder = fs::canonical(link, ignored);
    const std::lock_guard lock(mutex_);
    return first_links_.try_emplace(folder, link).first->second == link;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> first_links_;
};

// `followed` is null until a walk has followed a link.
EntryPtr entry_if_exists(const std::string& path, std::shared_ptr<FollowedLinks> followed = {});

class DiskEntry : public Entry {
 public:
  DiskEntry(std::string name, std::string path, bool is_folder,
            std::shared_ptr<FollowedLinks> followed)
      : Entry(std::move(name), std::move(path), is_folder), followed_(std::move(followed)) {}

  std::optional<std::int64_t> stored_bytes() const override {
    struct stat status {};
    if (is_folder() || ::stat(path().c_str(), &status) != 0) return std::nullopt;
    return status.st_size;
  }

  std::optional<std::int64_t> modified_ns() const override {
    struct stat status {};
    if (::stat(path().c_str(), &status) != 0) return std::nullopt;
    return nanoseconds_since_1970(status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }

  EntryPtr parent() const override {
    if (name().empty()) return nullptr;
    const fs::path own = without_last_slash(path());
    if (is_dots(own.filename())) return entry_if_exists((own / "..").lexically_normal());
    return entry_if_exists(own.has_parent_path() ? own.parent_path() : ".");
  }

  EntryPtr child(const std::string& name) const override {
    return entry_if_exists(path_below(path(), name));
  }

  std::vector<EntryPtr> children() const override {
    // Uses readdir(), since std::filesystem spends more time on each name than the kernel does.
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path().c_str()), ::closedir);
    if (!folder) throw errno_error(path());
    std::vector<EntryPtr> found;
    std::set<std::string> others;  // sorted, since the first link to a folder wins
    for (errno = 0; const dirent* each = ::readdir(folder.get()); errno = 0) {
      const std::string name = each->d_name;
      if (name == "." || name == "..") continue;
      std::string below = path_below(path(), name);
      if (each->d_type == DT_REG || each->d_type == DT_DIR) {
        found.push_back(
            std::make_shared<DiskEntry>(name, std::move(below), each->d_type == DT_DIR, followed_));
      } else {
        others.insert(std::move(below));
      }
    }
    if (errno != 0) throw errno_error(path());
    for (const std::string& below : others) {
      if (EntryPtr other = other_entry(below)) found.push_back(std::move(other));
    }
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  SourcePtr open() const override { return std::make_unique<FileSource>(path()); }

 private:
  // Handles an entry that readdir() reports as neither file nor folder. That is usually a link, but
  // some file systems report no types at all.
  EntryPtr other_entry(const std::string& below) const {
    std::error_code ignored;
    if (!fs::is_symlink(below, ignored) || !fs::is_directory(below, ignored)) {
      return entry_if_exists(below, followed_);
    }
    if (is_link_cycle(path(), below)) return nullptr;
    if (!followed_) return entry_if_exists(below, std::make_shared<FollowedLinks>());
    return followed_->is_first_link_to_its_target(below) ? entry_if_exists(below, followed_)
                                                         : nullptr;
  }

  std::shared_ptr<FollowedLinks> followed_;
};

// Returns null, with the cause in errno, unless the path is a regular file or a folder.
EntryPtr entry_if_exists(const std::string& path, std::shared_ptr<FollowedLinks> followed) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return nullptr;
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
    errno = ENOTSUP;
    return nullptr;
  }
  return std::make_shared<DiskEntry>(real_name(path), path, S_ISDIR(status.st_mode),
                                     std::move(followed));
}

}  // namespace

bool is_link_cycle(const std::string& folder, const std::string& child) {
  std::error_code ignored;
  if (!fs::is_symlink(child, ignored)) return false;
  for (fs::path above = fs::absolute(folder);; above = above.parent_path()) {
    if (fs::equivalent(above, child, ignored)) return true;
    if (!above.has_relative_path()) return false;
  }
}

EntryPtr disk_entry(const std::string& path) {
  EntryPtr entry = entry_if_exists(path);
  if (!entry && errno == ENOTSUP) {
    throw std::runtime_error(path + ": it is no file, folder or pipe");
  }
  if (!entry) throw errno_error(path);
  return entry;
}

}  // namespace analyzer
