// Drafts a mapping from a sample, for `analyzer plugins new NAME --from SAMPLE`.
#pragma once

#include "draft/sample.hpp"

namespace analyzer {

struct Draft {
  std::string mapping;  // the text of NAME.toml
  std::string guesses;  // lines that tell the user what was guessed, and what is left to do
};

Draft draft_mapping(const std::string& name, const TableSample& sample);

}  // namespace analyzer
