#include "cli/earlier_tables.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include "input/entry.hpp"
#include "model/report_schemas.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

std::string start_of(const fs::path& file) {
  std::string start(64 << 10, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), std::ssize(start));
  start.resize(stream.gcount());
  return start;
}

// A run's table has the last column `run`, and a fleet's has fixed columns.
bool is_own_header(std::string_view header, const std::string& report, const char* separator) {
  const ReportSchema* of_fleet = find_named(fleet_reports(), report);
  return header.ends_with(fmt::format("{}run", separator)) ||
         (of_fleet && header.starts_with(join(names_of(of_fleet->columns), separator)));
}

bool begins_as_own_table(const fs::path& file) {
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

Strings earlier_tables(const std::string& folder, const Strings& written, Catalog& catalog) {
  Strings tables;
  for (const fs::directory_entry& each : fs::directory_iterator(folder)) {
    const std::string file = path_below(folder, each.path().filename().string());
    if (!is_regular_file(each.symlink_status()) || contains(written, file)) continue;
    if (begins_as_own_table(file) && is_report(each.path().stem(), catalog)) tables.push_back(file);
  }
  return tables;
}

}  // namespace analyzer
