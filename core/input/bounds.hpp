// The input_limits, as the input tree keeps them. Each refusal names the file and the flag.
#pragma once

#include "input/entry.hpp"

namespace analyzer {

// Of compression, or of archives, within each other. It stops a file that unpacks to itself.
void check_layers(const Entry& file, std::size_t layers);
// How many folders lie above an entry that a walk is about to enter.
void check_depth(const std::string& path, std::size_t depth);
void check_members(const Entry& archive, std::uint64_t members);
// What a temporary file is about to hold of an input.
void check_spooled(const std::string& path, std::uint64_t bytes);

// Counts the bytes that come out of one file.
class Unpacked {
 public:
  explicit Unpacked(const Entry& file);
  void add(std::uint64_t bytes);

 private:
  std::string path_;
  std::uint64_t room_;
  std::uint64_t bytes_ = 0;
};

// The same stream, counted.
SourcePtr bounded(const Entry& file, SourcePtr unpacked);

}  // namespace analyzer
