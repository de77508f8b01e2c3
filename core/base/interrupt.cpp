#include "base/interrupt.hpp"

#include <unistd.h>

#include <array>
#include <string_view>

namespace analyzer {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};

std::list<std::string> unfinished_paths;
pid_t main_process = 0;
std::string_view exit_message;
std::optional<std::string> exit_output;

void on_interrupt(int signal) {
  // Workers inherit this handler, but only the main process cleans up.
  if (::getpid() == main_process) {
    for (const std::string& path : unfinished_paths) ::unlink(path.c_str());
    const std::string_view text = exit_output ? *exit_output : exit_message;
    static_cast<void>(
        !::write(exit_output ? STDOUT_FILENO : STDERR_FILENO, text.data(), text.size()));
  }
  // Die by the signal itself and not by exit(), so that a calling shell loop stops too.
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

void handle_interrupts() {
  main_process = ::getpid();
  // On a terminal, start a new line, since the current one holds the progress bar and "^C".
  exit_message = "\nanalyzer: error: interrupted\n";
  if (::isatty(STDERR_FILENO) == 0) exit_message.remove_prefix(1);
  for (const int signal : interrupts) {
    // Under nohup, a hang-up stays ignored.
    if (std::signal(signal, on_interrupt) == SIG_IGN)
      static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

void print_on_interrupt(std::optional<std::string> text) {
  const InterruptBlocker guard;
  exit_output = std::move(text);
}

UnfinishedFile::UnfinishedFile(const std::string& path) {
  const InterruptBlocker guard;
  entry_ = unfinished_paths.insert(unfinished_paths.end(), path);
}

UnfinishedFile::~UnfinishedFile() {
  const InterruptBlocker guard;
  ::unlink(entry_->c_str());
  unfinished_paths.erase(entry_);
}

InterruptBlocker::InterruptBlocker() {
  sigset_t blocked;
  ::sigemptyset(&blocked);
  for (const int signal : interrupts) ::sigaddset(&blocked, signal);
  ::pthread_sigmask(SIG_BLOCK, &blocked, &previous_mask_);
}

InterruptBlocker::~InterruptBlocker() { ::pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr); }

}  // namespace analyzer
