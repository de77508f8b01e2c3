// Extracts the paths of scans from a plan's text. A node's description truncates the path at about
// 100 characters, but from Spark 3.1 on the plan's text has the full path.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spark {

struct ScanPath {
  std::string column;  // the scan's first output column, whose id is unique to the scan
  std::string path;
};

// Returns "s3://a" for "InMemoryFileIndex(2 paths)[s3://a, s3://b]".
std::string_view first_in_brackets(std::string_view text);

std::vector<ScanPath> scan_paths_in(std::string_view plan_text);

}  // namespace spark
