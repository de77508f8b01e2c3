#include "output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include <fmt/format.h>

#include "errors.hpp"
#include "unicode.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = 256 << 10;

}  // namespace

Output::Output()
    : file_(::dup(STDOUT_FILENO), "cannot write to standard output"),
      is_terminal_(::isatty(STDOUT_FILENO) != 0) {}

Output::Output(const std::string& path) {
  const std::string name = "cannot write " + path;
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  // /dev/stdout may lead to a regular file that the shell holds open.
  if (exists && (!S_ISREG(existing.st_mode) || path.starts_with("/dev/fd/") ||
                 path.starts_with("/dev/std"))) {
    file_ = {::open(path.c_str(), O_WRONLY | O_APPEND), name};
    is_terminal_ = ::isatty(file_.number()) != 0;
    return;
  }
  const fs::path target = exists ? fs::canonical(path) : fs::path(path);
  const std::string temporary = target.parent_path() / fmt::format(".analyzer-{}", ::getpid());
  file_ = {::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666), name};
  if (exists) ::fchmod(file_.number(), existing.st_mode & 0777);
  temporary_path_ = temporary;
  final_path_ = target;
}

Output::~Output() {
  if (!temporary_path_.empty()) ::unlink(temporary_path_.c_str());
}

void Output::write(std::string_view bytes) {
  if (is_terminal_) return write_trusted(printable_lines(bytes));
  write_trusted(bytes);
}

void Output::write_trusted(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > buffer_bytes) return flush(bytes);
  buffer_ += bytes;
}

void Output::flush(std::string_view more) {
  try {
    if (!reader_gone_) {
      file_.write(buffer_);
      file_.write(more);
    }
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::broken_pipe) throw;
    reader_gone_ = true;
  }
  buffer_.clear();
}

void Output::commit() {
  flush();
  file_.close();
  if (temporary_path_.empty()) return;
  if (std::rename(temporary_path_.c_str(), final_path_.c_str()) != 0) {
    throw errno_error("cannot write " + final_path_);
  }
  temporary_path_.clear();
}

}  // namespace analyzer
