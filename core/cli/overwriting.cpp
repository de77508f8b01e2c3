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

// Returns the existing files that -o may replace, and all the folders above them.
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

// Recognises a saved result, or one of our CSV files by its last column, `run`.
bool is_own_result(const std::string& path) {
  std::string header;
  std::getline(std::ifstream(path), header);
  return header.ends_with(",run\r") || is_saved_result(*disk_entry(path));
}

// Returns whether the path is one of the inputs, or a file that was read for the result.
bool is_input(const std::string& path, const Result& result) {
  Strings inputs = result.inputs;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  // Filter by name first, since too many files may have been read to ask the disk about each.
  const std::string name = fs::canonical(path, ignored).filename();
  std::ranges::copy_if(result.files_read, std::back_inserter(inputs),
                       [&](const std::string& file) { return file.ends_with(name); });
  return std::ranges::any_of(inputs, [&](const std::string& input) {
    return fs::equivalent(input == "-" ? "/dev/stdin" : input, path, ignored);
  });
}

std::string start_of(const fs::path& file) {
  std::string start(64 << 10, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), std::ssize(start));
  start.resize(stream.gcount());
  return start;
}

// A run's report ends with the column `run`, and a fleet's report has fixed columns.
bool is_own_header(std::string_view header, const std::string& report, const char* separator) {
  const ReportSchema* fleet_report = find_named(fleet_reports(), report);
  return header.ends_with(fmt::format("{}run", separator)) ||
         (fleet_report && header.starts_with(join(names_of(fleet_report->columns), separator)));
}

bool looks_like_own_report(const fs::path& file) {
  const std::string report = file.stem(), extension = file.extension(), start = start_of(file);
  const std::string header = start.substr(0, start.find_first_of("\r\n"));
  if (extension == ".csv") return is_own_header(header, report, ",");
  if (extension == ".tsv") return is_own_header(header, report, "\t");
  if (extension == ".json") return start.starts_with("{\n  \"schema_version\": ");
  if (extension == ".md") {
    return start.starts_with("# ") && start.find("\n## " + report + "\n") != std::string::npos;
  }
  return extension == ".txt" &&
         (start.starts_with(report + ": ") || start.starts_with(report + " of "));
}

bool is_report(const std::string& name, Catalog& catalog) {
  return find_report(name) || std::ranges::any_of(catalog.all(), [&](const PluginInfo& plugin) {
           return find_named(plugin.reports, name) != nullptr;
         });
}

}  // namespace

void refuse_to_replace_input(const std::string& path, const Result& result) {
  if (is_input(path, result)) {
    throw UsageError(fmt::format("will not write {}: it is an input", path));
  }
}

void refuse_to_replace_data_in_input(const std::string& path, const Strings& inputs) {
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
      // Skip a folder that holds the unit's other entries, since it only gives the run its name.
      if (!unit.entries.back().path.starts_with(path_below(entry.path, ""))) check(entry.path);
    }
  }
  for (const fleet::Record& record : found.errors) {
    const auto* error = std::get_if<fleet::Error>(&record.content);
    if (error && error->kind != fleet::ErrorKind::unclaimed) check(record.input);
  }
}

void remove_stale_reports(const std::string& folder, const Strings& written, const Result& result,
                          Catalog& catalog) {
  Strings stale;
  for (const fs::directory_entry& each : fs::directory_iterator(folder)) {
    const std::string file = path_below(folder, each.path().filename().string());
    if (!is_regular_file(each.symlink_status()) || contains(written, file)) continue;
    if (looks_like_own_report(file) && is_report(each.path().stem(), catalog))
      stale.push_back(file);
  }
  for (const std::string& file : stale) {
    if (!is_input(file, result)) fs::remove(file);
  }
}

}  // namespace analyzer
