// Declares the individual conformance checks, and the helpers that they share.
#pragma once

#include <cstdlib>
#include <filesystem>

#include "base/errors.hpp"
#include "check/conformance.hpp"
#include "engine/engine.hpp"
#include "engine/scanner.hpp"

namespace analyzer {

CheckResult check_descriptor(const CheckSettings& settings);
CheckResult check_symbols(const CheckSettings& settings);

CheckResult check_accepts(const CheckSettings& settings);
CheckResult check_declines(const CheckSettings& settings);

CheckResult check_reports(const CheckSettings& settings);
CheckResult check_repeatable(const CheckSettings& settings);
CheckResult check_jobs(const CheckSettings& settings);

CheckResult check_empty(const CheckSettings& settings);
CheckResult check_cut(const CheckSettings& settings);
CheckResult check_corrupt(const CheckSettings& settings);

// Runs the plugin as `analyzer --plugin` would, in workers of its own.
class PluginRunner {
 public:
  explicit PluginRunner(const CheckSettings& settings, unsigned cores = 1);

  // Scans `input` with the plugin alone, or in competition with `rival`.
  Scan probe(const std::string& input, const PluginInfo* rival = nullptr);
  // Builds all reports, and then the classic layout if the plugin has one.
  Result analyse(const std::string& input);

 private:
  Result analyse(const std::string& input, const ReportSelection& wanted);

  const PluginInfo& plugin_;
  Engine engine_;
};

// A folder under $TMPDIR for generated inputs. The destructor removes it unless keep() was called.
class TempFolder {
 public:
  TempFolder() {
    if (!::mkdtemp(path_.data())) throw errno_error(path_);
  }
  TempFolder(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    if (!kept_) std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  void keep() { kept_ = true; }

 private:
  std::string path_ = absolute(std::filesystem::temp_directory_path()) / "analyzer-check-XXXXXX";
  bool kept_ = false;
};

// Returns a command that reproduces a failure in a debugger.
std::string debugger_command(const PluginInfo& plugin, const std::string& input);

}  // namespace analyzer
