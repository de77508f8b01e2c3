// One worker process, as the main process sees it. Only WorkerPool uses it.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "worker/job.hpp"

namespace analyzer {

// A child process that runs one job at a time. The child is forked and never calls exec(), so the
// main process must have only one thread when it creates a Worker.
class Worker {
 public:
  explicit Worker(const StateFactory& make_state);
  Worker(const Worker&) = delete;
  ~Worker();

  void start(const Message& job);
  // Returns the socket, which becomes readable when the reply arrives or the child ends.
  int channel() const { return channel_.number(); }
  // Returns the reply, or nullopt if the child died.
  std::optional<Message> finish() const { return receive(channel_); }
  // The socket alone cannot show this, since a process that a plugin forked may keep it open.
  bool has_ended() const;
  // Ends the child if it still runs, and returns how it ended, such as "crashed (Bus error)".
  std::string stop();
  static constexpr std::string_view killed = "was killed, perhaps for lack of memory";

  const Activity& activity() const { return *activity_; }
  // Returns the child's resident memory, without mapped files and inherited memory.
  std::uint64_t memory_bytes() const;

 private:
  std::shared_ptr<Activity> activity_;
  FileDescriptor channel_;
  std::uint64_t inherited_bytes_;
  pid_t child_ = 0;
};

}  // namespace analyzer
