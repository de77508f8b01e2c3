#include "base/spool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "base/environment.hpp"
#include "base/errors.hpp"

namespace analyzer {

FileDescriptor temporary_file(std::string& path) {
  const std::string chosen = environment("TMPDIR");
  const std::string folder = chosen.empty() ? "/tmp" : chosen;
  path = folder + "/analyzer-XXXXXX";
  std::string name = "a temporary file in " + folder + " (TMPDIR chooses the folder)";
  return {::mkstemp(path.data()), std::move(name)};
}

Blob::Blob(std::string bytes) {
  auto owned = std::make_shared<const std::string>(std::move(bytes));
  bytes_ = *owned;
  owner_ = std::move(owned);
}

Blob::Blob(FileDescriptor file, std::size_t length)
    : file_(std::make_shared<const FileDescriptor>(std::move(file))), is_mapped_(true) {
  void* mapped = ::mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file_->number(), 0);
  if (mapped == MAP_FAILED) throw errno_error("cannot map a temporary file");
  owner_ = std::shared_ptr<void>(mapped, [length](void* start) { ::munmap(start, length); });
  bytes_ = {static_cast<const char*>(mapped), length};
}

void Blob::evict() const {
  if (is_mapped_) ::madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

void Spool::spill(std::string_view bytes) {
  if (!file_) {
    std::string path;
    file_ = temporary_file(path);
    ::unlink(path.c_str());
  }
  file_.write(tail_);
  file_.write(bytes);
  file_bytes_ += tail_.size() + bytes.size();
  tail_.clear();
}

std::size_t Spool::read_at(std::uint64_t offset, std::span<char> buffer) const {
  const std::size_t from_file = offset < file_bytes_ ? file_.read_at(offset, buffer) : 0;
  if (from_file == buffer.size() || offset + from_file >= size()) return from_file;
  return from_file + tail_.copy(buffer.data() + from_file, buffer.size() - from_file,
                                offset + from_file - file_bytes_);
}

Blob Spool::finish() && {
  if (!file_) return Blob(std::move(tail_));
  spill({});
  return {std::move(file_), file_bytes_};
}

}  // namespace analyzer
