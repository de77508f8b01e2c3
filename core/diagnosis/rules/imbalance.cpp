// The rule `imbalance` looks for resources that advance in lockstep but get unequal work, so that
// some of them wait in every step. A step is an event that has a sync id and `compute_time`.
//
// With even work, every resource would compute for the mean time. So the cost is the time that the
// heavy resources compute beyond the mean, as a share of a step, applied to the whole run.
#include "base/strings.hpp"
#include "diagnosis/step_rules.hpp"

namespace analyzer {
namespace {

// Identical devices with equal work differ by a few percent, so a smaller ratio is noise.
constexpr double min_imbalance_ratio = 1.15;

// A resource's times are medians over its steps, so that a single stall does not count.
struct Worker {
  std::string_view name;
  double compute_ns, step_ns;
};

// Returns the workers in ascending order of compute time.
std::vector<Worker> workers_of(const RuleContext& context, MetricId compute_time) {
  const Run& run = context.run;
  std::map<Name, std::pair<std::vector<double>, std::vector<double>>> steps;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const auto compute_ns = number_of(run.measure(row, compute_time));
    if (!compute_ns) continue;
    const Event step = run.events[row];
    if (step.sync == no_name || step.resource == no_name || step.duration_ns <= 0 ||
        context.explained_resources.contains(step.resource)) {
      continue;
    }
    steps[step.resource].first.push_back(std::max(0.0, *compute_ns));
    steps[step.resource].second.push_back(to_double(step.duration_ns));
  }
  std::vector<Worker> workers;
  for (auto& [name, own] : steps) {
    workers.push_back({run.names.text(name), median_of(own.first), median_of(own.second)});
  }
  std::ranges::sort(workers, {},
                    [](const Worker& each) { return std::pair(each.compute_ns, each.name); });
  return workers;
}

double mean_of(std::span<const Worker> workers, double Worker::*field) {
  double sum = 0;
  for (const Worker& each : workers) sum += each.*field;
  return sum / static_cast<double>(workers.size());
}

Strings names_in_order(std::span<const Worker> workers) {
  Strings names = names_of(workers);
  std::ranges::sort(names, natural_less);
  return names;
}

}  // namespace

Findings find_imbalance(RuleContext& context) {
  const auto compute_time = context.run.known_metric(well_known::compute_time);
  if (!compute_time || !context.run.events.has_syncs()) return {};
  const std::vector<Worker> all = workers_of(context, *compute_time);
  if (all.size() < 2) return {};
  // Heavy workers are nearer to the maximum than to the mean, and set the pace. Light workers are
  // at or below the mean. The workers in between are not named.
  const double even_ns = mean_of(all, &Worker::compute_ns);
  const auto first_above = [&](double compute_ns) {
    return static_cast<std::size_t>(
        std::ranges::upper_bound(all, compute_ns, {}, &Worker::compute_ns) - all.begin());
  };
  const auto light = std::span(all).first(first_above(even_ns));
  const auto heavy = std::span(all).subspan(first_above((even_ns + all.back().compute_ns) / 2));
  if (light.empty() || heavy.empty()) return {};
  const double light_ns = mean_of(light, &Worker::compute_ns);
  const double heavy_ns = mean_of(heavy, &Worker::compute_ns);
  if (heavy_ns <= light_ns * min_imbalance_ratio) return {};

  const double step_ns = mean_of(all, &Worker::step_ns);
  const Steps& steps = context.analysis.steps();
  const Strings heavy_names = names_in_order(heavy), light_names = names_in_order(light);
  Finding finding = context.finding(no_name, context.wall_ns * (heavy_ns - even_ns) / step_ns);
  finding.resource = heavy_names.front();
  finding.message = fmt::format(
      "In a {} of {}, {} compute{} for {}, and {} for {}. All advance together, so even work "
      "would take {}.",
      steps.are_real || steps.ranks.empty() ? "step" : "recording", human_duration(step_ns),
      list_in_prose(heavy_names), heavy.size() == 1 ? "s" : "", human_duration(heavy_ns),
      list_in_prose(light_names), human_duration(light_ns), human_duration(even_ns));
  finding.evidence = {{"heavy", list_in_prose(heavy_names)},
                      {"light", list_in_prose(light_names)},
                      {"heavy_resources", std::ssize(heavy)},
                      {"light_resources", std::ssize(light)},
                      {"heavy_compute_ns", round_to_int64(heavy_ns)},
                      {"light_compute_ns", round_to_int64(light_ns)},
                      {"step_ns", round_to_int64(step_ns)}};
  finding.advice = fmt::format("Move about {} of the work of {} to the others.",
                               human_percent(1 - even_ns / heavy_ns), list_in_prose(heavy_names));
  context.explained_waiting_ns += to_double(finding.cost_ns);
  return {finding};
}

}  // namespace analyzer
