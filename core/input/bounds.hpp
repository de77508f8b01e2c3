// Enforces `input_limits` on files, folders and archives. Everything here throws when a limit is
// exceeded, with a message that names the file and the flag that raises the limit.
#pragma once

#include "input/entry.hpp"

namespace analyzer {

// `layers` counts nested compression or nested archives. This stops a file that unpacks to itself.
void check_layers(const Entry& file, std::size_t layers);
// `depth` is the number of folders above the entry that is about to be entered.
void check_depth(const std::string& path, std::size_t depth);
void check_members(const Entry& archive, std::uint64_t members);
// `bytes` is the size that the temporary copy of an input is about to reach.
void check_spooled(const std::string& path, std::uint64_t bytes);

// Counts the bytes that are unpacked from one file, and throws when there are too many.
class UnpackedCounter {
 public:
  explicit UnpackedCounter(const Entry& file);
  void add(std::uint64_t bytes);

 private:
  std::string path_;
  std::uint64_t limit_;
  std::uint64_t bytes_ = 0;
};

}  // namespace analyzer
