// What the parent asks of a worker, and what comes back. All are aggregates, for wire.hpp.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fleet/summary.hpp"
#include "input/entry.hpp"
#include "model/report_selection.hpp"
#include "model/result.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer {

struct DescribeRequest {
  using Reply = PluginInfo;
  std::string library;
};

struct Claim {
  std::string library;  // empty for a saved result
  Address address;
  std::string path;
  std::string input;      // the INPUT in which it was found
  bool forced = false;    // the chosen plugin gets it without having claimed it
  Strings exported_from;  // of a trace that analyzer wrote: the plugins that read its runs
};

// The entries that one `parse` gets.
struct Unit {
  std::string library;  // empty for a saved result
  std::vector<Address> entries;
  std::string path;  // of the first entry

  bool is_saved() const { return library.empty(); }
};

// For a plugin that has no `locate`.
inline Unit unit_of(const Claim& claim) { return {claim.library, {claim.address}, claim.path}; }

struct ReportSelection {
  Strings named;    // by the user, so that one that is unavailable is an error
  Strings implied;  // by the output format
  Strings tables;   // by a query, under their names in SQL
  bool all = false;
  bool notes_on_gaps = true;  // under `all`, for each report that is unavailable
  bool classic = false;
  ReportOptions options;
  bool files_read = false;  // the list of them, for whoever is about to write a file
};

struct Located {
  std::vector<Unit> units;
  std::vector<InputError> errors;
};

struct LocateRequest {
  using Reply = Located;
  std::string library;
  OptionValues options;
  ReportSelection wanted;
  std::vector<Claim> claims;
  bool in_fleet = false;
};

struct AnalyseRequest {
  using Reply = Result;
  Unit unit;
  OptionValues options;
  ReportSelection wanted;
  unsigned threads = 1;
};

// A file or folder that gives no run.
struct Skipped {
  enum Kind : std::uint8_t {
    stray,
    counted_elsewhere,  // a link to something that the walk reaches, or another INPUT
    saved_result,
    exported_trace,
    unreadable,  // it may be a run
    damaged_archive,
    error,  // it was named and cannot be read, or it passes a limit, or plugins tie on it
    plugin_fault,
  };

  std::string path;
  Kind kind = stray;
  std::string reason;  // it may start with the path
  std::string plugin;  // the one that is concerned, if any
  Fault fault = Fault::none;
};

// An INPUT that no plugin claims as a whole.
struct UnclaimedInput {
  Address address;
  std::string path;
  std::string content;  // what it looks like, for a message
};

// What a worker makes of one file or folder. For an archive, that covers all its members.
struct Sight {
  std::string resolved_path;  // where the path was a plugin's locator
  Strings children;           // the names to look at next
  Strings links;              // those of them that are symbolic links
  std::vector<Claim> claims;
  std::vector<Unit> units;  // that are whole already
  std::vector<Skipped> skipped;
  std::optional<UnclaimedInput> unclaimed;
  bool needs_neighbours = false;  // a plugin looked beside the file
};

struct Sights {
  std::vector<Sight> of_paths;
  bool lasting = true;  // the same files would give the same again
};

// An entry that a plugin is not asked about, since it fails on it.
struct Spared {
  std::string library;
  std::string path;

  bool operator==(const Spared&) const = default;
};

struct LookRequest {
  using Reply = Sights;
  Strings libraries;
  OptionValues options;
  Strings paths;
  bool are_named = false;  // by the user
  bool in_fleet = false;
  std::vector<Spared> spared;
};

struct Summaries {
  std::vector<fleet::Record> records;
  Strings paths_outside;  // of the unit, on which these depend too
  bool lasting = true;
};

struct SummariseRequest {
  using Reply = Summaries;
  Unit unit;
  std::string plugin;
  OptionValues options;
  unsigned threads = 1;
};

using Request =
    std::variant<DescribeRequest, LocateRequest, AnalyseRequest, LookRequest, SummariseRequest>;

struct Failure {
  std::string message;  // with a `library`, it reads on from "the plugin NAME"
  bool usage = false;
  Fault fault = Fault::none;
  bool timed_out = false;
  std::string library;  // of the plugin that is at fault, if any
  std::string entry;    // that it was looking at, if any
};

template <class Reply>
using Answer = std::variant<Failure, Reply>;

using AnyAnswer = std::variant<Failure, PluginInfo, Located, Result, Sights, Summaries>;

// For an Answer or an AnyAnswer.
template <class... Replies>
bool is_fault(const std::variant<Failure, Replies...>& answer) {
  const auto* failure = std::get_if<Failure>(&answer);
  return failure && failure->fault != Fault::none;
}

}  // namespace analyzer
