// Finds and checks the files of one run, given the unit that selection.hpp made for it.
#pragma once

#include "hccl/communication_file.hpp"
#include "hccl/step_times.hpp"

namespace hccl {

struct Profile {
  // Warns of each file that is missing or unusable, and throws if no file holds records or links.
  Profile(const sdk::Unit& unit, sdk::Sink& warnings);

  bool has_records() const;
  bool has_matrix() const;

  sdk::Entry input;
  std::optional<CommunicationFile> merged_records, merged_matrix;
  // In order of rank. It is empty if both merged files exist, because those take precedence.
  std::vector<CommunicationFile> rank_files;
  std::optional<sdk::Entry> groups;
  std::vector<sdk::Entry> metadata;
  std::vector<StepFile> step_files;  // the merged file, or else one for each rank
};

}  // namespace hccl
