#include "worker/worker_pool.hpp"

#include <poll.h>

#include <algorithm>

#include "base/paths.hpp"
#include "worker/worker.hpp"

namespace analyzer {
namespace {

std::optional<Failure> read_answer(Message message,
                                   const std::function<void(Unpacker&)>& read_reply) {
  try {
    Unpacker packed(std::move(message));
    auto failure = packed.next<std::optional<Failure>>();
    if (!failure) read_reply(packed);
    return failure;
  } catch (const MalformedMessage&) {
    return Failure{.message = "damaged its worker's memory", .fault = Fault::breakdown};
  }
}

void assign_blame(std::optional<Failure>& failure, const JobInfo& job, const Activity& activity) {
  if (!failure || failure->fault == Fault::none) return;
  const std::size_t running = activity.plugin_index;
  if (running >= job.plugins.size()) {
    failure->message = "the worker that read it " + failure->message;
    return;
  }
  failure->plugin = job.plugins[running].name;
  failure->path.assign(activity.path.begin(), std::ranges::find(activity.path, '\0'));
  if (!failure->path.empty())
    failure->message += " while looking at " + display_path(failure->path);
}

double fraction_done(const Activity& activity) {
  const bool in_pieces = activity.pieces > 0;
  const std::uint64_t done = in_pieces ? activity.pieces_done : activity.bytes_read;
  const std::uint64_t all = in_pieces ? activity.pieces : activity.bytes_expected;
  return all == 0 ? 0 : std::min(1.0, static_cast<double>(done) / static_cast<double>(all));
}

}  // namespace

WorkerPool::WorkerPool(PoolOptions options, StateFactory make_state)
    : options_(std::move(options)), make_state_(std::move(make_state)) {}

WorkerPool::~WorkerPool() = default;

unsigned WorkerPool::threads_for_each(std::size_t jobs) const {
  if (options_.in_process) return cores_;
  return cores_ / static_cast<unsigned>(std::clamp<std::size_t>(jobs, 1, cores_));
}

void WorkerPool::restart() {
  slots_.clear();
  own_state_.reset();
}

void WorkerPool::run_packed(std::size_t count, const std::function<PackedJob(std::size_t)>& job_at,
                            const ReplyReader& read_reply,
                            const std::function<bool(std::size_t, std::optional<Failure>)>& take) {
  if (options_.in_process) {
    if (!own_state_) own_state_ = make_state_(own_activity_, false);
    for (std::size_t index = 0; index < count; ++index) {
      const PackedJob job = job_at(index);
      auto failure = read_answer(run_job(job.message, *own_state_, own_activity_), read_reply);
      assign_blame(failure, job.info, own_activity_);
      if (!take(index, std::move(failure))) break;
    }
    return;
  }
  slots_.resize(std::max(slots_.size(), std::min<std::size_t>(cores_, count)));
  std::size_t started = 0;
  for (std::size_t done = 0; done < count; report_progress(done, count)) {
    for (Slot& slot : slots_) {
      if (slot.job || started == count) continue;
      slot.job_index = started++;
      slot.job = job_at(slot.job_index);
      start(slot);
    }
    wait_for_replies();
    for (Slot& slot : slots_) {
      std::optional<Failure> failure;
      if (!slot.job || !poll(slot, read_reply, failure)) continue;
      ++done;
      const std::size_t index = slot.job_index;
      release(slot, failure);
      if (!take(index, std::move(failure))) count = started;
    }
  }
}

void WorkerPool::start(Slot& slot) {
  if (!slot.worker) slot.worker = std::make_unique<Worker>(make_state_);
  slot.worker->start(slot.job->message);
}

void WorkerPool::wait_for_replies() {
  std::vector<pollfd> channels;
  for (const Slot& slot : slots_)
    channels.push_back({slot.job ? slot.worker->channel() : -1, POLLIN, 0});
  ::poll(channels.data(), channels.size(),
         static_cast<int>(Watchdog::tick(options_.limits).count()));
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].is_readable = channels[i].revents != 0;
}

bool WorkerPool::poll(Slot& slot, const ReplyReader& read_reply, std::optional<Failure>& failure) {
  Worker& worker = *slot.worker;
  if (!slot.is_readable && !worker.has_ended()) {
    failure = slot.watchdog.check(options_.limits, worker.activity(),
                                  [&] { return worker.memory_bytes(); });
    return failure.has_value();
  }
  std::optional<Message> reply = slot.is_readable ? worker.finish() : std::nullopt;
  failure = reply ? read_answer(std::move(*reply), read_reply)
                  : Failure{.message = worker.stop(), .fault = Fault::breakdown};

  // An earlier input or another plugin may have damaged the worker, so a job that breaks down in a
  // used worker gets a second try in a new one.
  const JobInfo& job = slot.job->info;
  std::set<std::string> libraries;
  for (const PluginRef& plugin : job.plugins) libraries.insert(plugin.file);
  const bool was_used = slot.has_parsed || !std::ranges::includes(libraries, slot.loaded_libraries);
  if (was_used && failure && failure->fault == Fault::breakdown &&
      failure->message != Worker::killed) {
    slot = {.job = std::move(slot.job), .job_index = slot.job_index};
    start(slot);
    return false;
  }
  slot.has_parsed = slot.has_parsed || job.kind == JobInfo::parse;
  slot.loaded_libraries.merge(libraries);
  return true;
}

void WorkerPool::release(Slot& slot, std::optional<Failure>& failure) const {
  const JobInfo job = std::exchange(slot.job, std::nullopt)->info;
  // A library that failed to load as a plugin may have done anything meanwhile.
  const bool is_suspect = failure && (failure->fault != Fault::none || job.kind == JobInfo::load);
  // Memory that one input leaves behind would count against the next input's limit.
  const auto& limit = options_.limits.memory_bytes;
  const bool is_reusable = !is_suspect && (!limit || slot.worker->memory_bytes() < *limit / 8);
  // Stopping comes first, because a running worker would go on changing its activity.
  if (!is_reusable) slot.worker->stop();
  assign_blame(failure, job, slot.worker->activity());
  if (!is_reusable) slot = {};
}

void WorkerPool::report_progress(std::size_t done, std::size_t count) const {
  if (!options_.on_progress || done == count) return;
  Progress progress;
  auto finished = static_cast<double>(done);
  for (const Slot& slot : slots_) {
    if (!slot.job) continue;
    finished += fraction_done(slot.worker->activity());
    progress.bytes_read += slot.worker->activity().bytes_read;
  }
  if (finished > 0) progress.fraction = finished / static_cast<double>(count);
  options_.on_progress(progress);
}

}  // namespace analyzer
