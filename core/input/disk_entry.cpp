#include "disk_entry.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "errors.hpp"
#include "file_descriptor.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

class FileSource : public Source {
 public:
  explicit FileSource(const std::string& path)
      : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path) {}

  std::size_t read(std::span<char> buffer) override { return file_.read_some(buffer); }

  std::optional<std::uint64_t> seekable_bytes() const override {
    struct stat status {};
    if (::fstat(file_.number(), &status) != 0) return std::nullopt;
    return status.st_size;
  }

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    return file_.read_at(offset, buffer);
  }

 private:
  FileDescriptor file_;
};

fs::path without_last_slash(const fs::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

bool is_dots(const fs::path& name) { return name == "." || name == ".."; }

// The real name also of "." and "logs/7/", since some formats keep an id there.
std::string own_name(const fs::path& path) {
  const fs::path name = without_last_slash(path).filename();
  std::error_code ignored;
  return is_dots(name) ? fs::canonical(path, ignored).filename() : name;
}

EntryPtr entry_if_exists(const std::string& path);

class DiskEntry : public Entry {
 public:
  using Entry::Entry;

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
    // std::filesystem takes longer over each name than the kernel does.
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path().c_str()), ::closedir);
    if (!folder) throw errno_error(path());
    std::vector<EntryPtr> found;
    for (errno = 0; const dirent* each = ::readdir(folder.get()); errno = 0) {
      const std::string name = each->d_name;
      if (name == "." || name == "..") continue;
      std::string below = path_below(path(), name);
      if (each->d_type == DT_REG || each->d_type == DT_DIR) {
        found.push_back(
            std::make_shared<DiskEntry>(name, std::move(below), each->d_type == DT_DIR));
      } else if (EntryPtr other = entry_if_exists(below);
                 other && !(other->is_folder() && leads_back(path(), below))) {
        found.push_back(std::move(other));
      }
    }
    if (errno != 0) throw errno_error(path());
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  SourcePtr open() const override { return std::make_unique<FileSource>(path()); }
};

// Leaves the cause in errno.
EntryPtr entry_if_exists(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return nullptr;
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
    errno = ENOTSUP;
    return nullptr;
  }
  return std::make_shared<DiskEntry>(own_name(path), path, S_ISDIR(status.st_mode));
}

}  // namespace

bool leads_back(const std::string& folder, const std::string& child) {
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
