#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"
#include "base/interrupt.hpp"

namespace analyzer {

// Where rendered bytes go. A failure to write throws, and names the file. A reader
// that has gone, as `head` does, is no failure: the rest is dropped.
class Output {
 public:
  // Without a path, standard output. A regular file appears whole at commit(), or not at all. A
  // device or FIFO is written directly.
  explicit Output(const std::optional<std::string>& path = std::nullopt);

  bool is_terminal() const { return is_terminal_; }

  // On a terminal, control characters are shown as escapes, since they may come from an input.
  void write(std::string_view bytes);
  // For text that is printable already, and may hold our own colours.
  void write_trusted(std::string_view bytes);
  // Writes all that is left, but lets no file appear yet.
  void close();
  void commit();

 private:
  void open(const std::string& path);
  void flush(std::string_view more = {});

  FileDescriptor file_;
  bool is_terminal_ = false;
  bool reader_gone_ = false;
  std::string buffer_;
  std::optional<UnfinishedFile> unfinished_;
  std::string final_path_;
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
