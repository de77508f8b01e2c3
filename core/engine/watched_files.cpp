#include "engine/watched_files.hpp"

#include <filesystem>

#include "input/content.hpp"
#include "input/disk_entry.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

// A writer may mark its file with a suffix, such as ".inprogress" or ".part", until it has
// finished. `known_ns` is the file's last known time stamp, which tells it from an older file of
// that name.
bool has_lost_its_suffix(const std::string& path, std::optional<std::int64_t> known_ns) {
  std::error_code ignored;
  const std::string finished = fs::path(path).replace_extension();
  return known_ns && !fs::exists(path, ignored) && fs::is_regular_file(finished, ignored) &&
         disk_entry(finished)->modified_ns() >= known_ns;
}

}  // namespace

Strings WatchedFiles::all_paths() const {
  Strings paths = files_read_;
  for (const std::string& input : inputs_) {
    paths.push_back(input);
    // A new run can appear anywhere in a folder, also by an empty file that starts to grow.
    append_all(paths, paths_below(input, [&](const std::string& folder) {
                 return run_paths_.contains(folder);
               }));
  }
  return paths;
}

// An INPUT may be a locator, such as file:///logs/app, which only its plugin can turn into a path.
std::string WatchedFiles::path_on_disk(const std::string& input) const {
  if (run_paths_.contains(input)) return input;
  const auto run = std::ranges::find_if(run_paths_, [&](const std::string& path) {
    return fs::path(path).filename() == fs::path(input).filename();
  });
  return run == run_paths_.end() ? input : *run;
}

void WatchedFiles::before_reading() {
  for (std::string& input : inputs_) {
    const std::string path = path_on_disk(input);
    if (has_lost_its_suffix(path, detector_.modified_ns(path)))
      input = fs::path(input).replace_extension();
  }
  detector_.reset(all_paths());
}

bool WatchedFiles::after_reading(const Result& result) {
  for (const RunResult& run : result.runs) run_paths_.insert(run.info.input);
  files_read_ = result.files_read;
  // A reading that fails names no files. Its inputs are also the paths that locators stand for.
  for (const std::string& input : result.inputs) {
    if (!result.runs.empty()) break;
    run_paths_.erase(input);
    files_read_.push_back(input);
  }
  return detector_.add(files_read_);
}

bool WatchedFiles::has_lost_a_file() const {
  return std::ranges::any_of(files_read_,
                             [&](const std::string& path) { return detector_.has_vanished(path); });
}

void WatchedFiles::ignore_own_output(const std::string& output) {
  std::error_code ignored;
  const std::string written = fs::weakly_canonical(fs::absolute(output, ignored), ignored);
  const auto holds_output = [&](const std::string& input) {
    const std::string folder = fs::canonical(input, ignored);
    return !folder.empty() && path_below(written, "").starts_with(path_below(folder, ""));
  };
  if (std::ranges::none_of(inputs_, holds_output)) return;
  const std::set<std::string_view> read(files_read_.begin(), files_read_.end());
  const fs::path folder = fs::path(written).parent_path();
  detector_.accept_changes([&](const std::string& path) {
    return !read.contains(path) || fs::equivalent(path, folder, ignored);
  });
}

bool has_whole_record(const std::string& path) {
  constexpr std::size_t longest_first_record = 1 << 20;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  try {
    const SourcePtr source = open_content(*disk_entry(path), Content::binary);
    std::string start(longest_first_record, '\0');
    start.resize(fill(*source, start));
    const bool is_corrupt = !source->damage().empty() && !source->only_lacks_end();
    // An indented JSON document spans many lines, and is whole only once a line starts with "}".
    const std::string_view end_of_record = start.starts_with("{\n") ? "\n}" : "\n";
    return is_corrupt || start.size() == longest_first_record ||
           start.find(end_of_record) != std::string::npos;
  } catch (const std::runtime_error&) {
    // More lines will not help a file that cannot be opened either, unless it has just vanished.
    return fs::exists(path, ignored);
  }
}

}  // namespace analyzer
