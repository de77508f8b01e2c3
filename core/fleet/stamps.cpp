// It asks the system itself: a pass that finds nothing new does little else, and the input tree
// would have each path resolved from its start.
#include "fleet/stamps.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <array>
#include <atomic>

#include "base/parallel.hpp"
#include "engine/prober.hpp"
#include "input/disk_entry.hpp"

namespace analyzer::fleet {
namespace {

std::uint64_t hash_of_text(std::string_view text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

// The change time also tells of a copy that kept the size and the date, and of new permissions.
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

std::uint64_t Stamps::of_folder(int above, const std::string& name, const std::string& path,
                                unsigned threads) {
  const int number = ::openat(above, name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::fdopendir(number), ::closedir);
  // Reading it will tell why.
  if (!folder) return 0;
  std::vector<std::pair<std::string, unsigned char>> children;
  while (const dirent* each = ::readdir(folder.get())) {
    // A hidden folder may hold a file system's snapshots.
    if (each->d_type == DT_REG || !is_hidden(each->d_name))
      children.emplace_back(each->d_name, each->d_type);
  }
  // A sum, as the order of a listing may change.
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

}  // namespace analyzer::fleet
