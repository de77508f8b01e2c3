// A node's description cuts a path short, at about 100 characters. From Spark 3.1 on, the plan's
// text has it whole.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spark {

struct ScanPath {
  std::string column;  // the first that it gives, with its id, which no other scan's has
  std::string path;
};

// The first of "InMemoryFileIndex(2 paths)[s3://a, s3://b]".
std::string_view first_in_brackets(std::string_view text);

std::vector<ScanPath> scan_paths_in(std::string_view plan_text);

}  // namespace spark
