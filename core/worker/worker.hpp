#pragma once

#include <sys/types.h>

#include <memory>
#include <vector>

#include "base/activity.hpp"
#include "base/file_descriptor.hpp"
#include "engine/messages.hpp"

namespace analyzer {

// A child process that answers one request at a time. The parent must have only one thread, since
// the child is forked and never replaced by a new program; that is how it shares `pipes`.
class Worker {
 public:
  explicit Worker(const std::vector<EntryPtr>& pipes);
  Worker(const Worker&) = delete;
  ~Worker();

  void start(const Request& request);
  void stop();
  // Becomes readable when the answer, or the child's end, has come.
  int channel() const { return channel_.number(); }
  // The answer, or none if the child died. Then cause_of_death() says how.
  std::optional<AnyAnswer> finish();
  // The channel does not show it while a process that a plugin forked holds that open.
  bool has_ended() const;
  // Such as "crashed (Segmentation fault)". It ends the child, if that still runs.
  std::string cause_of_death();
  static constexpr std::string_view killed = "was killed, perhaps for lack of memory";

  const Activity& activity() const { return *activity_; }
  // What it holds in RAM, without files and without what it inherited.
  std::uint64_t memory_bytes() const;

 private:
  std::shared_ptr<Activity> activity_;
  FileDescriptor channel_;
  std::uint64_t inherited_bytes_;
  pid_t child_ = 0;
};

}  // namespace analyzer
