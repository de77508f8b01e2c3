// Finds the program's installed files and the plugins' libraries and mappings.
#pragma once

#include <filesystem>

#include "base/strings.hpp"

namespace analyzer {

std::filesystem::path program_file();
// Returns the parent of the program's folder, which holds everything installed with it.
std::filesystem::path install_prefix();
// Returns the folder with the plugin template and a sample for each plugin.
std::filesystem::path data_folder();
// Returns the library that runs mapping files.
std::filesystem::path mapping_library();

// Returns absolute folders in search order: `given`, $ANALYZER_PLUGIN_PATH, the user's data folder,
// and the installed plugins. The current folder is never implied.
Strings plugin_folders(const Strings& given);

// Returns the *.so and *.toml files of each folder in turn, by name. A file that is reached twice
// counts once.
Strings plugin_files_in(const Strings& folders);

// Returns a message if any user of the machine could replace this library, or else an empty string.
std::string permission_problem(const std::string& library);

}  // namespace analyzer
