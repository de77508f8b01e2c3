// From a result to standard output or the user's files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "formats.hpp"
#include "messages.hpp"

namespace analyzer {

// Decides the format, the reports and the destination from the command line, before any work.
class Delivery {
 public:
  // Throws UsageError where the options contradict each other.
  Delivery(const CommandLine& line, const std::optional<PluginInfo>& plugin);

  const Wanted& wanted() const { return wanted_; }

  // Sorts and cuts the tables. Throws UsageError for a column that none of them has.
  void arrange(Result& result) const;
  // It refuses to replace any of the `inputs`.
  void deliver(const Result& result, const Words& inputs) const;
  void deliver_list(const Table& table) const;
  // Whether the user left the form of the output to the command.
  bool is_default() const { return !line_.format && !path_; }

 private:
  const Format& choose_format(const std::optional<PluginInfo>& plugin) const;
  bool is_screen() const;
  void render(const Result& result, const std::optional<std::string>& path) const;

  const CommandLine& line_;
  std::optional<std::string> path_;
  bool to_folder_;
  const Format& format_;
  Wanted wanted_;
};

}  // namespace analyzer
