#include "output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "errors.hpp"
#include "unicode.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = 64 << 10;

// The file that is being written, for the signal handler.
std::atomic<const char*> unfinished_path = nullptr;

void remove_unfinished_file(int signal) {
  if (const char* path = unfinished_path) ::unlink(path);
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void remove_on_interrupt(const std::string& path) {
  unfinished_path = path.c_str();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up stays ignored.
    if (std::signal(signal, remove_unfinished_file) == SIG_IGN) {
      static_cast<void>(std::signal(signal, SIG_IGN));
    }
  }
}

mode_t mode_of_new_file() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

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
  temporary_path_ = target.parent_path() / ".analyzer-XXXXXX";
  file_ = {::mkstemp(temporary_path_.data()), name};
  remove_on_interrupt(temporary_path_);
  ::fchmod(file_.number(), exists ? existing.st_mode & 0777 : mode_of_new_file());
  final_path_ = target;
}

Output::~Output() {
  if (temporary_path_.empty()) return;
  ::unlink(temporary_path_.c_str());
  unfinished_path = nullptr;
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
  unfinished_path = nullptr;
  temporary_path_.clear();
}

}  // namespace analyzer
