#pragma once

#include "support/scratch.hpp"

// An installation in the folder "prefix", which was moved there after `cmake --install`.
struct Installed : Scratch {
  Installed() { out("cmake --install '" BUILD_DIR "' --prefix first && mv first prefix"); }

  // The output of commands that know that installation alone. Each must succeed.
  std::string shell(const std::string& commands) const {
    return out(
        "set -e; PATH=$PWD/prefix/bin:${PATH#*:}; export CMAKE_PREFIX_PATH=$PWD/prefix "
        "PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig EXAMPLES=$PWD/prefix/share/analyzer/examples\n" +
        commands);
  }
};
