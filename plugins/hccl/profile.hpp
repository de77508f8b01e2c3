// Finds and checks the files of one run, given the unit that selection.hpp made for it. For each of
// records, matrix and step times, merged data wins over the ranks', and then text over a database.
#pragma once

#include "hccl/communication_file.hpp"
#include "hccl/step_times.hpp"

namespace hccl {

struct Profile {
  // Warns of each file that is missing or unusable, and throws if no file holds records, links or
  // step times.
  Profile(const sdk::Unit& unit, sdk::Sink& warnings);

  bool has_records() const;
  bool has_matrix() const;
  bool has_steps_by_rank() const { return !step_files.empty() && step_files.front().rank; }

  sdk::Entry input;
  bool is_lone_database = false;
  bool is_level0 = false;  // it has step times, and not even a damaged file of communication
  std::optional<CommunicationFile> merged_records, merged_matrix;
  // In order of rank. It is empty if both merged files exist, because those take precedence.
  std::vector<CommunicationFile> rank_files;
  std::vector<sdk::Entry> group_files;
  std::vector<sdk::Entry> metadata;
  std::vector<StepFile> step_files;  // the merged file, or else one for each rank
};

}  // namespace hccl
