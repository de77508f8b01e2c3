#include "search_path.hpp"

#include <filesystem>
#include <set>

#include <boost/dll/runtime_symbol_info.hpp>

#include "environment.hpp"
#include "errors.hpp"

namespace analyzer {
namespace fs = std::filesystem;

Words plugin_folders(const Words& given) {
  Words folders;
  for (const std::string& folder : given) {
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) {
      throw UsageError("--plugin-dir: '" + folder + "' is no folder");
    }
    folders.push_back(fs::absolute(folder));
  }
  for (const std::string& folder : split(environment("ANALYZER_PLUGIN_PATH"), ':')) {
    folders.push_back(fs::absolute(folder));
  }
  // The XDG specification says to ignore a relative path.
  fs::path data = environment("XDG_DATA_HOME");
  if (!data.is_absolute()) data = fs::path(environment("HOME")) / ".local/share";
  if (data.is_absolute()) folders.push_back(data / "analyzer/plugins");
  folders.push_back(boost::dll::program_location().parent_path().parent_path() /
                    ANALYZER_PLUGIN_SUBDIR);
  return folders;
}

Words libraries_in(const Words& folders) {
  Words libraries;
  std::set<fs::path> seen;
  for (const std::string& folder : folders) {
    std::error_code ignored;  // most of the folders do not exist
    std::set<fs::path> files;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
      if (file.path().extension() == ".so" && file.is_regular_file(ignored)) files.insert(file);
    }
    for (const fs::path& file : files) {
      if (seen.insert(fs::canonical(file, ignored)).second) libraries.push_back(file);
    }
  }
  return libraries;
}

std::string file_stem(const std::string& library) { return fs::path(library).stem(); }

}  // namespace analyzer
