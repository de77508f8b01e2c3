// What the main process asks a worker to do, and how that can fail.
//
// A job is an aggregate (see worker/wire.hpp) with these members:
//
//     using Reply = ...;
//     using State = ...;               // derives from WorkerState
//     JobInfo info() const;            // called in the main process
//     Reply run(State& state) const;   // called in the worker
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/activity.hpp"
#include "base/errors.hpp"
#include "worker/wire.hpp"

namespace analyzer {

// What a worker keeps from one job to the next.
class WorkerState {
 public:
  virtual ~WorkerState() = default;
  // Called once the reply has been sent, so that nobody waits for memory to be freed.
  virtual void after_reply() = 0;
};

// `is_forked` is false under --in-process.
using StateFactory = std::function<std::unique_ptr<WorkerState>(Activity&, bool is_forked)>;

struct JobInfo {
  enum Kind { load, probe, parse };

  Kind kind;
  std::vector<PluginRef> plugins;  // the plugins that may run; see Activity::plugin_index
};

struct Failure {
  std::string message;  // if `plugin` is set, this continues the phrase "the plugin NAME"
  bool is_usage = false;
  Fault fault = Fault::none;
  bool timed_out = false;
  std::string plugin;  // the plugin that is at fault, if any
  std::string path;    // the path that the plugin was probing, if any

  std::string sentence() const {
    return plugin.empty() ? message : "the plugin " + plugin + " " + message;
  }
};

template <class Reply>
using Answer = std::variant<Failure, Reply>;

// Unpacks a job, runs it, and packs its reply. A worker is a fork of the main process, so a pointer
// to such a function is valid in both, and is sent in front of the job.
using JobRunner = Message (*)(Unpacker& job, WorkerState& state);

template <class Job>
Message pack_job(const Job& job) {
  const JobRunner runner = [](Unpacker& packed, WorkerState& state) {
    return pack(std::optional<Failure>(),
                packed.next<Job>().run(static_cast<typename Job::State&>(state)));
  };
  return pack(runner, job);
}

// Runs a packed job. The returned message holds an optional<Failure> and, if that is empty, the
// job's reply.
inline Message run_job(Message job, WorkerState& state, Activity& activity) {
  activity.bytes_read = activity.bytes_expected = activity.pieces_done = activity.pieces = 0;
  activity.plugin_index = -1;
  activity.path[0] = 0;
  std::optional<Failure> failure;
  try {
    Unpacker packed(std::move(job));
    return packed.next<JobRunner>()(packed, state);
  } catch (const PluginViolation& error) {
    failure = {.message = error.what(), .fault = error.fault};
  } catch (const UsageError& error) {
    failure = {.message = error.what(), .is_usage = true};
  } catch (const std::exception& error) {
    failure = {message_of(error)};
  }
  return pack(failure);
}

}  // namespace analyzer
