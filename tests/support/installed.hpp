// A fixture that installs the build and then moves it to the folder "prefix", which shows that an
// installation can be moved.
#pragma once

#include "support/scratch.hpp"

struct Installed : Scratch {
  Installed() { out("cmake --install '" BUILD_DIR "' --prefix first && mv first prefix"); }

  // Runs commands that see this installation instead of the build folder, and returns their output.
  // Each command must succeed.
  std::string shell(const std::string& commands) const {
    return out(
        "set -e; PATH=$PWD/prefix/bin:${PATH#*:}; export CMAKE_PREFIX_PATH=$PWD/prefix "
        "PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig EXAMPLES=$PWD/prefix/share/analyzer/examples\n" +
        commands);
  }
};
