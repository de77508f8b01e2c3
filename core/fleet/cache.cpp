#include "fleet/cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <atomic>
#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "engine/prober.hpp"
#include "fleet/summary.hpp"
#include "input/disk_entry.hpp"

namespace analyzer::fleet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_magic = "analyzer fleet cache\n";

struct Frame {
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

std::uint64_t hash_of_text(std::string_view text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::string read_range(const FileDescriptor& file, std::uint64_t offset, std::size_t count) {
  std::string bytes(count, 0);
  bytes.resize(file.read_at(offset, bytes));
  return bytes;
}

// Returns the first item with its frame, or an empty view if the item is cut off or damaged.
std::string_view framed_item(std::string_view rest) {
  Frame frame;
  if (rest.size() < sizeof frame) return {};
  std::memcpy(&frame, rest.data(), sizeof frame);
  const std::string_view body = rest.substr(sizeof frame, frame.bytes);
  const bool is_whole = body.size() == frame.bytes && hash_of_text(body) == frame.checksum;
  return is_whole ? rest.substr(0, sizeof frame + body.size()) : std::string_view();
}

// The change time also reveals new permissions, and a copy that kept the size and the date.
std::uint64_t stamp_of_file(const struct stat& status) {
  const std::array<std::int64_t, 6> facts{static_cast<std::int64_t>(status.st_ino),
                                          status.st_size,
                                          status.st_mtim.tv_sec,
                                          status.st_mtim.tv_nsec,
                                          status.st_ctim.tv_sec,
                                          status.st_ctim.tv_nsec};
  return XXH3_64bits(facts.data(), sizeof facts);
}

}  // namespace

std::uint64_t Stamps::of(const std::string& path) {
  const std::uint64_t key = hash_of_text(path);
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode)) {
    return of_folder(AT_FDCWD, path, path, threads_);
  }
  return known_[key] = stamp_of_file(status);
}

// This makes system calls directly, since the input tree would resolve each path from its start,
// and a pass that finds nothing new does little else.
std::uint64_t Stamps::of_folder(int parent, const std::string& name, const std::string& path,
                                unsigned threads) {
  const int number = ::openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::fdopendir(number), ::closedir);
  // The error is reported later, when the folder is read.
  if (!folder) return 0;
  std::vector<std::pair<std::string, unsigned char>> children;
  while (const dirent* each = ::readdir(folder.get())) {
    // A hidden folder may hold a file system's snapshots.
    if (each->d_type == DT_REG || !is_hidden(each->d_name))
      children.emplace_back(each->d_name, each->d_type);
  }
  // A sum does not depend on the order of the listing, which may change.
  std::atomic<std::uint64_t> sum = 1;
  const bool are_many = children.size() >= std::size_t{4} * threads;
  parallel_for(children.size(), are_many ? threads : 1, [&](std::size_t i) {
    const auto& [child, type] = children[i];
    struct stat status {};
    if (type != DT_DIR) ::fstatat(number, child.c_str(), &status, 0);
    const bool is_entered = type == DT_DIR || (S_ISDIR(status.st_mode) &&
                                               !is_link_cycle(path, path_below(path, child)));
    const std::uint64_t stamp =
        is_entered ? of_folder(number, child, path_below(path, child), are_many ? 1 : threads)
                   : stamp_of_file(status);
    sum += hash_of_text(child, stamp + type);
  });
  const std::lock_guard lock(mutex_);
  return known_.try_emplace(hash_of_text(path), sum).first->second;
}

Cache::Cache(const std::string& path, const Strings& programs, const Strings& settings,
             unsigned threads)
    : path_(path) {
  stamps_.emplace(threads);
  Strings all = settings;
  for (const std::string& each : programs) {
    all.push_back(fmt::format("{} {}", each, stamps_->of(each)));
  }
  header_ = fmt::format("{}{}\n", cache_magic, id_of(all));
  disable_on_error([&] {
    open_and_lock();
    load();
  });
}

void Cache::disable_on_error(const std::function<void()>& work) {
  try {
    work();
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    notes_.push_back(fmt::format("{}; the pass goes on without the cache", error.what()));
    file_ = {};
  }
}

void Cache::open_and_lock() {
  std::error_code ignored;
  if (fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored)) {
    throw UsageError("--cache: " + path_ + " is no file");
  }
  file_ = {::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
           "the cache " + path_};
  if (!cache_magic.starts_with(read_range(file_, 0, cache_magic.size()))) {
    throw UsageError("--cache: " + path_ + " is no cache of a fleet, and will not be replaced");
  }
  // Unlike flock(), lockf() does not pass the lock on to workers, which may outlive a killed pass.
  if (::lockf(file_.number(), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw std::runtime_error("the cache " + path_ + " is in use by another pass");
  }
}

void Cache::load() {
  const std::size_t size = fs::file_size(path_);
  std::size_t valid_bytes = 0;
  if (read_range(file_, 0, header_.size()) == header_) {
    old_ = Blob(read_range(file_, 0, size));
    std::string_view rest = old_.bytes().substr(header_.size());
    for (StoredItem stored; !(stored.bytes = framed_item(rest)).empty();
         rest.remove_prefix(stored.bytes.size())) {
      items_[unpack<std::string>(old_.slice(stored.bytes.substr(sizeof(Frame))))] = stored;
    }
    valid_bytes = old_.bytes().size() - rest.size();
    old_ = old_.slice(old_.bytes().substr(0, valid_bytes));
    if (valid_bytes < size) {
      notes_.push_back(fmt::format(
          "{}: byte {}: the cache is cut off or damaged here; what followed is read again", path_,
          valid_bytes));
    }
  } else if (size > header_.size()) {
    notes_.push_back(
        path_ + ": the program, its plugins or their options have changed, so all is read again");
  }
  if (valid_bytes < size && ::ftruncate(file_.number(), static_cast<off_t>(valid_bytes)) != 0)
    throw errno_error("the cache " + path_);
  if (valid_bytes == 0) file_.write(header_);
}

Cache::Item Cache::item_in(const StoredItem& stored) const {
  return unpack<Item>(old_.slice(stored.bytes.substr(sizeof(Frame))));
}

std::uint64_t Cache::stamp_of(const Strings& paths) {
  std::uint64_t stamp = 0;
  for (const std::string& path : paths) {
    const std::uint64_t more = stamps_->of(path);
    stamp = XXH3_64bits_withSeed(&more, sizeof more, stamp);
  }
  return stamp;
}

std::optional<Blob> Cache::find(const std::string& key, const Strings& paths) {
  if (!file_) return std::nullopt;
  if (const auto stored = items_.find(key); stored != items_.end()) {
    const Item item = item_in(stored->second);
    stored->second.is_used = item.stamp == stamp_of(item.paths);
    if (stored->second.is_used) return item.answer;
    items_.erase(stored);
  }
  stamp_of(paths);
  return std::nullopt;
}

bool Cache::is_at(const std::string& path) const {
  std::error_code ignored;
  return !path_.empty() && path.ends_with(fs::path(path_).filename().string()) &&
         fs::equivalent(path, path_, ignored);
}

void Cache::keep(const std::string& key, const Strings& paths, const Blob& answer) {
  if (!file_) return;
  const std::string body(
      pack(Item{key, paths, stamp_of(paths), answer.without_file()}).bytes.bytes());
  const Frame frame{body.size(), hash_of_text(body)};
  disable_on_error([&] {
    file_.write(std::string(reinterpret_cast<const char*>(&frame), sizeof frame) + body);
  });
}

void Cache::compact() {
  if (!file_ || old_.bytes().empty()) return;
  std::vector<std::string_view> alive{header_};
  std::size_t alive_bytes = header_.size();
  for (const auto& [key, stored] : items_) {
    // An unused item may belong to a folder that another pass reads, so keep it while that exists.
    std::error_code ignored;
    if (!stored.is_used && !fs::exists(item_in(stored).paths.front(), ignored)) continue;
    alive.push_back(stored.bytes);
    alive_bytes += stored.bytes.size();
  }
  if (alive_bytes <= old_.bytes().size() / 4 * 3) disable_on_error([&] { rewrite(alive); });
}

void Cache::rewrite(const std::vector<std::string_view>& alive) {
  const fs::path target = fs::canonical(path_);
  const std::string fresh = target.parent_path() / ("." + target.filename().string() + ".new");
  const UnfinishedFile unless_renamed(fresh);
  FileDescriptor out(
      ::open(fresh.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600), fresh);
  fs::permissions(fresh, fs::status(target).permissions());
  for (const std::string_view bytes : alive) out.write(bytes);
  out.write(read_range(file_, old_.bytes().size(), fs::file_size(target) - old_.bytes().size()));
  out.close();
  fs::rename(fresh, target);
}

}  // namespace analyzer::fleet
