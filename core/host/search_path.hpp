#pragma once

#include "words.hpp"

namespace analyzer {

// Absolute folders in search order: those given, $ANALYZER_PLUGIN_PATH, the user's data folder,
// and the one beside the program. The current folder is never implied.
Words plugin_folders(const Words& given);

// The *.so files of each folder in turn, by name. A file that is reached twice counts once.
Words libraries_in(const Words& folders);

// The name that a library's file suggests: "name" for name.so.
std::string file_stem(const std::string& library);

}  // namespace analyzer
