// slow_resource: most of a resource's tasks take clearly longer than like tasks elsewhere.
#include <cmath>
#include <map>

#include "subject.hpp"

namespace analyzer {
namespace {

// Healthy machines of one cluster differ by up to a quarter.
constexpr double slow_task_ratio = 1.4;
constexpr std::int64_t least_slow_tasks = 3;
constexpr std::int64_t least_peer_tasks = 6;
constexpr std::size_t least_comparable_tasks = 4;
// That chance alone makes any resource of the run look as slow.
constexpr double false_alarm_chance = 0.001;
// Tasks that are this short beside the run's usual ones measure the network, not the machine.
constexpr double negligible_task_ratio = 0.05;
// A task that is this much slower still than its slow resource has a cause of its own.
constexpr double unexplained_ratio = 3;

struct Score {
  std::int64_t tasks = 0, slow = 0;
};

// Tells what each task should have taken.
class Yardstick {
 public:
  explicit Yardstick(const Subject& subject)
      : subject_(subject), first_ends_ns_(subject.run.names.size(), INT64_MAX) {
    double weighted_ns = 0;
    for (const Cohort& cohort : subject.cohorts.all()) {
      weighted_ns += cohort.median_ns * cohort.total_ns / subject.task_ns;
      for (const std::uint32_t row : cohort.rows) {
        if (!subject.cohorts.in_first_wave(row)) continue;
        const Event task = subject.run.events[row];
        std::int64_t& first_end_ns = first_ends_ns_[task.resource];
        first_end_ns = std::min(first_end_ns, period_of(task)->end_ns);
        first_end_of_run_ns_ = std::min(first_end_of_run_ns_, first_end_ns);
      }
    }
    shortest_ns_ = weighted_ns * negligible_task_ratio;
  }

  // Calls `visit` with each task that can be judged, its resource, its duration and its usual one.
  template <class Visit>
  void for_each_task(const Cohort& cohort, Visit visit) const {
    if (cohort.rows.size() < least_comparable_tasks || cohort.median_ns <= shortest_ns_) return;
    const Cohorts& cohorts = subject_.cohorts;
    for (const std::uint32_t row : cohort.rows) {
      const Name resource = subject_.run.events[row].resource;
      const double duration_ns = cohorts.duration_ns(row);
      double usual_ns = cohorts.in_first_wave(row) ? cohort.first_wave_ns : cohort.later_waves_ns;
      if (resource == no_name || usual_ns <= 0) continue;
      if (duration_ns > usual_ns * slow_task_ratio) {
        if (const auto load = cohorts.load_of(cohort, row)) {
          usual_ns *= std::max(1.0, load->times_median);
        }
        if (std::isinf(usual_ns) || is_warming_up(row, duration_ns - usual_ns)) continue;
      }
      visit(row, resource, duration_ns, usual_ns);
    }
  }

 private:
  // The first tasks of a resource that joined late have no peers that are as cold.
  bool is_warming_up(std::size_t row, double excess_ns) const {
    if (!subject_.cohorts.in_first_wave(row) || excess_ns > longest_warm_up_ns) return false;
    const Event task = subject_.run.events[row];
    return task.start_ns >= first_end_of_run_ns_ && task.start_ns < first_ends_ns_[task.resource];
  }

  const Subject& subject_;
  std::vector<std::int64_t> first_ends_ns_;  // by resource
  std::int64_t first_end_of_run_ns_ = INT64_MAX;
  double shortest_ns_ = 0;
};

// By Chernoff's bound on the binomial tail, which assumes nothing about the durations' shape.
bool is_beyond_chance(Score own, Score all, std::size_t resources) {
  const std::int64_t peer_tasks = all.tasks - own.tasks;
  if (own.slow < least_slow_tasks || 2 * own.slow <= own.tasks || peer_tasks < least_peer_tasks) {
    return false;
  }
  const double rate = static_cast<double>(own.slow) / static_cast<double>(own.tasks);
  const double peers_rate =
      (static_cast<double>(all.slow - own.slow) + 0.5) / static_cast<double>(peer_tasks + 1);
  double divergence = rate * std::log(rate / peers_rate);
  if (rate < 1) divergence += (1 - rate) * std::log((1 - rate) / (1 - peers_rate));
  return rate > peers_rate && static_cast<double>(own.tasks) * divergence >=
                                  std::log(static_cast<double>(resources) / false_alarm_chance);
}

// For each resource, who is to blame for it: itself, or its parent if all of several on that are
// slow. It is no_name for one that is not slow.
std::vector<Name> culprits_of(const Subject& subject, const Yardstick& yardstick) {
  const Run& run = subject.run;
  std::vector<Score> scores(run.names.size());
  for (const Cohort& cohort : subject.cohorts.all()) {
    yardstick.for_each_task(cohort, [&](auto, Name resource, double duration_ns, double usual_ns) {
      ++scores[resource].tasks;
      scores[resource].slow += duration_ns > usual_ns * slow_task_ratio ? 1 : 0;
    });
  }
  Score all;
  std::vector<Name> judged;
  for (Name name = 0; name < scores.size(); ++name) {
    all = {all.tasks + scores[name].tasks, all.slow + scores[name].slow};
    if (scores[name].tasks > 0) judged.push_back(name);
  }
  std::vector<Name> culprits(scores.size());
  std::map<Name, Score> children;
  for (const Name name : judged) {
    if (is_beyond_chance(scores[name], all, judged.size())) culprits[name] = name;
    Score& of_parent = children[run.resource(name).parent];
    of_parent = {of_parent.tasks + 1, of_parent.slow + (culprits[name] == name ? 1 : 0)};
  }
  for (const Name name : judged) {
    const Name parent = run.resource(name).parent;
    const Score of_parent = children[parent];
    if (parent != no_name && of_parent.slow > 1 && of_parent.slow == of_parent.tasks) {
      culprits[name] = parent;
    }
  }
  return culprits;
}

struct Slowness {
  std::vector<double> ratios;
  std::vector<std::pair<const Cohort*, std::vector<Overrun>>> overruns;
};

Finding of_slow_resource(Subject& subject, Name culprit, Slowness& slowness) {
  const double ratio = median_of(slowness.ratios);
  const auto gc_time = subject.run.known_metric("gc_time", "ns");
  double cost_ns = 0, lost_ns = 0, gc_ns = 0;
  for (auto& [cohort, overruns] : slowness.overruns) {
    std::erase_if(overruns, [&](const Overrun& each) {
      return subject.cohorts.duration_ns(each.row) > each.usual_ns * ratio * unexplained_ratio;
    });
    const double excess_ns = std::max(0.0, subject.excess_ns(overruns));
    lost_ns += excess_ns;
    cost_ns +=
        std::max(subject.cost_ns(*cohort->group, excess_ns), subject.delay_ns(*cohort, overruns));
    for (const Overrun& each : overruns) {
      subject.explained_tasks[each.row] = true;
      if (gc_time) gc_ns += subject.cohorts.figure(each.row, *gc_time);
    }
    subject.explained_groups.insert(cohort->group->name);
  }

  Finding finding = subject.finding(no_name, cost_ns);
  finding.resource = subject.text(culprit);
  finding.message = fmt::format(
      "Its {} took {:.1f} times as long as like tasks elsewhere, which is {} of work more.",
      counted(std::ssize(slowness.ratios), "task"), ratio, human_duration(lost_ns));
  finding.evidence = {{"cause", "slow_tasks"},
                      {"tasks", std::ssize(slowness.ratios)},
                      {"groups", std::ssize(slowness.overruns)},
                      {"times_peers", rounded(ratio)},
                      {"lost_ns", whole(lost_ns)}};
  if (gc_ns > lost_ns / 2) {
    finding.message += " They spent " + human_duration(gc_ns) + " on garbage collection.";
    finding.evidence.push_back({"gc_ns", whole(gc_ns)});
  }
  if (const Name parent = subject.run.resource(culprit).parent; parent != no_name) {
    finding.evidence.push_back({"parent", subject.text(parent)});
  }
  finding.advice = "Check it for other load, swapping or failing hardware, or leave it out.";
  return finding;
}

}  // namespace

Findings find_slow_resources(Subject& subject) {
  // Among collectives, a long task is one that waited for the culprit.
  if (subject.run.info.tasks_nest || subject.run.events.has_syncs() || subject.task_ns <= 0)
    return {};
  const Yardstick yardstick(subject);
  const std::vector<Name> culprits = culprits_of(subject, yardstick);
  if (std::ranges::all_of(culprits, [](Name each) { return each == no_name; })) return {};

  std::map<std::string_view, Slowness> by_culprit;
  for (const Cohort& cohort : subject.cohorts.all()) {
    yardstick.for_each_task(
        cohort, [&](auto row, Name resource, double duration_ns, double usual_ns) {
          if (culprits[resource] == no_name) return;
          Slowness& slowness = by_culprit[subject.run.names.text(culprits[resource])];
          if (slowness.overruns.empty() || slowness.overruns.back().first != &cohort) {
            slowness.overruns.push_back({&cohort, {}});
          }
          slowness.overruns.back().second.push_back({row, usual_ns});
          slowness.ratios.push_back(duration_ns / usual_ns);
        });
  }
  Findings findings;
  for (auto& [name, slowness] : by_culprit) {
    findings.push_back(of_slow_resource(subject, subject.run.names.find(name), slowness));
  }
  return findings;
}

}  // namespace analyzer
