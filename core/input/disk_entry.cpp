#include "disk_entry.hpp"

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
    std::vector<EntryPtr> found;
    std::error_code error;
    for (fs::directory_iterator each(path(), error); each != fs::directory_iterator();
         each.increment(error)) {
      std::error_code ignored;  // a broken link is neither file nor folder
      const bool folder = each->is_directory(ignored);
      if (folder ? leads_back(*each) : !each->is_regular_file(ignored)) continue;
      const std::string name = each->path().filename();
      found.push_back(std::make_shared<DiskEntry>(name, path_below(path(), name), folder));
    }
    if (error) throw std::system_error(error, path());
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  SourcePtr open() const override { return std::make_unique<FileSource>(path()); }

 private:
  bool leads_back(const fs::directory_entry& folder) const {
    std::error_code ignored;
    if (!folder.is_symlink(ignored)) return false;
    for (fs::path above = fs::absolute(path());; above = above.parent_path()) {
      if (fs::equivalent(above, folder, ignored)) return true;
      if (!above.has_relative_path()) return false;
    }
  }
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

EntryPtr disk_entry(const std::string& path) {
  EntryPtr entry = entry_if_exists(path);
  if (!entry && errno == ENOTSUP) {
    throw std::runtime_error(path + ": it is no file, folder or pipe");
  }
  if (!entry) throw errno_error(path);
  return entry;
}

}  // namespace analyzer
