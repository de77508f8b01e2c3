#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/catalog.hpp"
#include "engine/messages.hpp"
#include "engine/scanner.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

// The parent's side of the work: from the INPUTs to units, and from those to a result. A bad input
// becomes an error in the result; only a UsageError is thrown.
class Pipeline {
 public:
  // With a `chosen` plugin, no other is asked, except to name the one that would fit.
  Pipeline(WorkerPool& pool, Catalog& catalog, std::optional<PluginInfo> chosen,
           OptionValues options = {}, ReportSelection wanted = {});

  // "." if the chosen plugin claims it or joins its children into one unit, or else its one child
  // that it claims. Several children come back as they are, for the message.
  Strings inputs_in_current_folder();
  // With no inputs, it leaves the finding to the chosen plugin's `locate`.
  std::vector<Unit> locate(const Strings& inputs);
  Result analyse(const std::vector<Unit>& units) &&;

  // Those that read any of the units.
  std::vector<PluginInfo> plugins_of(const std::vector<Unit>& units) const;

 private:
  const PluginInfo& plugin_of(const std::string& library) const;
  std::vector<Claim> claim(const Strings& inputs);
  // Unless it was chosen, a plugin that fails and claims nothing is dropped, as if it had not been
  // found.
  Scan scan_inputs(const Strings& inputs);
  // Turns what gave no run into errors, warnings and notes. Tells whether there was an error.
  bool explain_skipped(const InputScan& found);
  std::vector<Unit> units_of(const PluginInfo& plugin, std::vector<Claim> claims);
  bool make_one_unit(const std::vector<Claim>& claims);
  std::string not_recognised(const std::string& path, const std::string& seen) const;
  std::string better_plugin(const std::string& input);
  void add_error(const std::string& input, const Failure& failure);

  WorkerPool& pool_;
  Catalog& catalog_;
  bool chosen_;
  std::vector<PluginInfo> plugins_;
  OptionValues options_;
  ReportSelection wanted_;
  TextMap forced_;  // the INPUT of each path that the chosen plugin gets without having claimed it
  Result result_;
};

}  // namespace analyzer
