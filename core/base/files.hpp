// Reads and writes whole files. Failures throw std::system_error, which names the file.
#pragma once

#include <fcntl.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace analyzer {

inline std::string read_file(const std::string& path) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  std::string bytes(std::filesystem::file_size(path), 0);
  bytes.resize(file.read_at(0, bytes));
  return bytes;
}

inline void write_file(const std::string& path, std::string_view bytes) {
  FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), path);
  file.write(bytes);
  file.close();
}

}  // namespace analyzer
