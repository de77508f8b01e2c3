#include "plugin/search_path.hpp"

#include <set>

#include <boost/dll/runtime_symbol_info.hpp>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer {
namespace fs = std::filesystem;

fs::path program_file() {
  static const fs::path file = boost::dll::program_location();
  return file;
}

fs::path install_prefix() { return program_file().parent_path().parent_path(); }

fs::path data_folder() { return install_prefix() / ANALYZER_DATA_SUBDIR; }

fs::path mapping_library() { return install_prefix() / ANALYZER_READER_SUBDIR / "mapping.so"; }

Strings plugin_folders(const Strings& given) {
  Strings folders;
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
  folders.push_back(install_prefix() / ANALYZER_PLUGIN_SUBDIR);
  return folders;
}

Strings plugin_files_in(const Strings& folders) {
  Strings plugins;
  std::set<fs::path> seen;
  for (const std::string& folder : folders) {
    std::error_code ignored;  // most of the folders do not exist
    std::set<fs::path> files;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
      const bool is_plugin =
          file.path().extension() == ".so" || is_mapping_file(file.path().native());
      if (is_plugin && file.is_regular_file(ignored)) files.insert(file);
    }
    const fs::path real_folder = files.empty() ? fs::path() : fs::canonical(folder, ignored);
    for (const fs::path& file : files) {
      const fs::path real = fs::is_symlink(file, ignored) ? fs::canonical(file, ignored)
                                                          : real_folder / file.filename();
      if (seen.insert(real).second) plugins.push_back(file);
    }
  }
  return plugins;
}

std::string permission_problem(const std::string& library) {
  std::error_code ignored;
  const auto is_world_writable = [&](const fs::path& path) {
    const fs::file_status status = fs::status(path, ignored);
    return fs::exists(status) &&
           (status.permissions() & fs::perms::others_write) != fs::perms::none;
  };
  // Check both the link and its target, since either can be replaced.
  const fs::path file =
      fs::is_symlink(library, ignored) ? fs::canonical(library, ignored) : fs::path(library);
  for (const fs::path& folder : {fs::path(library).parent_path(), file.parent_path()}) {
    if (is_world_writable(folder)) {
      return "its folder is world-writable; move it, or run chmod o-w " + folder.string();
    }
  }
  return is_world_writable(file) ? "it is world-writable; run chmod o-w " + file.string() : "";
}

}  // namespace analyzer
