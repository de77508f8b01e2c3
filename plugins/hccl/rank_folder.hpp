#pragma once

#include "hccl/records.hpp"

namespace hccl {

using Entries = std::vector<sdk::Entry>;

// The user may have compressed it.
std::optional<sdk::Entry> file_named(const Entries& entries, std::string_view name);

// From the name of profiler_info_<rank>.json.
std::optional<Rank> rank_of(const Entries& listing);

// The rank's folder, given that or the output folder within it.
sdk::Entry rank_folder_of(const sdk::Entry& part);
// The <timestamp> in the folder's name, if it has one.
sdk::Figure timestamp_of(const sdk::Entry& rank_folder);

// What the profiler leaves for one rank: <host>_<pid>_<timestamp>_ascend_pt.
struct RankFolder {
  // Of that folder, or of the output folder within it.
  explicit RankFolder(const sdk::Entry& part);

  sdk::Entry folder;
  Entries listing;
  bool has_output_folder;
  Entries outputs;  // without that folder, the listing: users copy the files up a level
  std::optional<Rank> rank;
  sdk::Figure timestamp;
};

}  // namespace hccl
