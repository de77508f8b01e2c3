// What stands behind the interface's handles for a run and its sinks.
#pragma once

#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

#include <analyzer/abi/plugin.h>

#include "input/entry.hpp"
#include "model/run.hpp"
#include "model/table.hpp"
#include "plugin/warnings.hpp"

struct analyzer_sink {
  analyzer_run& run;
  bool is_piece = false;
  analyzer::Records records;
  std::map<analyzer_table_id, analyzer::TableBuilder> rows;
  analyzer::Warnings warnings;

  analyzer::TableBuilder& rows_of(analyzer_table_id table);
  void append(analyzer_sink later);
};

struct analyzer_run {
  analyzer_run(analyzer_call& owner, bool details) : call(owner), keeps_details(details) {}

  struct OpenTable {
    std::string name;
    std::vector<analyzer::Column> columns;
  };
  struct OpenFile {
    bool in_output_folder = false;
    analyzer::Spool bytes;
  };

  analyzer_call& call;
  const bool keeps_details;  // of events
  analyzer_sink sink{*this};

  std::shared_mutex mutex;                  // guards all below while the plugin runs
  analyzer::Run model;                      // its records stay in the sink until then
  analyzer::EntryPtr input;                 // if the plugin named one
  std::optional<std::string> garbled_name;  // one that was not UTF-8
  std::vector<OpenTable> tables;
  analyzer::TextMap unavailable;  // each report's reason
  analyzer::Spool classic;
  std::map<std::string, OpenFile> classic_files;
};
