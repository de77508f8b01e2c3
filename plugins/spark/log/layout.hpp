// Recognises event logs by their content, and finds which files make up one log. Only the names can
// tell which files belong together, and in what order:
//
//   rolling     events_<n>_<appId>[.<codec>][.compact], beside an empty appstatus_<appId>
//   Databricks  eventlog-YYYY-MM-DD--HH-MM.gz by date, and then eventlog
//
// Any other file is a complete log.
#pragma once

#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

namespace spark {

namespace sdk = analyzer::sdk;

constexpr std::string_view missing_part = "a part of the log is missing";

struct Log {
  // A warning that follows from the file names, without reading the files.
  struct Warning {
    std::string_view cause;
    std::string detail;
    bool incomplete = true;
  };

  sdk::Entry input;                // the file, or the folder of the parts
  std::vector<sdk::Entry> claims;  // the claimed entries that make up this log
  std::vector<sdk::Entry> files;   // in order of reading
  std::vector<Warning> warnings;
};

struct Recognition {
  int confidence;
  std::string problem{};  // why the input cannot be read as an event log; empty if it can
};

// Recognises an event log file, or a folder that holds the parts of one log and nothing else.
Recognition recognise(const sdk::Entry& entry);

// Groups the claimed entries into logs. Files that are parts of one log in one folder are joined.
std::vector<Log> logs_of(const std::vector<sdk::Entry>& claims);

// Returns whether Spark has yet to close the log, if the log's name or its status file says so. A
// single file without Spark's mark may be a copy of one that is still growing.
std::optional<bool> is_in_progress(const Log& log);

}  // namespace spark
