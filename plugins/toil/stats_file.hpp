#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toil/records.hpp"

namespace toil {

// Reads stats files, one after another.
class StatsFileReader {
 public:
  explicit StatsFileReader(bool keep_messages);

  // A file that is not whole JSON gives none and a warning, as `toil stats` skips it too. One that
  // cannot be opened throws.
  std::optional<StatsFile> read(const sdk::Entry& entry, sdk::Sink& sink);

 private:
  void describe_jobs(json::Node& job);
  void describe_worker(json::Node& worker, bool keep_messages);
  void describe_usage(json::Node& node, Usage& usage);
  void figure_into(json::Node& parent, std::string_view key, std::optional<double>& figure);

  json::Node root_;
  json::Reader reader_{root_};
  StatsFile file_;
  Job job_;
  Message message_;
  std::optional<double> jobs_run_;
  bool named_ = false;
  bool recognised_ = false;
  std::size_t unnamed_jobs_ = 0;
  std::vector<std::string> bad_figures_;
};

}  // namespace toil
