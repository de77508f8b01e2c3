// The time that each annotator took, summed over the work items.
#pragma once

#include <string>
#include <vector>

#include "ducc/files.hpp"

namespace ducc {

struct Annotator {
  // From 2.1 on, one entry stands for the whole pipeline.
  bool is_pipeline_total() const { return name.empty(); }

  std::string name;  // its path in the pipeline
  std::string display_name;
  std::int64_t total_ms = 0;
  std::int64_t max_ms = 0;  // these two are -1 if it saw no item
  std::int64_t min_ms = 0;
  std::int64_t items = 0;
  sdk::Figure tasks;
};

struct Summary {
  std::vector<Annotator> annotators;
  sdk::Figure timed_items;  // DUCC's casCount
};

// Of a file that holds a summary. It warns of what is lost.
Summary read_summary(const File& file, sdk::Sink& warnings);

}  // namespace ducc
