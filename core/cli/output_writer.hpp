// From a result to standard output or the user's files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"
#include "engine/messages.hpp"
#include "render/formats.hpp"

namespace analyzer {

constexpr std::string_view own_reports_stay_whole =
    "--where and --group-by leave a plugin's own reports whole";

// For output that is made of events, where a run has tasks that are none.
void note_missing_events(Result& result);

// Decides the format, the reports and the destination from the command line, before any work.
class Delivery {
 public:
  enum class Subject { runs, comparison, list, fleet };

  // Throws UsageError where the options contradict each other.
  Delivery(const Context& context, const std::optional<PluginInfo>& plugin,
           Subject subject = Subject::runs);

  const ReportSelection& wanted() const { return wanted_; }

  // Sorts and cuts the tables. Throws UsageError for a column that none of them has.
  void arrange(Result& result) const;
  // It refuses to replace any of the `inputs`. A failure to write joins the result's errors.
  void deliver(Result& result, const Strings& inputs) const;
  void deliver_list(const Table& table, const Strings& inputs = {}, const Result& read = {}) const;
  // Throws UsageError for a column of --order-by that none of the wanted tables has.
  void check_order_of(const FleetReport& report) const;
  // A failure to write joins the errors of `said`.
  void deliver_fleet(FleetReport report, const Strings& inputs, Result& said) const;
  // Whether a comparison comes with all the reports of its runs.
  bool holds_whole_runs() const { return format_.is_one_piece; }
  // Whether the user left the form of the output to the command.
  bool is_default() const { return !line_.format && !path_; }

 private:
  const Format& choose_format(const std::optional<PluginInfo>& plugin) const;
  void check_options() const;
  // Whether it is a summary for people, which sums up the rows that it leaves out.
  bool is_screen() const;
  Strings default_reports() const;
  Strings fleet_reports() const;
  void render_fleet(const FleetReport& report, Output& out) const;
  void write_to_file(const Result& result, const Strings& inputs, Outputs& outputs) const;
  // Returns the paths of the files that it wrote.
  Strings write_to_folder(const Result& result, const Strings& inputs, Outputs& outputs) const;
  void remove_earlier_tables(const Strings& written, const Strings& inputs,
                             const Result& read) const;
  void render(const Result& result, Output& out) const;

  const CommandLine& line_;
  Catalog& catalog_;
  Subject subject_;
  std::optional<std::string> path_;
  bool to_folder_;
  const Format& format_;
  ReportSelection wanted_;
};

}  // namespace analyzer
