#include "toil/advice.hpp"

#include <cmath>

#include <fmt/format.h>

#include "toil/records.hpp"

namespace toil {
namespace {

using analyzer::sdk::Case;
using analyzer::sdk::is_one_of;

double figure_of(const Case& finding, std::string_view name) {
  return finding.evidence.number(name).value_or(0);
}

// Returns whichever of the three texts suits the workflow's language.
std::string in_language(const Case& finding, const std::string& python, const std::string& cwl,
                        const std::string& wdl) {
  const auto language = finding.run_attributes.text(language_attribute);
  if (language == "CWL") return cwl;
  return language == "WDL" ? wdl : python;
}

// Returns a sentence, or an empty string if the peak is unknown.
std::string peak_memory_of(const Case& finding) {
  const auto mib = finding.group_attributes.text(peak_memory_attribute);
  return mib ? fmt::format(" Its peak memory was {} MiB.", *mib) : "";
}

std::string set_cores(const Case& finding) {
  const double cores = figure_of(finding, "suggested_cores");
  return in_language(finding, fmt::format("Give the job cores={:.0f}", cores),
                     fmt::format("Set coresMin: {:.0f} in the tool's ResourceRequirement", cores),
                     fmt::format("Set cpu: {:.0f} in the task's runtime section", cores));
}

std::string spare_cores_advice(const Case& finding) {
  std::string advice = set_cores(finding) + ", or make its command use more threads.";
  const std::string by_default(finding.settings.text("defaultCores").value_or(""));
  if (number_in(by_default) == figure_of(finding, "requested_cores")) {
    advice += " It may only be inheriting --defaultCores=" + by_default + ".";
  }
  if (figure_of(finding, "mean_used_cores") < min_plausible_cores) {
    advice += " If it runs in Docker, measure first: Toil does not see that CPU time.";
  }
  // Toil records no memory request, so only the user can tell whether that is too large as well.
  return advice + peak_memory_of(finding);
}

std::string more_cores_advice(const Case& finding) {
  // Toil refuses to start a job that asks for more than --maxCores.
  const std::string limit(finding.settings.text("maxCores").value_or(""));
  const double max_cores = number_in(limit).value_or(0);
  if (max_cores > 0 && max_cores < figure_of(finding, "suggested_cores")) {
    return "Make its command use fewer threads, since --maxCores is " + limit + ".";
  }
  return set_cores(finding) + ", or make its command use fewer threads.";
}

std::string more_disk_advice(const Case& finding) {
  const double bytes = figure_of(finding, "suggested_bytes");
  // Toil uses a request to place jobs, and does not limit what a job writes.
  std::string free_space = "Point --workDir at a larger file system, or run fewer jobs at once.";
  if (bytes <= 0) return free_space;
  // Toil refuses to start a job that asks for more than --maxDisk.
  const double max_bytes =
      number_in(std::string(finding.settings.text("maxDisk").value_or(""))).value_or(0);
  if (max_bytes > 0 && max_bytes < bytes)
    return "Make the job write less, or raise --maxDisk and then the job's request.";
  const double mib = std::ceil(bytes / bytes_per_mib);
  const std::string raise = in_language(
      finding, fmt::format("Give the job disk=\"{:.0f}Mi\".", mib),
      fmt::format(
          "Raise tmpdirMin and outdirMin in the tool's ResourceRequirement to {:.0f} in all.", mib),
      fmt::format("Set disks: \"local-disk {:.0f} SSD\" in the task's runtime section.",
                  std::ceil(bytes / bytes_per_gb)));
  return figure_of(finding, "failed") > 0
             ? raise + " If no machine has that much, move --workDir to a larger file system."
             : raise;
}

// A restart loads each job from the store, with the request that it was created with.
std::string more_memory_advice(const Case& finding) {
  const double mib = std::ceil(figure_of(finding, "suggested_bytes") / bytes_per_mib);
  return in_language(finding, "Raise the job's memory= argument",
                     "Raise ramMin in the tool's ResourceRequirement",
                     "Raise memory in the task's runtime section") +
         (mib > 0 ? fmt::format(", to at least {:.0f} MiB.", mib) : ".") + peak_memory_of(finding) +
         " If its command has a limit of its own, such as Java's -Xmx, raise that too. With "
         "--restart, the job keeps its old request.";
}

std::string more_time_advice(const Case& finding) {
  const std::string or_split = ", or scatter its input over more jobs.";
  // This is how cwltool reports its own limit.
  if (analyzer::sdk::contains(finding.evidence.text("example").value_or(""),
                              "exceeded time limit of")) {
    return fmt::format("Raise timelimit in the tool's ToolTimeLimit, to {:.0f} at first{}",
                       std::ceil(figure_of(finding, "suggested_ns") / 1e9), or_split);
  }
  return (finding.settings.text("batchSystem") == "slurm"
              ? "Raise --slurmTime, or --time in TOIL_SLURM_ARGS"
              : "Raise the limit that the error names") +
         or_split;
}

std::string shortage_advice(const Case& finding) {
  if (finding.cause == "cores") return more_cores_advice(finding);
  if (finding.cause == "disk") return more_disk_advice(finding);
  return finding.cause == "time" ? more_time_advice(finding) : more_memory_advice(finding);
}

std::string failures_advice(const Case& finding) {
  const bool has_reason = finding.evidence.text("example").has_value();
  if (finding.cause != "job_failed") {
    return has_reason
               ? "Fix this error. `toil status --printLogs` shows the job's whole log."
               : "Look for the reason in the leader's log, since the store drops a job's log "
                 "when the job runs again. --writeLogs=FOLDER keeps the log of every failure.";
  }
  if (has_reason) {
    return "Fix this error, and run again with --restart, which keeps the finished jobs. "
           "`toil status --printLogs` shows the job's whole log.";
  }
  return fmt::format(
      "Look for the reason in the leader's log, or with `toil status --printLogs`. Once it is "
      "fixed, --restart keeps the finished jobs.{}",
      finding.settings.text("retryCount") == "0" ? " If it was chance, raise --retryCount from 0."
                                                 : "");
}

std::string skew_advice(const Case& finding) {
  std::string advice =
      "If its input is larger than the others', split that input over several jobs.";
  if (!finding.evidence.text("longest_tasks") &&
      finding.run_attributes.text(language_attribute) == "Python") {
    advice += " To see which input it is, give each job a unitName (name= in addChildJobFn).";
  }
  return advice;
}

// Returns advice that lets one worker run several jobs in a row, or an empty string.
std::string chaining_advice(const Case& finding) {
  // In CWL and WDL the runner arranges the jobs, and the user cannot.
  if (finding.run_attributes.text(language_attribute) != "Python") return "";
  if (finding.settings.text("disableChaining") == "True") {
    return " Drop --disableChaining, so that one worker can run several jobs in a row.";
  }
  return " A job that is the only successor of another runs in the same worker, if it asks for no "
         "more cores, memory or disk.";
}

std::string gaps_advice(const Case& finding) {
  constexpr std::string_view queues[] = {"slurm",      "lsf",    "grid_engine",
                                         "gridengine", "torque", "htcondor"};
  if (finding.evidence.text("activity") == "start_and_end") {
    return "The leader imports the inputs and exports the outputs itself. If they are large, keep "
           "them on the job store's file system. Otherwise give each run more to do.";
  }
  std::string advice =
      "Each step waits for a new worker to start, so merge short steps." + chaining_advice(finding);
  if (is_one_of(finding.settings.text("batchSystem").value_or(""), queues)) {
    advice +=
        " Gaps of minutes are usually the cluster's queue, which smaller requests pass sooner.";
  }
  return advice;
}

}  // namespace

std::string advise(const Case& finding) {
  if (finding.kind == "overprovisioned") return spare_cores_advice(finding);
  if (finding.kind == "underprovisioned") return shortage_advice(finding);
  if (finding.kind == "failures") return failures_advice(finding);
  if (finding.kind == "skew") return skew_advice(finding);
  if (finding.kind == "idle") return gaps_advice(finding);
  if (finding.kind != "tiny_tasks") return "";
  return "Let each job handle a batch of inputs, as Toil starts a worker for each." +
         (finding.settings.text("disableChaining") == "True" ? chaining_advice(finding) : "");
}

}  // namespace toil
