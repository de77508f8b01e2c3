// Decides whether a file is a Spark event log, and explains why if it is not.
#pragma once

#include <string>

#include <analyzer/sdk/input.hpp>

namespace spark {

namespace sdk = analyzer::sdk;

struct Recognition {
  int confidence;
  std::string problem{};  // why the input cannot be read as an event log; empty if it can
};

// Looks at the file's first lines, so any name is accepted. Throws if the file cannot be read.
Recognition recognise_file(const sdk::Entry& file);

}  // namespace spark
