#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// A part of the step is the reason only if it explains this much of the lateness.
constexpr double min_explained_share = 0.25;

struct LateReason {
  const char* name;
  double own_ns, peers_ns;
  std::string_view activity;
  const char* advice;
};

}  // namespace

StepParts median_step(const std::vector<const RankSteps*>& ranks) {
  StepParts median;
  std::vector<double> times;
  for (const auto part : StepParts::all) {
    times.clear();
    for (const RankSteps* rank : ranks) times.push_back(rank->mean.*part);
    median.*part = median_of(times);
  }
  return median;
}

StepParts median_step(const Steps& steps) {
  std::vector<const RankSteps*> all;
  for (const RankSteps& each : steps.ranks) all.push_back(&each);
  return median_step(all);
}

std::string part_of_step(const Steps& steps, double part_ns, double step_ns) {
  const std::string part = human_duration(part_ns), whole = human_duration(step_ns);
  return steps.ranks.front().steps.front().sync == no_name
             ? fmt::format("{} of the {} recorded", part, whole)
             : fmt::format("{} of each {} step", part, whole);
}

void explain_lateness(const StepParts& own, const StepParts& peers, double late_ns,
                      const Terms& terms, Finding& finding) {
  const LateReason reasons[] = {
      {"computing", own.computing, peers.computing, "computing",
       "Check whether it has more work than its peers, or a slower device."},
      {"data_loading", own.data_loading, peers.data_loading, "waiting for its data loader",
       "Give its data loader more workers, and check the storage that it reads."},
      {"host", own.idle + own.copying, peers.idle + peers.copying, terms.free_phrase,
       "Check what else its host does: loading data, logging, or running other programs."}};
  const LateReason& reason = *std::ranges::max_element(
      reasons, {}, [](const LateReason& each) { return each.own_ns - each.peers_ns; });
  if (reason.own_ns - reason.peers_ns < min_explained_share * late_ns) return;
  finding.message +=
      fmt::format(" It spends {} of each step {}, and its peers {}.", human_duration(reason.own_ns),
                  reason.activity, human_duration(reason.peers_ns));
  finding.advice = reason.advice;
  finding.evidence.insert(finding.evidence.end(),
                          {{"reason", reason.name},
                           {"reason_ns", round_to_int64(reason.own_ns)},
                           {"peers_reason_ns", round_to_int64(reason.peers_ns)}});
}

}  // namespace analyzer
