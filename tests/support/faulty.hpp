// A fixture that writes the inputs "good" and "bad" for the plugin in test_plugins/faulty.cpp.
#pragma once

#include "support/scratch.hpp"

struct Faulty : Scratch {
  Faulty() {
    for (const char* name : {"good", "bad"}) write(name, "faulty\n1234567890\n");
  }

  // Returns the start of a command in which the plugin has this defect.
  static std::string with(const std::string& defect) {
    return "DEFECT='" + defect + "' analyzer --plugin-dir $PLUGINS/faulty ";
  }
};
