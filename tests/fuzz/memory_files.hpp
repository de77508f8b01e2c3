// An input in memory: one file, or a folder of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/entry.hpp"

namespace fuzz {

// By path. All of them are "in", or lie below it.
using Files = std::map<std::string, std::string>;

// A file, folder or archive on disk, with its compression undone.
Files files_at(const std::string& path);

// A fuzzer knows only bytes, so the files of a folder follow each other, each behind a line
// "==> PATH". Bytes that do not start with such a line are the file "in".
std::string bundled(const Files& files);
Files unbundled(std::string_view bytes);

// Each file and folder, "in" first. With a seed, a read gives a random number of bytes.
std::vector<analyzer::EntryPtr> entries_of(const Files& files, unsigned chunk_seed = 0);

}  // namespace fuzz
