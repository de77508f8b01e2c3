#include "cli/overwriting.hpp"

#include <filesystem>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "input/disk_entry.hpp"
#include "model/report_schemas.hpp"
#include "store/saved_result.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

// The files that are there and that -o may replace, and the folders above them.
std::set<fs::path> paths_replaced_by(const std::string& output) {
  std::error_code ignored;
  std::vector<fs::path> files{output};
  for (const fs::path& each : fs::directory_iterator(output, ignored)) {
    if (find_named(fleet_reports(), each.stem().string())) files.push_back(each);
  }
  std::set<fs::path> paths;
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(file, ignored)) continue;
    for (fs::path each = fs::canonical(file); each.has_relative_path(); each = each.parent_path())
      paths.insert(each);
  }
  return paths;
}

// A table of ours has the last column `run`.
bool is_own_result(const std::string& path) {
  std::string header;
  std::getline(std::ifstream(path), header);
  return header.ends_with(",run\r") || is_saved_result(*disk_entry(path));
}

}  // namespace

bool is_input(const std::string& path, const Result& result) {
  Strings inputs = result.inputs;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  // A folder can hold too many files to ask the disk about each.
  const std::string name = fs::canonical(path, ignored).filename();
  std::ranges::copy_if(result.files_read, std::back_inserter(inputs),
                       [&](const std::string& file) { return file.ends_with(name); });
  return std::ranges::any_of(inputs, [&](const std::string& input) {
    return fs::equivalent(input == "-" ? "/dev/stdin" : input, path, ignored);
  });
}

void refuse_to_replace_input(const std::string& path, const Result& result) {
  if (is_input(path, result)) {
    throw UsageError(fmt::format("will not write {}: it is an input", path));
  }
}

void refuse_to_replace_others_data(const std::string& path, const Strings& inputs) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || fs::is_empty(path, ignored)) return;
  const std::string file = fs::canonical(path, ignored);
  for (const std::string& input : inputs) {
    const std::string folder = fs::canonical(input, ignored);
    if (folder.empty() || !file.starts_with(path_below(folder, "")) || is_own_result(path))
      continue;
    throw UsageError(fmt::format("will not write {}: it is part of the input {}", path, input));
  }
}

void refuse_to_replace_part_of(const fleet::Found& found, const std::string& output) {
  const std::set<fs::path> replaced = paths_replaced_by(output);
  const auto check = [&](const std::string& input) {
    std::error_code ignored;
    if (replaced.empty() || !replaced.contains(fs::canonical(input, ignored))) return;
    throw UsageError(fmt::format("will not write {}: it is part of the input {}", output, input));
  };
  for (const Unit& unit : found.units) {
    for (const Address& entry : unit.entries) {
      // A folder around other entries only names the run.
      if (!unit.entries.back().path.starts_with(path_below(entry.path, ""))) check(entry.path);
    }
  }
  for (const fleet::Record& record : found.errors) {
    const auto* error = std::get_if<fleet::Error>(&record.content);
    if (error && error->kind != fleet::ErrorKind::unclaimed) check(record.input);
  }
}

}  // namespace analyzer
