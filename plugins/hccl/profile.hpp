#pragma once

#include "hccl/communication_file.hpp"
#include "hccl/step_times.hpp"

namespace hccl {

// The files of one run that hold records or links.
struct Profile {
  // It warns of each file that is missing or unusable, and throws if that leaves none.
  Profile(const sdk::Unit& unit, sdk::Sink& warnings);

  bool has_records() const;
  bool has_matrix() const;

  sdk::Entry input;
  std::optional<CommunicationFile> merged_records, merged_matrix;
  // By rank. Empty where both merged files are there, as those win.
  std::vector<CommunicationFile> rank_files;
  std::optional<sdk::Entry> groups;
  std::vector<sdk::Entry> metadata;
  std::vector<StepFile> step_files;  // the merged one, or else the ranks'
};

}  // namespace hccl
