#include "base/interrupt.hpp"

#include <unistd.h>

#include <array>
#include <string_view>

namespace analyzer {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};

std::list<std::string> unfinished_paths;
pid_t main_process = 0;
std::string_view last_words;

void end_on(int signal) {
  // Workers inherit this handler.
  if (::getpid() == main_process) {
    for (const std::string& path : unfinished_paths) ::unlink(path.c_str());
    static_cast<void>(!::write(STDERR_FILENO, last_words.data(), last_words.size()));
  }
  // By the signal itself, so that a shell's loop ends too.
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

void handle_interrupts() {
  main_process = ::getpid();
  // A terminal has the progress bar and "^C" on its last line.
  last_words = "\nanalyzer: error: interrupted\n";
  if (::isatty(STDERR_FILENO) == 0) last_words.remove_prefix(1);
  for (const int signal : interrupts) {
    // Under nohup, a hang-up stays ignored.
    if (std::signal(signal, end_on) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

UnfinishedFile::UnfinishedFile(const std::string& path) {
  const Uninterrupted meanwhile;
  place_ = unfinished_paths.insert(unfinished_paths.end(), path);
}

UnfinishedFile::~UnfinishedFile() {
  const Uninterrupted meanwhile;
  ::unlink(place_->c_str());
  unfinished_paths.erase(place_);
}

Uninterrupted::Uninterrupted() {
  sigset_t blocked;
  ::sigemptyset(&blocked);
  for (const int signal : interrupts) ::sigaddset(&blocked, signal);
  ::pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

Uninterrupted::~Uninterrupted() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace analyzer
