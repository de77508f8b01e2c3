#pragma once

#include "support/scratch.hpp"

// The files "good" and "bad" for the plugin in test_plugins/faulty.cpp.
struct Faulty : Scratch {
  Faulty() {
    for (const char* name : {"good", "bad"}) write(name, "faulty\n1234567890\n");
  }

  // The start of a command in which that plugin has this defect.
  static std::string with(const std::string& defect) {
    return "DEFECT='" + defect + "' analyzer --plugin-dir $PLUGINS/faulty ";
  }
};
