#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace analyzer::fleet {

// A number for each file or folder that changes whenever anything in it does, without reading any
// file. A path keeps the stamp that it was first given, so one taken before reading stays older
// than what was read.
class Stamps {
 public:
  explicit Stamps(unsigned threads) : threads_(threads) {}

  std::uint64_t of(const std::string& path);

 private:
  // `above` is the open folder in which it has this name.
  std::uint64_t of_folder(int above, const std::string& name, const std::string& path,
                          unsigned threads);

  unsigned threads_;
  std::mutex mutex_;
  // By the hash of the path: each folder, and the files that were asked for.
  std::unordered_map<std::uint64_t, std::uint64_t> known_;
};

}  // namespace analyzer::fleet
