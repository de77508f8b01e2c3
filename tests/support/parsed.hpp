#pragma once

#include "plugin/call.hpp"
#include "plugin/library.hpp"

// A file that a plugin parsed within this process, to see what no report shows.
class Parsed {
 public:
  Parsed(const std::string& plugin, const std::string& file)
      : library_(BUILD_DIR "/lib/analyzer/plugins/" + plugin + ".so", activity_) {
    analyzer::parse_entries(library_, call_, {{file}});
  }

  const analyzer::Names& names() const { return call_.runs.at(0).model.names; }
  const analyzer::Records& records() const { return call_.runs.at(0).sink.records; }

 private:
  analyzer::Activity activity_;
  analyzer::Library library_;
  analyzer::OptionValues options_;
  analyzer::InputTree tree_;
  analyzer_call call_{
      library_.info(), options_, tree_, activity_, analyzer::ParseNeeds{.events = true}, 1};
};
