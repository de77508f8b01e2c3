// Whether `probe` claims what it should, and nothing else.
#include <optional>

#include <fmt/format.h>

#include "checks.hpp"
#include "files.hpp"
#include "work_folder.hpp"

namespace analyzer {
namespace {

using namespace std::string_view_literals;

// What lies about in any folder of logs.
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

Verdict failed_probe(const Examination& examination, const Failure& failure,
                     const std::string& input) {
  return {Verdict::failed, (failure.library.empty() ? "" : "it ") + failure.message,
          "probe sees every file and folder of every user, so it may assume nothing of one. To see "
          "where it fails: " +
              debugger_command(examination.plugin, input)};
}

std::optional<Verdict> trespass(const Examination& examination, const std::string& input,
                                const PluginInfo* owner) {
  const auto answer = Trial(examination).probe(input, owner);
  if (const auto* failure = std::get_if<Failure>(&answer)) {
    if (owner && failure->library == owner->path) return std::nullopt;
    return failed_probe(examination, *failure, input);
  }
  const auto& found = std::get<Claims>(answer);
  Words taken;
  for (const Claim& claim : found.claims) {
    if (claim.library == examination.plugin.path) taken.push_back(claim.path);
  }
  for (const InputError& tie : found.errors) taken.push_back(tie.input);
  if (taken.empty()) return std::nullopt;
  return Verdict{
      Verdict::failed,
      "it claims " + taken.front() + (owner ? ", which is for the plugin " + owner->name : ""),
      "Go by content that only your format has, and return ANALYZER_CONFIDENCE_NONE otherwise. If "
      "another plugin knows a file better, return less than it does."};
}

}  // namespace

Verdict check_accepts(const Examination& examination) {
  for (const std::string& sample : examination.samples) {
    const auto answer = Trial(examination).probe(sample);
    if (const auto* failure = std::get_if<Failure>(&answer)) {
      return failed_probe(examination, *failure, sample);
    }
    const auto& found = std::get<Claims>(answer);
    if (!found.claims.empty()) continue;
    return {Verdict::failed,
            fmt::format("it claims nothing in {}, which is {}", sample, found.seen),
            "Return ANALYZER_CONFIDENCE_LIKELY or more from probe for the file or folder that "
            "makes a run, or users will always need --plugin."};
  }
  return {Verdict::passed, "probe claims each sample"};
}

Verdict check_declines(const Examination& examination) {
  // In a folder, a plugin may still know of a file that it cannot use.
  WorkFolder strays;
  std::filesystem::create_directory(strays.path() + "/folder");
  for (const auto& [name, bytes] : stray_files) {
    write_file(path_below(strays.path(), std::string(name)), bytes);
  }
  if (const auto verdict = trespass(examination, strays.path(), nullptr)) {
    strays.keep();
    return *verdict;
  }
  for (const Neighbour& other : examination.neighbours) {
    if (const auto verdict = trespass(examination, other.sample, &other.plugin)) return *verdict;
  }
  return {Verdict::passed, fmt::format("probe leaves {} stray files and {} other formats alone",
                                       std::size(stray_files), examination.neighbours.size())};
}

}  // namespace analyzer
