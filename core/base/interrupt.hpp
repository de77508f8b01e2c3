// Ctrl-C, and the other signals that ask the program to end.
#pragma once

#include <csignal>
#include <list>
#include <string>

namespace analyzer {

// From now on such a signal removes the unfinished files, says so, and ends the process. Its
// workers end with it.
void handle_interrupts();

// A file that is being written. It is removed on an interrupt, and when this ends. Make and end one
// only while no other thread runs.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(const std::string& path);
  UnfinishedFile(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

  const std::string& path() const { return *place_; }

 private:
  std::list<std::string>::iterator place_;
};

// While one lives, an interrupt waits.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  sigset_t before_{};
};

}  // namespace analyzer
