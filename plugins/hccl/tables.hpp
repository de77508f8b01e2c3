// The plugin's own reports, which are the tables that MindStudio Insight imports.
#pragma once

#include <set>

#include "hccl/records.hpp"
#include "hccl/roles.hpp"
#include "hccl/step_times.hpp"

namespace hccl {

std::vector<sdk::Report> declared_reports();

// Fills the tables that the user wants, and ignores rows for the others.
class Tables {
 public:
  Tables(const sdk::Call& call, sdk::Run& run);

  // Returns the same tables for another thread, whose rows go to `sink`. See Output::piece().
  Tables piece(sdk::Sink& sink) const;
  void merge(Tables& piece) { communicators_.merge(piece.communicators_); }

  bool wants_records() const { return times_ || groups_ || wants_transports(); }
  bool wants_transports() const { return bandwidths_ || sizes_; }
  bool wants_links() const { return matrix_.has_value(); }
  bool wants_steps() const { return steps_.has_value(); }
  bool wants_roles() const { return groups_.has_value(); }

  void add(const Operator& op, Rank rank, const Timing& timing);
  void add(const Operator& op, Rank rank, const Transport& transport);
  void add(const Operator& op, const Link& link);
  void add(const StepTime& time);
  // Call this after all timings were added.
  void write_groups(const Roles& roles);

 private:
  sdk::Sink* sink_;
  std::optional<sdk::Table> times_, bandwidths_, sizes_, matrix_, groups_, steps_;
  // Pairs of rank set and suffix. An operator's rows come together, so the last pair is cached.
  std::set<std::pair<std::string, std::string>> communicators_;
  std::pair<RankSet, std::string> last_communicator_;
};

}  // namespace hccl
