// Works out the names under which users know a workflow's jobs, from the types that Toil records.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace toil {

struct JobType {
  // A Python job's function, or a CWL or WDL job's path without the indexes of its scatters.
  std::string label;
  // Toil gives each job of a CWL scatter a type of its own. This is the name that those types
  // share, or empty if no other type shares it.
  std::string scatter;
};

using JobTypes = std::map<std::string_view, JobType>;

// Returns whether the type reads "JobFunctionWrappingJob.MODULE.FUNCTION". Other wrappers end
// alike.
bool wraps_function(std::string_view type);

// The result refers to the text of `types`, which may hold a type more than once.
JobTypes describe_job_types(const std::vector<std::string_view>& types);

// Returns whether this is a job of the CWL or WDL runner itself, whose request users cannot set.
bool is_runner_job(std::string_view type, std::string_view language);

// Returns "CWL" or "WDL" if the runner of that language made the jobs, and otherwise "Python".
std::string_view language_of(const JobTypes& types);

}  // namespace toil
