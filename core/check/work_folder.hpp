#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/strings.hpp"
#include "input/entry.hpp"

namespace analyzer {

// A folder under $TMPDIR for the inputs that the checks make. It is removed unless it is kept.
class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  ~WorkFolder();

  std::string path() const { return path_; }
  void keep() { kept_ = true; }

  // Copies an INPUT with its archives and compression undone, so that damage to the copy reaches
  // the plugin and not a codec. Returns the copy's path.
  std::string copy(const std::string& input);
  // All that copy() has written.
  const Strings& files() const { return files_; }

 private:
  void copy(const EntryPtr& entry, const std::filesystem::path& target);

  std::filesystem::path path_;
  Strings files_;
  bool kept_ = false;
};

}  // namespace analyzer
