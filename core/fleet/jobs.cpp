#include "fleet/jobs.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "model/job_name.hpp"

namespace analyzer::fleet {
namespace {

// Separates the runs that share a plugin and a name into jobs, by the groups that they contain.
class SameNameJobs {
 public:
  void add(const FleetRun& run) {
    const std::vector<GroupTime>& groups = run.summary.groups;
    if (!run.summary.named_by_path || groups.empty()) return undecided_.push_back(&run);
    const std::size_t job = job_with_most_of(groups);
    if (job == jobs_.size()) jobs_.push_back({.name = own_key(groups)});
    jobs_[job].runs.push_back(&run);
    for (const GroupTime& each : groups) jobs_of_group_[each.key].insert(job);
  }

  std::vector<Job> finish(const std::string& name) && {
    if (jobs_.empty()) jobs_.emplace_back();
    std::ranges::copy(undecided_, std::back_inserter(jobs_.front().runs));
    for (Job& job : jobs_) {
      job.name = jobs_.size() == 1 ? name : fmt::format("{} ({})", name, job.name);
    }
    return std::move(jobs_);
  }

 private:
  // Returns the job with the most of these groups if it has over half, or else jobs_.size().
  std::size_t job_with_most_of(const std::vector<GroupTime>& groups) {
    std::map<std::size_t, std::size_t> shared;
    for (const GroupTime& each : groups) {
      for (const std::size_t job : jobs_of_group_[each.key]) ++shared[job];
    }
    const auto most = std::ranges::max_element(shared, {}, [](auto each) { return each.second; });
    return most != shared.end() && 2 * most->second > groups.size() ? most->first : jobs_.size();
  }

  // Returns the key of the costliest group that no other job has, or else the new job's number.
  std::string own_key(const std::vector<GroupTime>& groups) {
    const auto own = std::ranges::find_if(
        groups, [&](const GroupTime& each) { return jobs_of_group_[each.key].empty(); });
    return own == groups.end() ? std::to_string(jobs_.size() + 1) : own->key;
  }

  std::vector<Job> jobs_;
  std::map<std::string_view, std::set<std::size_t>> jobs_of_group_;
  std::vector<const FleetRun*> undecided_;
};

void sort_oldest_first(std::vector<const FleetRun*>& runs) {
  const auto start_of = [](const FleetRun* run) { return run->summary.start_ns; };
  std::ranges::sort(runs);
  if (std::ranges::all_of(runs, [&](const FleetRun* run) { return start_of(run).has_value(); })) {
    std::ranges::stable_sort(runs, {}, start_of);
  }
}

bool is_only_numbers(const std::string& name) {
  return name.find_first_not_of("#/") == std::string::npos;
}

// If a run's file name is only a number, or its date is in the parent folder, the job's name
// includes parent folders: "align/#", "align/#/trace.json".
std::string job_name_of(const FleetRun& run) {
  if (!run.summary.job_key.empty()) return run.summary.job_key;
  std::string name = job_name(run.summary.name, run.summary.named_by_path);
  if (!run.summary.named_by_path) return name;
  Strings above = split(run.label, '/');
  std::erase_if(above, [](const std::string& each) { return each == "." || each == ".."; });
  if (above.size() < 2) return name;
  above.pop_back();
  const bool is_dated_above =
      name.find('#') == std::string::npos && (is_only_numbers(job_name(above.back(), true)) ||
                                              job_name(above.back(), false) != above.back());
  for (bool goes_up = is_dated_above || is_only_numbers(name); goes_up && !above.empty();
       above.pop_back()) {
    const std::string folder = job_name(above.back(), true);
    name = fmt::format("{}/{}", folder, name);
    goes_up = is_only_numbers(folder);
  }
  return name;
}

}  // namespace

std::vector<Job> jobs_of(const std::vector<FleetRun>& runs) {
  std::map<std::pair<std::string, std::string>, SameNameJobs> by_name;
  for (const FleetRun& run : runs) {
    by_name[{job_name_of(run), run.plugin}].add(run);
  }
  std::vector<Job> jobs;
  for (auto& [key, same_name] : by_name) {
    for (Job& job : std::move(same_name).finish(key.first)) {
      job.plugin = key.second;
      sort_oldest_first(job.runs);
      const RunSummary& latest = job.runs.back()->summary;
      if (!latest.job_key.empty() && latest.name != latest.job_key) {
        job.name = fmt::format("{} ({})", job_name(latest.name, false), latest.job_key);
      }
      jobs.push_back(std::move(job));
    }
  }
  return jobs;
}

}  // namespace analyzer::fleet
