#include "input/pipe_entry.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vector>

#include "input/bounds.hpp"

namespace analyzer {
namespace {

class PipeEntry : public Entry {
 public:
  PipeEntry(const std::string& path, std::shared_ptr<const Spool> spool)
      : Entry(path == "-" ? "stdin" : path, path, false), spool_(std::move(spool)) {}

  std::optional<std::int64_t> stored_bytes() const override { return spool_->size(); }

  SourcePtr open() const override {
    return std::make_unique<SpoolSource>(spool_, 0, spool_->size());
  }

 private:
  std::shared_ptr<const Spool> spool_;
};

bool is_standard_input(const std::string& path) {
  return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0";
}

}  // namespace

bool is_pipe(const std::string& path) {
  struct stat status {};
  return is_standard_input(path) ||
         (::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode));
}

EntryPtr pipe_entry(const std::string& path,
                    const std::function<void(std::uint64_t)>& on_progress) {
  constexpr int tick_ms = 100;
  const FileDescriptor pipe(
      is_standard_input(path) ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY),
      display_path(path));
  auto spool = std::make_shared<Spool>();
  std::vector<char> buffer(1 << 20);
  for (pollfd waiting{pipe.number(), POLLIN, 0};; on_progress(spool->size())) {
    if (::poll(&waiting, 1, tick_ms) == 0) continue;
    const std::size_t count = pipe.read_some(buffer);
    if (count == 0) break;
    check_spooled(path, spool->size() + count);
    spool->append({buffer.data(), count});
  }
  return std::make_shared<PipeEntry>(path, std::move(spool));
}

}  // namespace analyzer
