#include "render/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/errors.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = 64 << 10;

mode_t mode_of_new_file() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

}  // namespace

Output::Output(const std::optional<std::string>& path) {
  if (path) {
    open(*path);
  } else {
    file_ = {::dup(STDOUT_FILENO), "cannot write to standard output"};
  }
  is_terminal_ = ::isatty(file_.number()) != 0;
}

void Output::open(const std::string& path) {
  const std::string name = "cannot write " + path;
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  // /dev/stdout may lead to a regular file that the shell holds open.
  if (exists && (!S_ISREG(existing.st_mode) || path.starts_with("/dev/fd/") ||
                 path.starts_with("/dev/std"))) {
    file_ = {::open(path.c_str(), O_WRONLY | O_APPEND), name};
    return;
  }
  const fs::path target = exists ? fs::canonical(path) : fs::path(path);
  std::string temporary_path = target.parent_path() / ".analyzer-XXXXXX";
  const InterruptBlocker blocker;
  file_ = {::mkstemp(temporary_path.data()), name};
  unfinished_.emplace(temporary_path);
  final_mode_ = exists ? existing.st_mode & 0777 : mode_of_new_file();
  final_path_ = target;
}

std::optional<std::string> Output::unfinished_path() const {
  if (!unfinished_) return std::nullopt;
  return fs::absolute(unfinished_->path());
}

void Output::write(std::string_view bytes) {
  if (is_terminal_) return write_trusted(printable_lines(bytes));
  write_trusted(bytes);
}

void Output::write_trusted(std::string_view bytes) {
  if (!text_ && buffer_.size() + bytes.size() > buffer_bytes) return flush(bytes);
  (text_ ? *text_ : buffer_) += bytes;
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

void Output::close() {
  if (!file_) return;
  flush();
  if (unfinished_) ::fchmod(file_.number(), final_mode_);
  file_.close();
}

void Output::commit() {
  close();
  if (unfinished_ && std::rename(unfinished_->path().c_str(), final_path_.c_str()) != 0) {
    throw errno_error("cannot write " + final_path_);
  }
  unfinished_.reset();
}

Output& Outputs::next(const std::optional<std::string>& path) {
  if (!all_.empty()) all_.back().close();
  return all_.emplace_back(path);
}

void Outputs::commit() {
  if (!all_.empty()) all_.back().close();
  const InterruptBlocker blocker;
  for (Output& each : all_) each.commit();
}

}  // namespace analyzer
