// Handles Ctrl-C and the other signals that ask the program to stop.
#pragma once

#include <csignal>
#include <list>
#include <optional>
#include <string>

namespace analyzer {

// Installs a handler that removes every UnfinishedFile, prints a message and ends the process. The
// worker processes end with it.
void handle_interrupts();

// From now on, an interrupt writes this text to standard output in place of its message. Nullopt
// brings the message back. Call it only while no other thread is running.
void print_on_interrupt(std::optional<std::string> text);

// A file that is being written. It is removed on an interrupt, and by the destructor. Create and
// destroy these objects only while no other thread is running.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(const std::string& path);
  UnfinishedFile(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

  const std::string& path() const { return *entry_; }

 private:
  std::list<std::string>::iterator entry_;
};

// Blocks the interrupt signals in this thread for as long as the object exists.
class InterruptBlocker {
 public:
  InterruptBlocker();
  InterruptBlocker(const InterruptBlocker&) = delete;
  ~InterruptBlocker();

 private:
  sigset_t previous_mask_{};
};

}  // namespace analyzer
