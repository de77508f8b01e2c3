#pragma once

#include <string>
#include <string_view>

#include "file_descriptor.hpp"

namespace analyzer {

// Where rendered bytes go. A failure to write throws, and names the file. A reader
// that has gone, as `head` does, is no failure: the rest is dropped.
class Output {
 public:
  // Standard output.
  Output();
  // A regular file appears whole at commit(), or not at all. A device or FIFO is written directly.
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  ~Output();

  bool is_terminal() const { return is_terminal_; }

  // On a terminal, control characters are shown as escapes, since they may come from an input.
  void write(std::string_view bytes);
  // For text that is printable already, and may hold our own colours.
  void write_trusted(std::string_view bytes);
  void commit();

 private:
  void flush(std::string_view more = {});

  FileDescriptor file_;
  bool is_terminal_ = false;
  bool reader_gone_ = false;
  std::string buffer_;
  std::string temporary_path_;
  std::string final_path_;
};

}  // namespace analyzer
