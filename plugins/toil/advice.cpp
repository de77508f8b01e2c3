#include "toil/advice.hpp"

#include <cstdlib>

#include <fmt/format.h>

namespace toil {
namespace {

using analyzer::sdk::Case;

std::string cores_advice(const Case& finding) {
  // A container's processes are children of Docker's daemon, so Toil misses their CPU time.
  constexpr double min_plausible_cores = 0.1;
  const auto figure = [&](std::string_view name) {
    return finding.evidence.number(name).value_or(0);
  };
  std::string advice = fmt::format(
      "Give the job cores={0:.0f} (coresMin: {0:.0f} in CWL, cpu: {0:.0f} in WDL), or make its "
      "tool use more threads.",
      figure("suggested_cores"));
  const std::string by_default(finding.settings.text("defaultCores").value_or(""));
  if (std::strtod(by_default.c_str(), nullptr) == figure("requested_cores")) {
    advice += " It may only be inheriting --defaultCores=" + by_default + ".";
  }
  if (figure("mean_used_cores") < min_plausible_cores) {
    advice += " If it runs in Docker, measure first: Toil does not see that CPU time.";
  }
  return advice;
}

std::string failures_advice(const Case& finding) {
  const std::string_view look =
      "Toil records no reason here: see the leader's log, or `toil status --printLogs`.";
  if (finding.cause != "job_failed")
    return fmt::format("{} Check the job's memory and disk requirements too.", look);
  return fmt::format("{} Once it is fixed, --restart keeps the finished jobs.{}", look,
                     finding.settings.text("retryCount") == "0"
                         ? " If it was chance, raise --retryCount from 0."
                         : "");
}

}  // namespace

std::string advise(const Case& finding) {
  if (finding.kind == "overprovisioned") return cores_advice(finding);
  if (finding.kind == "failures") return failures_advice(finding);
  if (finding.kind == "skew") {
    return "Scatter the largest inputs over more jobs, or give those jobs more cores. "
           "--report=slowest names their workers.";
  }
  if (finding.kind != "tiny_tasks") return "";
  return fmt::format("Let each job handle a batch of inputs, as Toil starts a worker for each.{}",
                     finding.settings.text("disableChaining") == "True"
                         ? " Drop --disableChaining, so that one worker can run several."
                         : "");
}

}  // namespace toil
