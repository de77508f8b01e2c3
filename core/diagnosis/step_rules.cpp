#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// A part of the step is the reason only if it explains this much of the lateness.
constexpr double min_explained_share = 0.25;

struct LateReason {
  std::string_view name;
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
  return !steps.are_numbered() ? fmt::format("{} of the {} recorded", part, whole)
                               : fmt::format("{} of each {} step", part, whole);
}

const RankStep& median_by_idle_time(std::vector<const RankStep*> steps) {
  std::ranges::stable_sort(steps, {}, [](const RankStep* each) { return each->parts.idle; });
  return *steps[(steps.size() - 1) / 2];
}

const RankStep& usual_step(const RankSteps& rank) {
  std::vector<const RankStep*> steps;
  for (const RankStep& each : rank.steps) steps.push_back(&each);
  return median_by_idle_time(std::move(steps));
}

std::string idle_time_sentence(const RuleContext& context, const RankStep& step) {
  Strings parts;
  if (has_main_pause(step.parts) && step.sync != no_name)
    parts.push_back("one pause of " + human_duration(step.parts.longest_pause));
  if (step.idle_in != no_name) parts.push_back("in " + context.text(step.idle_in));
  return parts.empty() ? "" : " Most of the idle time is " + join(parts) + ".";
}

void explain_lateness(RuleContext& context, const RankSteps& rank, const StepParts& peers,
                      double late_ns, Finding& finding) {
  const StepParts& own = rank.mean;
  const LateReason reasons[] = {
      {"computing", own.computing, peers.computing, "computing",
       "Check whether it has more work than its peers, or a slower device."},
      {"data_loading", own.data_loading, peers.data_loading, "waiting for its data loader",
       "Give its data loader more workers, and check the storage that it reads."},
      {"host", own.idle + own.copying, peers.idle + peers.copying, context.terms.free_phrase,
       "Check what else its host does: loading data, logging, or running other programs."}};
  const LateReason& reason = *std::ranges::max_element(
      reasons, {}, [](const LateReason& each) { return each.own_ns - each.peers_ns; });
  if (reason.own_ns - reason.peers_ns < min_explained_share * late_ns) return;
  finding.message +=
      fmt::format(" It spends {} of each step {}, and its peers {}.", human_duration(reason.own_ns),
                  reason.activity, human_duration(reason.peers_ns));
  if (reason.name == "host") finding.message += idle_time_sentence(context, usual_step(rank));
  finding.advice = reason.advice;
  // Collectives that overlap each other all record the same delay, which the steps count once.
  const double lost_ns = std::max(reason.own_ns - reason.peers_ns,
                                  own.computing + own.free() - peers.computing - peers.free());
  const Finding by_steps = context.finding(no_name, lost_ns * context.analysis.steps().count);
  finding.cost_ns = std::min(finding.cost_ns, by_steps.cost_ns);
  finding.share = std::min(finding.share, by_steps.share);
  context.explained_waiting_ns = std::max(context.explained_waiting_ns, to_double(finding.cost_ns));
  finding.evidence.insert(finding.evidence.end(),
                          {{"reason", std::string(reason.name)},
                           {"reason_ns", round_to_int64(reason.own_ns)},
                           {"peers_reason_ns", round_to_int64(reason.peers_ns)}});
}

}  // namespace analyzer
