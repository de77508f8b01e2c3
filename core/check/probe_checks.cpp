// Checks that `probe` claims the plugin's samples and nothing else.
#include <optional>

#include <fmt/format.h>

#include "base/files.hpp"
#include "check/checks.hpp"

namespace analyzer {
namespace {

using namespace std::string_view_literals;

// Unrelated files that may lie in any folder of logs.
constexpr std::pair<std::string_view, std::string_view> stray_files[] = {
    {"empty", ""},
    {"notes.txt", "The nightly run was slow again.\nAsk whether the disks were full.\n"},
    {"server.log", "2024-05-01 12:00:00 INFO started\n2024-05-01 12:00:07 WARN retrying\n"},
    {"prices.csv", "fruit,price\napple,3\npear,4\n"},
    {"prices.tsv", "fruit\tprice\napple\t3\npear\t4\n"},
    {"settings.json", R"({"colour": "blue", "sizes": [1, 2]})"},
    {"list.json", R"([{"colour": "blue"}, {"colour": "red"}])"},
    {"lines.jsonl", "{\"colour\": \"blue\"}\n{\"colour\": \"red\"}\n"},
    {"settings.xml", "<?xml version=\"1.0\"?>\n<settings><colour>blue</colour></settings>\n"},
    {"run.sh", "#!/bin/sh\n# Starts the job.\nexec job\n"},
    {"picture.png", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x02\0\0\0"sv},
};

std::optional<CheckResult> failed_probe(const CheckSettings& settings, const Scan& scanned) {
  const auto own =
      std::ranges::find(scanned.faulty_plugins, settings.plugin.name, &FaultyPlugin::name);
  if (own == scanned.faulty_plugins.end()) return std::nullopt;
  return CheckResult{
      CheckResult::failed, "it " + own->first_fault,
      "probe sees every file and folder of every user, so it may assume nothing of one. To see "
      "where it fails: " +
          debugger_command(settings.plugin, scanned.inputs.front().input)};
}

std::optional<CheckResult> wrong_claim(const CheckSettings& settings, const std::string& input,
                                       const PluginInfo* owner) {
  const Scan scanned = PluginRunner(settings).probe(input, owner);
  if (auto failure = failed_probe(settings, scanned)) return failure;
  Strings taken;
  for (const Claim& claim : scanned.inputs.front().claims) {
    if (claim.plugin == settings.plugin.name) taken.push_back(claim.path);
  }
  // For these files, an error can only be a tie between two plugins.
  for (const Skipped& each : scanned.inputs.front().skipped) {
    if (each.kind == Skipped::error) taken.push_back(each.path);
  }
  if (taken.empty()) return std::nullopt;
  return CheckResult{
      CheckResult::failed,
      "it claims " + taken.front() + (owner ? ", which is for the plugin " + owner->name : ""),
      is_mapping_file(settings.plugin.path)
          ? "Add columns that only your format has to input.has_columns."
          : "Go by content that only your format has, and return ANALYZER_CONFIDENCE_NONE "
            "otherwise. If another plugin knows a file better, return less than it does."};
}

// A plugin may replace a shipped mapping for the same format, and then claims its sample with good
// reason. Only the plugin's own samples can show that the formats differ.
bool may_replace(const CheckSettings& settings, const PluginInfo& other) {
  if (!is_mapping_file(other.path)) return false;
  const CheckSettings of_other{.plugin = other, .limits = settings.limits};
  const auto other_claims = [&](const std::string& sample) {
    return !PluginRunner(of_other).probe(sample).inputs.front().claims.empty();
  };
  return settings.samples.empty() || std::ranges::any_of(settings.samples, other_claims);
}

}  // namespace

CheckResult check_accepts(const CheckSettings& settings) {
  for (const std::string& sample : settings.samples) {
    const Scan scanned = PluginRunner(settings).probe(sample);
    if (const auto failure = failed_probe(settings, scanned)) return *failure;
    const InputScan& found = scanned.inputs.front();
    if (!found.claims.empty()) continue;
    return {
        CheckResult::failed,
        found.unclaimed
            ? fmt::format("it claims nothing in {}, which is {}", sample, found.unclaimed->content)
            : found.skipped.at(0).reason,
        is_mapping_file(settings.plugin.path)
            ? "List some of the sample's columns in input.has_columns, or users will always need "
              "--plugin."
            : "Return ANALYZER_CONFIDENCE_LIKELY or more from probe for the file or folder that "
              "makes a run, or users will always need --plugin."};
  }
  return {CheckResult::passed, "probe claims each sample"};
}

CheckResult check_declines(const CheckSettings& settings) {
  // The files are probed through their folder, where a plugin may recognise one that it cannot use.
  TempFolder strays;
  std::filesystem::create_directory(strays.path() + "/folder");
  for (const auto& [name, bytes] : stray_files) {
    write_file(path_below(strays.path(), std::string(name)), bytes);
  }
  if (const auto verdict = wrong_claim(settings, strays.path(), nullptr)) {
    strays.keep();
    return *verdict;
  }
  std::size_t other_formats = 0;
  for (const OtherFormat& other : settings.other_formats) {
    if (may_replace(settings, other.plugin)) continue;
    if (const auto verdict = wrong_claim(settings, other.sample, &other.plugin)) return *verdict;
    ++other_formats;
  }
  return {CheckResult::passed, fmt::format("probe leaves {} stray files and {} other formats alone",
                                           std::size(stray_files), other_formats)};
}

}  // namespace analyzer
