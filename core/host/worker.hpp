#pragma once

#include <sys/types.h>

#include <memory>
#include <vector>

#include "file_descriptor.hpp"
#include "messages.hpp"

namespace analyzer {

// A child process that answers one request at a time. The parent must have only one thread, since
// the child is forked and never replaced by a new program; that is how it shares `pipes`.
class Worker {
 public:
  explicit Worker(const std::vector<EntryPtr>& pipes);
  Worker(const Worker&) = delete;
  ~Worker();

  void start(const Request& request);
  // Becomes readable when the answer, or the child's end, has come.
  int channel() const { return channel_.number(); }
  // The answer, or none if the child died. Then cause_of_death() says how.
  std::optional<AnyAnswer> finish();
  // Such as "crashed (Segmentation fault)".
  std::string cause_of_death();

  const Activity& activity() const { return *activity_; }

 private:
  std::shared_ptr<Activity> activity_;
  FileDescriptor channel_;
  pid_t child_ = 0;
};

}  // namespace analyzer
