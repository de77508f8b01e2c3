// Accounts for the wall time of a run that has no timeline of scheduled tasks, by following single
// resources through time. Each moment of a resource belongs to the task that began last.
//
// - If tasks nest, as function calls do, the account is that of the busiest resource. The others
//   are usually helper threads that have little to do.
// - If each resource has its own clock, as the ranks of a training job do, the account is the mean
//   of all. The members of a collective operation end together, so whatever a member takes beyond
//   the shortest one is spent waiting for stragglers.
#include <unordered_map>

#include "reports/timeline.hpp"
#include "reports/wall_time/account.hpp"

namespace analyzer {
namespace {

struct ResourceTask {
  Period period;
  Name group;
  Name sync;
  bool is_lost;
  std::int64_t own_ns = 0;  // the part of the period in which no task that began later ran
};

using ResourceTasks = std::vector<ResourceTask>;

// Sets each task's `own_ns`, and returns their sum.
std::int64_t divide_among(ResourceTasks& tasks) {
  std::ranges::stable_sort(tasks, {}, [](const ResourceTask& task) {
    return std::pair(task.period.start_ns, -task.period.length_ns());
  });
  std::vector<ResourceTask*> open;  // the one that began last is at the back
  std::int64_t now_ns = INT64_MIN;
  Int128 busy_ns = 0;
  const auto advance_to = [&](std::int64_t time_ns) {
    while (!open.empty() && now_ns < time_ns) {
      ResourceTask& task = *open.back();
      if (task.period.end_ns <= time_ns) open.pop_back();
      const Period piece = task.period.within({now_ns, time_ns});
      task.own_ns += piece.length_ns();
      busy_ns += piece.length_ns();
      now_ns = std::max(now_ns, piece.end_ns);
    }
    now_ns = time_ns;
  };
  for (ResourceTask& task : tasks) {
    advance_to(task.period.start_ns);
    open.push_back(&task);
  }
  advance_to(INT64_MAX);
  return clamp_to_int64(busy_ns);
}

// The resources are in the order of their first events, which does not depend on threads.
std::vector<ResourceTasks> tasks_by_resource(const RunAnalysis& analysis) {
  std::vector<ResourceTasks> resources;
  std::unordered_map<Name, std::size_t> indices;
  for_each_timed_task(analysis, [&](const Event& task, Period period, std::size_t) {
    const auto [index, is_new] = indices.try_emplace(task.resource, resources.size());
    if (is_new) resources.emplace_back();
    resources[index->second].push_back({period, task.group, task.sync, is_lost(task)});
  });
  return resources;
}

void add_resources(const Run& run, std::span<const ResourceTasks> resources,
                   WallTimeAccount& account) {
  std::vector<std::int64_t> shortest_ns(run.names.size(), INT64_MAX);  // by sync id
  for (const ResourceTasks& tasks : resources) {
    for (const ResourceTask& task : tasks)
      shortest_ns[task.sync] = std::min(shortest_ns[task.sync], task.period.length_ns());
  }
  struct GroupParts {
    double work_ns = 0, lost_ns = 0, waited_ns = 0;
  };
  std::vector<GroupParts> by_group(run.names.size());
  for (const ResourceTasks& tasks : resources) {
    for (const ResourceTask& task : tasks) {
      const bool waits = task.sync != no_name && !task.is_lost;
      const std::int64_t waited_ns =
          waits ? std::min(task.own_ns, task.period.length_ns() - shortest_ns[task.sync]) : 0;
      GroupParts& parts = by_group[task.group];
      (task.is_lost ? parts.lost_ns : parts.work_ns) +=
          static_cast<double>(task.own_ns - waited_ns);
      parts.waited_ns += static_cast<double>(waited_ns);
    }
  }
  for (Name group = 0; group < by_group.size(); ++group) {
    account.add_part(TimeCause::work, group, by_group[group].work_ns);
    account.add_part(TimeCause::lost_work, group, by_group[group].lost_ns);
    account.add_part(TimeCause::stragglers, group, by_group[group].waited_ns);
  }
}

}  // namespace

std::int64_t account_for_resources(const RunAnalysis& analysis, WallTimeAccount& account) {
  std::vector<ResourceTasks> resources = tasks_by_resource(analysis);
  if (resources.empty()) return 0;
  std::vector<std::int64_t> busy_ns;
  std::ranges::transform(resources, std::back_inserter(busy_ns), divide_among);
  if (analysis.run.info.tasks_nest) {
    const auto busiest = std::ranges::max_element(busy_ns);
    add_resources(analysis.run, std::span(resources).subspan(busiest - busy_ns.begin(), 1),
                  account);
    return *busiest;
  }
  add_resources(analysis.run, resources, account);
  Int128 all_ns = 0;
  for (const std::int64_t each : busy_ns) all_ns += each;
  return clamp_to_int64(rounded_mean(all_ns, std::ssize(busy_ns)));
}

}  // namespace analyzer
