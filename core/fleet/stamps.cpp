#include "stamps.hpp"

#include <sys/stat.h>
#include <xxhash.h>

#include <array>

#include "disk_entry.hpp"
#include "parallel.hpp"
#include "prober.hpp"

namespace analyzer::fleet {
namespace {

std::uint64_t hash_of_text(const std::string& text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

// The change time also tells of a copy that kept the size and the date, and of new permissions.
std::uint64_t own_stamp(const std::string& path, bool* is_folder = nullptr) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return errno;
  if (is_folder) *is_folder = S_ISDIR(status.st_mode);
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
  bool is_folder = false;
  std::uint64_t stamp = own_stamp(path, &is_folder);
  try {
    if (is_folder) stamp = of_entry(*disk_entry(path), threads_);
  } catch (const std::runtime_error&) {
    // It has just vanished, which reading it will tell.
  }
  return known_[key] = stamp;
}

std::uint64_t Stamps::of_entry(const Entry& entry, unsigned threads) {
  std::uint64_t stamp = own_stamp(entry.path());
  if (!entry.is_folder()) return stamp;
  std::vector<EntryPtr> children;
  try {
    children = entry.children();
  } catch (const std::system_error&) {
    // Reading it will tell why.
    ++stamp;
  }
  // A hidden folder may hold a file system's snapshots.
  std::erase_if(children,
                [](const EntryPtr& each) { return each->is_folder() && is_hidden(each->name()); });
  std::vector<std::uint64_t> below(children.size());
  const bool are_many = children.size() >= std::size_t{4} * threads;
  parallel_for(children.size(), are_many ? threads : 1, [&](std::size_t i) {
    below[i] = hash_of_text(children[i]->name(), of_entry(*children[i], are_many ? 1 : threads));
  });
  stamp = XXH3_64bits_withSeed(below.data(), below.size() * sizeof stamp, stamp);
  const std::lock_guard lock(mutex_);
  return known_.try_emplace(hash_of_text(entry.path()), stamp).first->second;
}

}  // namespace analyzer::fleet
