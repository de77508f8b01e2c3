// Reads the job's performance summary: each annotator's time, summed over the work items.
#pragma once

#include <string>
#include <vector>

#include "ducc/files.hpp"

namespace ducc {

struct Annotator {
  // From DUCC 2.1 on, an entry with no name stands for the whole pipeline.
  bool is_pipeline_total() const { return name.empty(); }

  std::string name;  // its path in the pipeline
  std::string display_name;
  std::int64_t total_ms = 0;
  std::int64_t max_ms = 0;  // max_ms and min_ms are -1 if the annotator saw no item
  std::int64_t min_ms = 0;
  std::int64_t items = 0;
  sdk::Figure tasks;
};

struct Summary {
  std::vector<Annotator> annotators;
  sdk::Figure timed_items;  // DUCC's casCount
};

// The file must satisfy holds_summary(). Damage gives a warning.
Summary read_summary(const File& file, sdk::Sink& warnings);

}  // namespace ducc
