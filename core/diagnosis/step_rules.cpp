#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// A part of the step is the reason only if it explains this much of the lateness.
constexpr double min_explained_share = 0.25;

const char* advice_on(std::string_view reason) {
  if (reason == "computing")
    return "Check whether it has more work than its peers, or a slower device.";
  if (reason == "data_loading")
    return "Give its data loader more workers, and check the storage that it reads.";
  return "Check what else its host does: loading data, logging, or running other programs.";
}

}  // namespace

StepParts median_step(const std::vector<const RankSteps*>& ranks) {
  StepParts median;
  std::vector<double> times;
  for (const auto part : StepParts::all) {
    times.clear();
    for (const RankSteps* rank : ranks) times.push_back(rank->usual.*part);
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
  return steps.are_real ? fmt::format("{} of an average {} step", part, whole)
                        : fmt::format("{} of the {} recorded", part, whole);
}

std::string idle_time_sentence(const RuleContext& context, const RankSteps& rank) {
  // The usual step leaves out the worst, so the second worst speaks for it.
  std::vector<RankStep> steps = rank.steps;
  std::ranges::stable_sort(steps, std::greater(),
                           [](const RankStep& each) { return each.parts.idle; });
  const Name place = steps[steps.size() > 1 ? 1 : 0].idle_in;
  Strings parts;
  if (has_main_pause(rank.usual) && context.analysis.steps().are_real)
    parts.emplace_back("one pause");
  if (place != no_name) parts.push_back("in " + context.text(place));
  return parts.empty() ? "" : " Most of the idle time is " + join(parts) + ".";
}

OwnActivity main_excess(const StepParts& own, const StepParts& usual, const Terms& terms) {
  const OwnActivity activities[] = {
      {"computing", "computing", own.computing, usual.computing},
      {"data_loading", "waiting for its data loader", own.data_loading, usual.data_loading},
      {"host", terms.free_phrase, own.idle + own.copying, usual.idle + usual.copying}};
  return *std::ranges::max_element(
      activities, {}, [](const OwnActivity& each) { return each.own_ns - each.usual_ns; });
}

void explain_lateness(RuleContext& context, const RankSteps& rank, const StepParts& peers,
                      double late_ns, Finding& finding) {
  const Steps& steps = context.analysis.steps();
  const OwnActivity reason = main_excess(rank.usual, peers, context.terms);
  const bool is_explained = reason.own_ns - reason.usual_ns >= min_explained_share * late_ns;
  if (!is_explained &&
      context.run.info.attributes.contains(well_known::compute_time_includes_waits))
    return;
  // The steps know the cost better than the collectives do. Collectives that overlap each other all
  // record the same delay, and a delay that the peers hide behind their computing costs nothing.
  const Finding by_steps = context.finding(no_name, (rank.usual.own() - peers.own()) * steps.count);
  if (by_steps.share < finding.share || by_steps.share >= min_own_time_excess) {
    finding.cost_ns = by_steps.cost_ns;
    finding.share = by_steps.share;
  }
  context.explained_waiting_ns = std::max(context.explained_waiting_ns, to_double(finding.cost_ns));
  if (!is_explained) return;
  finding.message =
      fmt::format("It spends {} {}, against {} on its peers.{} {}",
                  part_of_step(steps, reason.own_ns, rank.mean.whole()), reason.phrase,
                  human_duration(reason.usual_ns),
                  reason.name == "host" ? idle_time_sentence(context, rank) : "", finding.message);
  finding.advice = advice_on(reason.name);
  finding.evidence.insert(finding.evidence.end(),
                          {{"reason", std::string(reason.name)},
                           {"reason_ns", round_to_int64(reason.own_ns)},
                           {"peers_reason_ns", round_to_int64(reason.usual_ns)}});
}

}  // namespace analyzer
