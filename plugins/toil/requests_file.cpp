#include "toil/requests_file.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "toil/advice.hpp"
#include "toil/job_types.hpp"
#include "toil/records.hpp"

namespace toil {
namespace {

using analyzer::sdk::as_comment;
using analyzer::sdk::as_comments;
using analyzer::sdk::in_quotes;
using analyzer::sdk::Suggestion;
using analyzer::sdk::Tuning;

// Returns 0 unless the text is a positive number.
double amount_in(std::string_view text) {
  return std::max(0.0, number_in(std::string(text)).value_or(0));
}

double mebibytes(double bytes) { return std::ceil(bytes / bytes_per_mib); }

// One request of a job. Where several steps run one tool, the greatest counts.
struct Request {
  double amount = 0;
  std::string reason;       // empty for a request that stays as it was
  bool is_unknown = false;  // a step's use was not measured, so no value is safe

  void add(const Suggestion& each) {
    const double suggested = amount_in(each.suggested);
    if (is_unknown || (suggested > 0 && suggested <= amount)) return;
    is_unknown = suggested == 0;
    amount = suggested;
    reason = each.reason;
  }
};

struct Requests {
  Request cores, memory, disk;
};

// Returns the reason as a comment, followed by the line if the request has a value.
std::string entry(const Request& request, std::string_view indent, const std::string& line) {
  return as_comment(request.reason, fmt::format("{}# ", indent)) +
         (request.amount > 0 ? fmt::format("{}{}\n", indent, line) : "");
}

std::string same_name(std::string_view label) { return std::string(label); }

// Turns "CWLJob main.cwl.align.bwa.cwl" into "bwa.cwl". A tool that has an id of its own, or is
// written inside the workflow, keeps the step's whole name.
std::string cwl_tool_of(std::string_view label) {
  label.remove_prefix(label.find(' ') + 1);
  constexpr std::string_view extension = ".cwl";
  if (!label.ends_with(extension)) return std::string(label.substr(0, label.find("._:")));
  return std::string(label.substr(label.substr(0, label.size() - extension.size()).rfind('.') + 1));
}

std::string wdl_task_of(std::string_view label) {
  return std::string(label.substr(0, label.rfind(".command")));
}

using RequestsByName = std::map<std::string, Requests>;

RequestsByName requests_of(const Tuning& tuning, std::string (*name_of)(std::string_view label)) {
  std::vector<std::string_view> groups;
  for (const Suggestion& each : tuning.suggestions) groups.push_back(each.group);
  const JobTypes types = describe_job_types(groups);
  RequestsByName all;
  for (const Suggestion& each : tuning.suggestions) {
    Requests& requests = all[name_of(types.at(each.group).label)];
    if (each.setting == "requested_cores") requests.cores.add(each);
    if (each.setting == "requested_memory") requests.memory.add(each);
    if (each.setting == "requested_disk") requests.disk.add(each);
  }
  return all;
}

// Python reads a file's encoding from its first two lines, so they hold no text of the input.
std::string python_module(const Tuning& tuning) {
  std::string text =
      "# Save this as tuned.py beside the workflow. Give each job its entry, in place of its own\n"
      "# requests. A value without a comment is what the job requested before.\n"
      "#   from tuned import REQUESTS\n"
      "#   job.addChildJobFn(align, sample, **REQUESTS[\"align\"])\n" +
      as_comments(tuning.summary) + "\nREQUESTS = {\n";
  constexpr std::string_view indent = "        ";
  for (const auto& [name, each] : requests_of(tuning, same_name)) {
    text +=
        fmt::format("    {}: {{\n{}{}{}    }},\n", in_quotes(name),
                    entry(each.cores, indent, fmt::format("\"cores\": {:g},", each.cores.amount)),
                    entry(each.memory, indent,
                          fmt::format("\"memory\": \"{:.0f}Mi\",", mebibytes(each.memory.amount))),
                    entry(each.disk, indent,
                          fmt::format("\"disk\": \"{:.0f}Mi\",", mebibytes(each.disk.amount))));
  }
  return text + "}\n";
}

// Toil requests the sum of a tool's two folders as its disk.
std::string cwl_requirement(const Requests& each, std::string_view indent) {
  const double half_mib = mebibytes(each.disk.amount / 2);
  return entry(each.cores, indent, fmt::format("coresMin: {:g}", each.cores.amount)) +
         entry(each.memory, indent, fmt::format("ramMin: {:.0f}", mebibytes(each.memory.amount))) +
         entry(each.disk, indent,
               fmt::format("tmpdirMin: {0:.0f}\n{1}outdirMin: {0:.0f}", half_mib, indent));
}

// An override replaces a tool's whole ResourceRequirement, so it needs both cores and memory.
std::string cwl_overrides(const Tuning& tuning) {
  std::string overrides, by_hand;
  for (const auto& [name, each] : requests_of(tuning, cwl_tool_of)) {
    if (name.ends_with(".cwl") && each.cores.amount > 0 && each.memory.amount > 0) {
      overrides += fmt::format("  {}:\n    requirements:\n      ResourceRequirement:\n{}",
                               in_quotes(name), cwl_requirement(each, "        "));
    } else {
      by_hand +=
          as_comments({fmt::format("For {}, edit the tool's own ResourceRequirement:", name)}) +
          cwl_requirement(each, "#   ");
    }
  }
  return as_comment(
             "Save this as tuned.yml, and run toil-cwl-runner with --overrides tuned.yml. Toil "
             "records only the name of a tool's file, and ignores an entry that matches no tool. "
             "So "
             "if a tool is not beside the workflow, put its folder in front of its name.") +
         as_comments(tuning.summary) +
         "\ncwltool:overrides:" + (overrides.empty() ? " {}\n" : "\n") + overrides + by_hand;
}

// Toil does not let the file of inputs override a task's runtime section.
std::string wdl_sections(const Tuning& tuning) {
  std::string text = as_comment("Put these lines into the runtime section of each call's task.") +
                     as_comments(tuning.summary);
  for (const auto& [name, each] : requests_of(tuning, wdl_task_of)) {
    text += fmt::format(
        "\n{}runtime {{\n{}{}{}}}\n", as_comment("The call " + name),
        entry(each.cores, "  ", fmt::format("cpu: {:.0f}", std::ceil(each.cores.amount))),
        entry(each.memory, "  ",
              fmt::format("memory: \"{:.0f} MiB\"", mebibytes(each.memory.amount))),
        entry(each.disk, "  ",
              fmt::format("disks: \"local-disk {:.0f} SSD\"",
                          std::ceil(each.disk.amount / bytes_per_gb))));
  }
  return text;
}

double greatest(const Tuning& tuning, std::string_view setting) {
  double most = 0;
  for (const Suggestion& each : tuning.suggestions) {
    if (each.setting == setting) most = std::max(most, amount_in(each.suggested));
  }
  return most;
}

// Toil has one time limit for all jobs, and refuses a job that asks for more than its maximum.
std::string options_of_run(const Tuning& tuning) {
  std::string text;
  const double minutes = std::ceil(greatest(tuning, "requested_time") / 60e9);
  if (minutes > 0 && tuning.settings.text("batchSystem") == "slurm") {
    text += as_comments({fmt::format(
        "The time limit --slurmTime={:02.0f}:{:02.0f}:00 leaves room for the longest job.",
        std::floor(minutes / 60), std::fmod(minutes, 60))});
  }
  for (const auto& [setting, option] :
       {std::pair("requested_cores", "maxCores"), std::pair("requested_memory", "maxMemory"),
        std::pair("requested_disk", "maxDisk")}) {
    const double limit = amount_in(tuning.settings.text(option).value_or(""));
    if (limit <= 0 || greatest(tuning, setting) <= limit) continue;
    text +=
        as_comments({fmt::format("Raise --{} to {:.0f} too, or Toil will refuse these requests.",
                                 option, std::ceil(greatest(tuning, setting)))});
  }
  return text;
}

}  // namespace

std::string write_requests(const Tuning& tuning) {
  const auto language = tuning.run_attributes.text(language_attribute);
  const auto write = language == "CWL"   ? cwl_overrides
                     : language == "WDL" ? wdl_sections
                                         : python_module;
  return write(tuning) + options_of_run(tuning) + as_comments(tuning.other_causes);
}

}  // namespace toil
