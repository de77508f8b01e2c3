// Finds and reads a file job store, of any layout since Toil 3.21. It only ever reads, so it works
// beside a running leader, and it never lists jobs/ or files/, which can hold terabytes.
#pragma once

#include <optional>

#include "toil/records.hpp"

namespace toil {

struct StoreLayout {
  std::optional<sdk::Entry> top;  // unknown for a stats folder at the top of an archive
  std::optional<sdk::Entry> stats;
};

// None unless the folder is a job store or the stats folder of one.
std::optional<StoreLayout> find_store(const sdk::Entry& folder);

// Whether an entry of a store, or of its stats folder, is Toil's own.
bool belongs_to_store(const sdk::Entry& folder, const sdk::Entry& entry);

// Whether it is named as Toil names a stats file.
bool has_stats_name(const sdk::Entry& file);

// The kinds of record that a run left.
struct Evidence {
  bool jobs = false;
  bool leader = false;
  bool failed_workers = false;
};

// Says why the figures are empty or partial, if they are.
void warn_of_gaps(const sdk::Entry& input, Evidence found, sdk::Sink& sink);

// `input` is the entry that the user named.
Store read_store(const StoreLayout& layout, const sdk::Entry& input, bool keep_messages,
                 sdk::Sink& sink);

}  // namespace toil
