#include "compare/same_job.hpp"

#include <map>

#include <fmt/format.h>

#include "compare/matching.hpp"
#include "model/job_name.hpp"

namespace analyzer {
namespace {

// Returns an empty string if the input does not name the job.
std::string stated_job_of(const RunInfo& run) {
  if (const auto key = run.attributes.find("job_key"); key != run.attributes.end())
    return key->second;
  return job_name(is_named_by_path(run) ? run.attribute("description") : run.name, false);
}

// The time in each kind of work that a run did.
using TimeByStep = std::map<std::string, double>;

TimeByStep steps_of(const RunResult& run) {
  // Other settings change the details of a key, such as a query's plan. They count only where the
  // run's name says nothing.
  const bool keeps_details = run.info.attributes.contains("name_is_default");
  TimeByStep work;
  const auto add = [&](std::string_view key, const Row& row) {
    work[keeps_details ? std::string(without_ordinal(key)) : job_name(stem_of_key(key), true)] +=
        std::max(1.0, row.number("total_ns"));
  };
  const Table* groups = run.report("groups");
  const Table* parts = run.report("breakdown");
  // If a format has one group for all tasks, only its parts tell one job from another.
  if (groups && groups->row_count == 1 && parts && stated_job_of(run.info).empty()) {
    parts->for_each_row([&](Row part) {
      if (part.text("group") != groups->row(0).text("group")) add(part.text("group"), part);
    });
  }
  if (groups && work.empty())
    groups->for_each_row([&](Row group) { add(group.text("key"), group); });
  return work;
}

// Returns whether over half of the time in `work` went to steps that `other` has too.
bool is_mostly_within(const TimeByStep& work, const TimeByStep& other) {
  double all_ns = 0, shared_ns = 0;
  for (const auto& [key, total_ns] : work) {
    all_ns += total_ns;
    shared_ns += other.contains(key) ? total_ns : 0;
  }
  return work.empty() || 2 * shared_ns > all_ns;
}

}  // namespace

std::string why_other_job(const RunResult& run, const RunResult& other) {
  if (run.info.plugin != other.info.plugin)
    return fmt::format("one is of {} and the other of {}", run.info.plugin, other.info.plugin);
  const std::string job = stated_job_of(run.info), other_job = stated_job_of(other.info);
  if (!job.empty() && !other_job.empty() && job != other_job)
    return fmt::format("one is '{}' and the other '{}'", job, other_job);
  const TimeByStep work = steps_of(run), other_work = steps_of(other);
  // A run that failed early has only the job's first steps, so either run may be part of the other.
  if (is_mostly_within(work, other_work) || is_mostly_within(other_work, work)) return "";
  return "each spent most of its time on work that the other does not have";
}

}  // namespace analyzer
