// The folder that the profiler writes for one rank: <host>_<pid>_<timestamp>_ascend_pt.
#pragma once

#include "hccl/records.hpp"

namespace hccl {

using Entries = std::vector<sdk::Entry>;

// Finds a file by name, ignoring a compression suffix that the user may have added.
std::optional<sdk::Entry> file_named(const Entries& entries, std::string_view name);

// Returns the rank from the name of a file profiler_info_<rank>.json in the listing.
std::optional<Rank> rank_of(const Entries& listing);

// `part` is a rank's folder or the output folder inside it. Returns the rank's folder.
sdk::Entry rank_folder_of(const sdk::Entry& part);
// Returns the <timestamp> in the folder's name, or nullopt if it has none.
sdk::Figure timestamp_of(const sdk::Entry& rank_folder);

struct RankFolder {
  // `part` is a rank's folder or the output folder inside it.
  explicit RankFolder(const sdk::Entry& part);

  sdk::Entry folder;
  Entries listing;
  bool has_output_folder;
  // The output folder's entries or, if it is absent, `listing`: users copy the files up a level.
  Entries outputs;
  std::optional<Rank> rank;
  sdk::Figure timestamp;
};

}  // namespace hccl
