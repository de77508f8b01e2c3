#include "jobs.hpp"

#include <re2/re2.h>

#include <map>

#include <fmt/format.h>

namespace analyzer::fleet {
namespace {

// The jobs that share a plugin and a name.
class Namesakes {
 public:
  void add(const FleetRun& run) {
    const std::vector<GroupTime>& groups = run.summary.groups;
    if (!run.summary.named_by_path || groups.empty()) return undecided_.push_back(&run);
    const auto known = std::ranges::find_if(
        groups, [&](const GroupTime& each) { return job_of_group_.contains(each.key); });
    const std::size_t job = known == groups.end() ? jobs_.size() : job_of_group_[known->key];
    if (job == jobs_.size()) jobs_.push_back({.name = groups.front().key});
    jobs_[job].runs.push_back(&run);
    for (const GroupTime& each : groups) job_of_group_.try_emplace(each.key, job);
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
  std::vector<Job> jobs_;  // each named by its first run's costliest group
  std::map<std::string_view, std::size_t> job_of_group_;
  std::vector<const FleetRun*> undecided_;
};

void put_in_order(std::vector<const FleetRun*>& runs) {
  const auto start_of = [](const FleetRun* run) { return run->summary.start_ns; };
  std::ranges::sort(runs);
  if (std::ranges::all_of(runs, [&](const FleetRun* run) { return start_of(run).has_value(); })) {
    std::ranges::stable_sort(runs, {}, start_of);
  }
}

// A date or a number alone tells nothing, so it takes in the folders above it up to one with a
// name.
std::string job_name_of(const FleetRun& run) {
  std::string name = job_name(run.summary.name, run.summary.named_by_path);
  if (!run.summary.named_by_path) return name;
  Words above = split(run.label, '/');
  for (; above.size() > 1 && name.find_first_not_of("#/") == std::string::npos; above.pop_back()) {
    name = fmt::format("{}/{}", job_name(above[above.size() - 2], true), name);
  }
  return name;
}

bool is_decimal_digit(char each) { return each >= '0' && each <= '9'; }

// Takes the number off the front, and gives it without leading zeros.
std::string_view take_number(std::string_view& text) {
  const auto length = std::ranges::find_if_not(text, is_decimal_digit) - text.begin();
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

}  // namespace

std::string job_name(std::string name, bool is_of_path) {
  static const RE2 packing(R"((\.(gz|zstd?|bz2|xz|lz4|tar|tgz|zip))+$)");
  static const RE2 id(R"([[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[0-9a-f]{12,})");
  static const RE2 date(R"((\d{6,}|(19|20)\d\d[-_/.][01]\d([-_/.][0-3]\d)?))"
                        R"(([T_ -]\d\d([-_:.]?\d\d){0,2}(\.\d+)?(Z|\+\d\d:?\d\d)?)?)");
  static const RE2 number(R"([\d#]+([-_:.T][\d#]+)*)");
  if (is_of_path) RE2::Replace(&name, packing, "");
  RE2::GlobalReplace(&name, id, "#");
  RE2::GlobalReplace(&name, is_of_path ? number : date, "#");
  return name;
}

std::vector<Job> jobs_of(const std::vector<FleetRun>& runs) {
  std::map<std::pair<std::string, std::string>, Namesakes> by_name;
  for (const FleetRun& run : runs) {
    by_name[{job_name_of(run), run.plugin}].add(run);
  }
  std::vector<Job> jobs;
  for (auto& [key, namesakes] : by_name) {
    for (Job& job : std::move(namesakes).finish(key.first)) {
      job.plugin = key.second;
      put_in_order(job.runs);
      jobs.push_back(std::move(job));
    }
  }
  return jobs;
}

bool naturally_before(std::string_view a, std::string_view b) {
  // Where only leading zeros differ.
  const bool tie = a < b;
  while (!a.empty() && !b.empty()) {
    if (is_decimal_digit(a[0]) && is_decimal_digit(b[0])) {
      const std::string_view of_a = take_number(a), of_b = take_number(b);
      if (of_a != of_b) return numbered_before(of_a, of_b);
    } else if (a[0] != b[0]) {
      return a < b;
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? tie : a.empty();
}

}  // namespace analyzer::fleet
