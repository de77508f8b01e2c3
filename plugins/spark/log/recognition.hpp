#pragma once

#include <string>

#include <analyzer/sdk/input.hpp>

namespace spark {

namespace sdk = analyzer::sdk;

struct Recognition {
  int confidence;
  std::string problem{};  // why it cannot be read as an event log; empty if it can
};

// By the file's first lines, whatever its name. It throws if the file cannot be read.
Recognition recognise_file(const sdk::Entry& file);

}  // namespace spark
