// Finds and reads a file job store, of any layout since Toil 3.21. It never writes, so it works
// beside a running leader, and it never walks files/, which can hold terabytes. Only a watch reads
// jobs/.
#pragma once

#include <optional>

#include "toil/records.hpp"

namespace toil {

struct StoreLayout {
  std::optional<sdk::Entry> top;  // unknown for a stats folder at the top of an archive
  std::optional<sdk::Entry> stats;
};

// Returns nullopt unless the folder is a job store or a job store's stats folder.
std::optional<StoreLayout> find_store(const sdk::Entry& folder);

// Returns true if Toil created `entry`, which is in a store or in its stats folder.
bool belongs_to_store(const sdk::Entry& folder, const sdk::Entry& entry);

// Returns true if the name is "stats" and 32 hex digits, with or without ".new".
bool has_stats_name(const sdk::Entry& file);

// The kinds of record that were found for a run.
struct RecordsFound {
  bool jobs = false;
  bool leader = false;
  bool failed_workers = false;
};

// Warns if the run has no job records or no leader record.
void warn_if_incomplete(const sdk::Entry& input, RecordsFound found, sdk::Sink& sink);

// `input` is the entry that the user named.
Store read_store(const StoreLayout& layout, const sdk::Entry& input, bool keep_messages,
                 sdk::Sink& sink);

}  // namespace toil
