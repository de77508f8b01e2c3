// Knows which files a watch depends on, and what has become of its INPUTs.
#pragma once

#include <functional>
#include <set>

#include "input/change_detector.hpp"
#include "model/result.hpp"

namespace analyzer {

class WatchedFiles {
 public:
  explicit WatchedFiles(Strings inputs) : first_names_(inputs), inputs_(std::move(inputs)) {}

  // Returns the INPUTs under their present names.
  const Strings& inputs() const { return inputs_; }
  // Returns whether the writer of each INPUT has taken away the suffix that marked it as
  // unfinished.
  bool have_final_names() const {
    return std::ranges::equal(inputs_, first_names_, std::not_equal_to());
  }

  // Call these two around each reading. The second returns true if the reading involved a path for
  // the first time. That path may have changed meanwhile, so another reading is needed.
  void before_reading();
  bool after_reading(const Result& result);

  bool have_changed() { return detector_.has_changed(); }
  // Returns whether a file of the last reading has vanished since.
  bool has_lost_a_file() const;
  // Accepts the changes that writing `output` has made within a folder that is an INPUT.
  void ignore_own_output(const std::string& output);
  // Returns the time stamp of the newest file at or below `path`.
  std::optional<std::int64_t> modified_ns(const std::string& path) const {
    return detector_.modified_ns(path);
  }

 private:
  Strings all_paths() const;
  std::string path_on_disk(const std::string& input) const;

  const Strings first_names_;
  Strings inputs_;
  Strings files_read_;
  std::set<std::string> run_paths_;  // within these, only `files_read_` matter
  ChangeDetector detector_;
};

// Returns whether the path is a file that has at least one whole record. If no plugin can read such
// a file, more lines will not help.
bool has_whole_record(const std::string& path);

}  // namespace analyzer
