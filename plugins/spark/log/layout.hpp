// Which files make up one log, and in what order. Their names alone can tell that.
//
//   rolling     events_<n>_<appId>[.<codec>][.compact], beside an empty appstatus_<appId>
//   Databricks  eventlog-YYYY-MM-DD--HH-MM.gz by date, and then eventlog
//
// Any other file is a log by itself.
#pragma once

#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

#include "spark/log/recognition.hpp"

namespace spark {

constexpr std::string_view missing_part = "a part of the log is missing";

struct Log {
  // A warning that the names alone give.
  struct Remark {
    std::string_view cause;
    std::string detail;
    bool incomplete = true;
  };

  sdk::Entry input;                // the file, or the folder of the parts
  std::vector<sdk::Entry> claims;  // what it was made of
  std::vector<sdk::Entry> files;   // in order of reading
  std::vector<Remark> remarks;
};

// A file, or a folder that holds the parts of one log and nothing else.
Recognition recognise(const sdk::Entry& entry);

// Parts that come as single files are joined with the others of their log and folder.
std::vector<Log> logs_of(const std::vector<sdk::Entry>& claims);

}  // namespace spark
