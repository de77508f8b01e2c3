#pragma once

#include <filesystem>

#include "base/strings.hpp"

namespace analyzer {

std::filesystem::path program_file();
// The folder above the program's own, which holds all that is installed with it.
std::filesystem::path install_prefix();
// Holds the plugin template, and a sample for each plugin.
std::filesystem::path data_folder();

// Absolute folders in search order: those given, $ANALYZER_PLUGIN_PATH, the user's data folder,
// and the one beside the program. The current folder is never implied.
Strings plugin_folders(const Strings& given);

// The *.so files of each folder in turn, by name. A file that is reached twice counts once.
Strings libraries_in(const Strings& folders);

// Why any user of the machine could have put this library there, or empty if none could.
std::string exposure_of(const std::string& library);

}  // namespace analyzer
