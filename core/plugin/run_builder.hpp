// Defines analyzer_run and analyzer_sink, which collect a run's records, reports and warnings while
// a plugin parses.
#pragma once

#include <concepts>
#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

#include <analyzer/abi/plugin.h>

#include "base/unicode.hpp"
#include "input/entry.hpp"
#include "model/run.hpp"
#include "model/table_builder.hpp"

namespace analyzer {

// Counts warnings by cause and keeps the first few of each, so that a million bad records make a
// few lines.
class Warnings {
 public:
  static constexpr std::size_t max_shown_per_cause = 10;

  // Calls `make_message` only if the message will be shown, as that costs far more than counting.
  template <std::invocable MakeMessage>
  void add(std::string_view cause, MakeMessage make_message, bool incomplete) {
    Cause& known = cause_named(cause);
    ++known.count;
    if (known.shown.size() < max_shown_per_cause) known.shown.push_back(make_message());
    incomplete_ = incomplete_ || incomplete;
  }
  void add(std::string_view cause, const std::string& message, bool incomplete) {
    add(
        cause, [&] { return message; }, incomplete);
  }
  void append(const Warnings& later);

  bool incomplete() const { return incomplete_; }
  Strings lines() const;

 private:
  struct Cause {
    std::string name;
    Strings shown;
    std::size_t count = 0;
  };
  Cause& cause_named(std::string_view name);

  std::vector<Cause> causes_;  // in order of appearance
  std::map<std::string, std::size_t, std::less<>> index_;
  bool incomplete_ = false;
};

}  // namespace analyzer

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
  const bool keeps_details;  // whether to keep the events' details
  analyzer_sink sink{*this};
  // All text that the plugin gives for this run is checked for UTF-8 here, and only here.
  analyzer::TextDecoder decoder;

  std::string text(analyzer_text bytes);
  // Returns whether the run is being watched, and its job has not ended yet.
  bool is_growing() const;

  std::shared_mutex mutex;   // guards all below while the plugin runs
  analyzer::Run model;       // its records stay in `sink` until `parse` returns
  analyzer::EntryPtr input;  // if the plugin named one
  std::vector<OpenTable> tables;
  analyzer::Spool classic;
  std::map<std::string, OpenFile> classic_files;
};

// Finishes the plugin's own reports, once `parse` has returned.
std::vector<analyzer::Table> take_tables(analyzer_run& run);
