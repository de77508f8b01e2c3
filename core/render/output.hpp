// Buffered output to standard output or to files. A file never appears half written.
#pragma once

#include <sys/types.h>

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"
#include "base/interrupt.hpp"

namespace analyzer {

// A failure to write throws, and names the file. A closed pipe, as after `| head`, is no failure:
// the rest of the output is dropped.
class Output {
 public:
  // Writes to standard output if there is no path. A regular file appears whole at commit(), or not
  // at all. A device or FIFO is written directly.
  explicit Output(const std::optional<std::string>& path = std::nullopt);
  // Appends to a string in memory. If that is meant for a terminal, write() escapes it as for one.
  explicit Output(std::string* text, bool is_for_terminal = false)
      : text_(text), is_terminal_(is_for_terminal) {}

  bool is_terminal() const { return is_terminal_; }
  // Returns the absolute path of the file that commit() will move to final_path(), for a library
  // that fills it by name. Returns nullopt for anything but a regular file.
  std::optional<std::string> unfinished_path() const;
  const std::string& final_path() const { return final_path_; }

  // On a terminal, control characters are shown as escapes, since they may come from an input.
  void write(std::string_view bytes);
  // Writes without escaping. The text must be printable, apart from our own colour codes.
  void write_trusted(std::string_view bytes);
  // Flushes and closes the file, but does not yet move it into place.
  void close();
  void commit();

 private:
  void open(const std::string& path);
  void flush(std::string_view more = {});

  FileDescriptor file_;
  std::string* text_ = nullptr;
  bool is_terminal_ = false;
  bool reader_gone_ = false;
  std::string buffer_;
  std::optional<UnfinishedFile> unfinished_;
  std::string final_path_;
  mode_t final_mode_ = 0;
};

// Files that are written one after another, and appear together or not at all.
class Outputs {
 public:
  Output& next(const std::optional<std::string>& path);
  void commit();

 private:
  std::deque<Output> all_;
};

}  // namespace analyzer
