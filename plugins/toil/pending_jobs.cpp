#include "toil/pending_jobs.hpp"

#include <deque>
#include <set>

#include "toil/job_types.hpp"
#include "toil/pickle.hpp"

namespace toil {
namespace {

// A job with a million successors has a description of about this size.
constexpr std::size_t max_description_bytes = 64 << 20;
constexpr std::size_t max_id_bytes = 4096;

struct Description {
  PendingJob job;
  std::string function;
  bool has_run = false;
  bool has_given_up = false;
  // The successors in a phase run once those in all later phases have finished, with their own.
  std::vector<std::vector<std::string>> phases;
  std::int64_t ready_ns = 0;
  bool is_blocked = false;
};

// An id comes from the input, so it must not lead out of the store.
std::optional<sdk::Entry> find_among_jobs(const sdk::Entry& top, const std::string& path) {
  return sdk::contains(path, "..") ? std::nullopt : top.find("jobs/" + path);
}

std::optional<Description> read_description(const sdk::Entry& top, const std::string& id) {
  const auto file = find_among_jobs(top, id + "/job");
  if (!file) return std::nullopt;
  try {
    PickledObject object =
        unpickle(file->open_binary().read_up_to(max_description_bytes), "successor_phases");
    auto& attributes = object.attributes;
    Description description;
    description.job.type = attributes["displayName"];
    description.job.unit_name = attributes["unitName"];
    description.function = attributes["jobName"];
    // Toil removes the body, which older versions call the command, when the job has run.
    description.has_run = attributes["_body"] == "None" || attributes["command"] == "None";
    description.has_given_up = attributes["_remainingTryCount"] == "0";
    description.phases = std::move(object.text_lists);
    description.ready_ns = file->modified_ns().value_or(0);
    return description;
  } catch (const sdk::Error&) {
    return std::nullopt;
  }
}

// The statistics call a function's jobs "JobFunctionWrappingJob.MODULE.FUNCTION", but a description
// lacks the module. So the type is taken from a finished job of that function, if there is one.
class FunctionTypes {
 public:
  explicit FunctionTypes(const std::vector<StatsFile>& files) {
    for (const StatsFile& file : files) {
      for (const Job& job : file.jobs) {
        const std::string_view type = job.type;
        if (wraps_function(type)) types_.try_emplace(type.substr(type.rfind('.') + 1), type);
      }
    }
  }

  std::string type_of(const Description& description) const {
    if (!description.job.type.ends_with("FunctionWrappingJob")) return description.job.type;
    const auto known = types_.find(description.function);
    return known == types_.end() ? description.function : std::string(known->second);
  }

 private:
  std::map<std::string_view, std::string_view> types_;  // by function
};

class JobGraph {
 public:
  JobGraph(const sdk::Entry& top, const std::string& root_id) : top_(top) {
    for (std::deque<std::string> ids{root_id}; !ids.empty(); ids.pop_front()) {
      if (!seen_.insert(ids.front()).second) continue;
      std::optional<Description> description = read_description(top, ids.front());
      if (!description) continue;
      for (const auto& phase : description->phases)
        ids.insert(ids.end(), phase.begin(), phase.end());
      jobs_.emplace(ids.front(), std::move(*description));
    }
  }

  std::vector<PendingJob> pending_jobs(const FunctionTypes& functions) && {
    for (const auto& [id, description] : jobs_) hold_back_successors(description);
    std::vector<PendingJob> pending;
    for (auto& [id, description] : jobs_) {
      if (description.has_run || description.has_given_up) continue;
      if (!description.is_blocked) description.job.ready_ns = description.ready_ns;
      description.job.type = functions.type_of(description);
      pending.push_back(std::move(description.job));
    }
    return pending;
  }

 private:
  // Toil deletes a finished job's folder, which leaves the time on the folder above it.
  std::int64_t deleted_ns(const std::string& id) {
    const std::string path = id.substr(0, id.rfind('/'));
    const auto [known, is_new] = folder_times_ns_.try_emplace(path);
    if (const auto folder = is_new ? find_among_jobs(top_, path) : std::nullopt)
      known->second = folder->modified_ns().value_or(0);
    return known->second;
  }

  void hold_back_successors(const Description& predecessor) {
    bool is_blocked = !predecessor.has_run;
    std::int64_t ready_ns = predecessor.ready_ns;
    for (auto phase = predecessor.phases.rbegin(); phase != predecessor.phases.rend(); ++phase) {
      bool has_jobs = false;
      std::int64_t finished_ns = ready_ns;
      for (const std::string& id : *phase) {
        const auto successor = jobs_.find(id);
        if (successor == jobs_.end()) {
          finished_ns = std::max(finished_ns, deleted_ns(id));
          continue;
        }
        has_jobs = true;
        Description& job = successor->second;
        job.is_blocked = job.is_blocked || is_blocked;
        if (!job.has_run) job.ready_ns = std::max(job.ready_ns, ready_ns);
      }
      is_blocked = is_blocked || has_jobs;
      ready_ns = finished_ns;
    }
  }

  const sdk::Entry& top_;
  std::set<std::string> seen_;
  std::map<std::string, Description> jobs_;
  std::map<std::string, std::int64_t> folder_times_ns_;
};

}  // namespace

std::vector<PendingJob> read_pending_jobs(const sdk::Entry& top,
                                          const std::vector<StatsFile>& files) {
  const auto root = top.find("files/shared/rootJobStoreID");
  if (!root) return {};
  try {
    return JobGraph(top, root->open_binary().read_up_to(max_id_bytes))
        .pending_jobs(FunctionTypes(files));
  } catch (const sdk::Error&) {
    return {};
  }
}

}  // namespace toil
