// The little that a fleet keeps of each run. All figures are integers, so that a summary which was
// written and read again merges to the same result. docs/fleet.md describes them.
#pragma once

#include <variant>

#include "model/result.hpp"

namespace analyzer::fleet {

using Amount = std::optional<std::int64_t>;

// A run's warnings and critical findings of one kind. The costliest speaks for them.
struct Loss {
  std::string kind;
  Severity severity = Severity::warning;  // the greatest
  Amount slot_ns;
  std::string message;
  std::string advice;
};

struct GroupTime {
  std::string key;
  std::int64_t total_ns = 0;
};

// What one machine did in a run.
struct HostShare {
  std::string name;
  std::int64_t tasks = 0;
  std::int64_t failed = 0;
  Amount percent_of_peers;  // of its tasks' durations, if it was found slow
  Amount lost_slot_ns;      // by that
};

struct RunSummary {
  std::string name;
  bool named_by_path = false;  // the input records no name of the job
  std::string job_key;         // where the input says which job it is a run of
  std::string identity;        // where it says which run it is: the same for all its copies
  bool restarted = false;
  bool complete = true;
  Outcome outcome = Outcome::unknown;
  std::string cause;
  Amount start_ns;  // since 1970
  Amount wall_ns;
  Amount tasks;
  Amount failed;
  Amount slot_ns;
  std::int64_t warnings = 0;
  std::string warning;            // the first
  std::vector<Loss> losses;       // costliest first
  std::vector<GroupTime> groups;  // the costliest few
  std::vector<HostShare> hosts;
};

enum class ErrorKind : std::uint8_t { unreadable, plugin_fault, unclaimed };

inline std::string_view name_of(ErrorKind kind) {
  constexpr std::string_view names[] = {"unreadable", "plugin_fault", "unclaimed"};
  return names[static_cast<int>(kind)];
}

struct Error {
  ErrorKind kind = ErrorKind::unreadable;
  std::string reason;  // names the file itself
};

// One run, or one input that gave none.
struct Record {
  std::string id;  // the same whenever, and wherever, this input is read
  std::string input;
  std::int64_t number = 0;  // among the records of its unit
  std::string plugin;       // empty if none is concerned
  std::variant<RunSummary, Error> content;
};

RunSummary summary_of(const RunResult& run);

// `reason` gets the input's path in front, unless it starts with that.
Record error_record(const std::string& input, ErrorKind kind, std::string reason,
                    const std::string& plugin = "");

// Short, and unique to these parts.
std::string id_of(const Strings& parts);

// What its findings cost together, and no more than it had. Null where its slot time is unknown.
Amount lost_slot_ns(const RunSummary& run);

}  // namespace analyzer::fleet
