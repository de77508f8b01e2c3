// The rule `slow_resource`, with the cause `arrives_last`, looks for a resource that keeps the
// others waiting in collective operations.
//
// A collective ends for all its members at once, so the member that arrives last has the shortest
// task. The members that waited for it are late at their next collective too, but only the culprit
// also has a longer gap between its own tasks. So a member is late by how much shorter its task is
// than the others' median, but by no more than its gap before that task exceeds theirs. The rule
// uses only durations, so the members' clocks need not agree.
//
// The cost is the resource's total lateness, as a share of the time from its first task to its
// last, applied to the whole run. If the run has steps, they show where the resource loses its
// time.
#include <numeric>
#include <unordered_map>

#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// Fewer collectives are too few to tell a habit from chance.
constexpr std::int64_t min_collectives = 20;
// Jitter makes every member the last now and then. So a culprit must be several times as late as
// the median member, and late for a noticeable share of its time.
constexpr double min_lateness_ratio = 3;
constexpr double min_late_share = 0.02;

struct Member {
  Name resource;
  Name sync;
  Period period;
  double gap_ns = 0;  // the time since its resource's earlier tasks ended
};

struct Lateness {
  std::int64_t collectives = 0;
  std::int64_t late = 0;
  double late_ns = 0;
  double longest_ns = 0;
  Name latest_sync = no_name;  // the collective at which it was `longest_ns` late
  std::int64_t latest_start_ns = 0;
  Period span{INT64_MAX, INT64_MIN};

  // Ignores the resource's worst delay, so that one checkpoint does not make it look slow.
  double counted_late_ns() const { return late_ns - longest_ns; }
  double share() const {
    return counted_late_ns() / std::max(1.0, static_cast<double>(span.length_ns()));
  }
};

// Groups the members by `key` with a stable counting sort, and calls `visit` for each group.
// Members whose key is no_name are skipped.
template <class Visit>
void for_each_bucket(std::vector<Member>& members, Name Member::*key, std::size_t names,
                     Visit visit) {
  std::vector<std::uint32_t> ends(names);
  for (const Member& each : members) ++ends[each.*key];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  std::vector<Member*> ordered(members.size());
  for (Member& each : members) ordered[ends[each.*key]++] = &each;
  for (Name name = 1; name < names; ++name) {
    const std::span bucket(ordered.begin() + ends[name - 1], ordered.begin() + ends[name]);
    if (!bucket.empty()) visit(bucket);
  }
}

// Finds the median of a list with any one of its values left out. The list needs at least two.
class OthersMedian {
 public:
  explicit OthersMedian(std::vector<double>& values) {
    const auto middle = values.begin() + (std::ssize(values) - 2) / 2;
    place_element(values.begin(), middle, values.end());
    lower_ = *middle;
    upper_ = *std::min_element(middle + 1, values.end());
  }
  double without(double value) const { return value > lower_ ? lower_ : upper_; }

 private:
  double lower_, upper_;
};

// Returns a vector that is indexed by resource.
std::vector<Lateness> lateness_by_resource(std::vector<Member>& members, std::size_t names) {
  std::vector<Lateness> found(names);
  for_each_bucket(members, &Member::resource, names, [&](std::span<Member*> own) {
    const auto start_of = [](const Member* each) { return each->period.start_ns; };
    if (!std::ranges::is_sorted(own, {}, start_of)) std::ranges::stable_sort(own, {}, start_of);
    Period& span = found[own.front()->resource].span = own.front()->period;
    for (Member* each : own) {
      each->gap_ns = static_cast<double>(Period{span.end_ns, start_of(each)}.length_ns());
      span.end_ns = std::max(span.end_ns, each->period.end_ns);
    }
  });
  std::vector<double> durations, gaps;
  for_each_bucket(members, &Member::sync, names, [&](std::span<Member*> together) {
    if (together.size() < 2) return;
    const auto duration_of = [](const Member* each) {
      return static_cast<double>(each->period.length_ns());
    };
    durations.clear();
    gaps.clear();
    for (const Member* each : together) {
      durations.push_back(duration_of(each));
      gaps.push_back(each->gap_ns);
    }
    const OthersMedian duration(durations), gap(gaps);
    for (const Member* each : together) {
      Lateness& own = found[each->resource];
      ++own.collectives;
      const double late_ns = std::min(duration.without(duration_of(each)) - duration_of(each),
                                      each->gap_ns - gap.without(each->gap_ns));
      if (late_ns <= 0) continue;
      ++own.late;
      own.late_ns += late_ns;
      // Ties go by the start, since the order of sync ids depends on threads.
      if (std::pair(late_ns, each->period.start_ns) <
          std::pair(own.longest_ns, own.latest_start_ns))
        continue;
      own.longest_ns = late_ns;
      own.latest_start_ns = each->period.start_ns;
      own.latest_sync = each->sync;
    }
  });
  return found;
}

Finding late_resource_finding(const RuleContext& context, Name name, const Lateness& own,
                              double usual_share) {
  Finding finding = context.finding(no_name, own.share() * context.wall_ns);
  finding.resource = context.text(name);
  finding.message =
      fmt::format("It came late to {} of its {}, where the others waited for it.",
                  human_count(own.late), count_with_noun(own.collectives, "collective"));
  finding.evidence = {{"cause", "arrives_last"},
                      {"collectives", own.collectives},
                      {"late", own.late},
                      {"late_ns", round_to_int64(own.counted_late_ns())},
                      {"span_ns", own.span.length_ns()},
                      {"median_resource_share", rounded(usual_share)}};
  finding.advice = "Look at what it does between collectives: slower hardware, or more work.";
  return finding;
}

// Compares each culprit's steps with those of the ranks that it held up longest. The ranks of
// another pipeline stage have other work, and would be no measure for it.
void explain_from_steps(RuleContext& context, const std::vector<Member>& members,
                        const std::vector<Lateness>& by_resource, Findings& findings) {
  std::unordered_map<Name, const RankSteps*> steps;
  for (const RankSteps& rank : context.analysis.steps().ranks) steps[rank.resource] = &rank;
  if (steps.empty() || findings.empty()) return;
  const auto culprit_of = [&](const Finding& each) {
    return context.run.names.find(*each.resource);
  };
  std::unordered_map<Name, std::vector<const RankSteps*>> peers;  // by sync id
  for (const Finding& each : findings) peers[by_resource[culprit_of(each)].latest_sync];
  for (const Member& each : members) {
    const auto wanted = peers.find(each.sync);
    if (wanted != peers.end() && steps.contains(each.resource) &&
        !context.explained_resources.contains(each.resource)) {
      wanted->second.push_back(steps[each.resource]);
    }
  }
  for (Finding& finding : findings) {
    const Name culprit = culprit_of(finding);
    const std::vector<const RankSteps*>& its_peers = peers[by_resource[culprit].latest_sync];
    if (!steps.contains(culprit) || its_peers.empty()) continue;
    const double late_ns = by_resource[culprit].share() * steps[culprit]->mean.whole();
    explain_lateness(context, *steps[culprit], median_step(its_peers), late_ns, finding);
  }
}

}  // namespace

Findings find_late_arrivals(RuleContext& context) {
  const Run& run = context.run;
  if (!run.events.has_syncs()) return {};
  std::vector<Member> members;
  members.reserve(run.events.size());
  for_each_timed_task(context.analysis, [&](const Event& task, Period period, std::size_t) {
    if (task.resource == no_name) return;
    members.push_back({task.resource, task.status == Status::ok ? task.sync : no_name, period});
  });
  const std::vector<Lateness> by_resource = lateness_by_resource(members, run.names.size());
  std::vector<double> shares;
  for (const Lateness& each : by_resource) {
    if (each.collectives > 0) shares.push_back(each.share());
  }
  if (shares.empty()) return {};
  const double usual_share = median_of(shares);

  Findings findings;
  for (Name name = 0; name < by_resource.size(); ++name) {
    const Lateness& own = by_resource[name];
    if (own.collectives >= min_collectives && own.share() >= min_late_share &&
        own.share() >= min_lateness_ratio * usual_share) {
      findings.push_back(late_resource_finding(context, name, own, usual_share));
      context.explained_resources.insert(name);
    }
  }
  explain_from_steps(context, members, by_resource, findings);
  return findings;
}

}  // namespace analyzer
