#include "worker/worker_pool.hpp"

#include <poll.h>

#include <algorithm>

#include "engine/worker_context.hpp"
#include "worker/worker.hpp"

namespace analyzer {
namespace {

Strings libraries_in_play(const Request& request) {
  struct {
    Strings operator()(const DescribeRequest& each) const { return {each.library}; }
    Strings operator()(const LocateRequest& each) const { return {each.library}; }
    Strings operator()(const AnalyseRequest& each) const { return {each.unit.library}; }
    Strings operator()(const LookRequest& each) const { return each.libraries; }
    Strings operator()(const SummariseRequest& each) const { return {each.unit.library}; }
  } const named_by;
  return std::visit(named_by, request);
}

// Empty if it is the host's own code that runs.
std::string running_library(const Request& request, const Activity& activity) {
  const Strings libraries = libraries_in_play(request);
  const bool has_several = std::holds_alternative<LookRequest>(request);
  const std::size_t at = has_several ? activity.library.load() : 0;
  return at < libraries.size() ? libraries[at] : "";
}

// Adds whose fault it was, if it was one.
AnyAnswer with_blame(AnyAnswer answer, const Request& request, const Activity& activity) {
  if (!is_fault(answer)) return answer;
  auto& failure = std::get<Failure>(answer);
  failure.library = running_library(request, activity);
  failure.entry.assign(activity.entry.begin(), std::ranges::find(activity.entry, '\0'));
  if (failure.library.empty()) {
    failure.message = "the worker that read it " + failure.message;
  } else if (!failure.entry.empty()) {
    failure.message += " while looking at " + shown_path(failure.entry);
  }
  return answer;
}

std::optional<double> fraction_of(const Activity& activity) {
  const bool in_pieces = activity.pieces > 0;
  const std::uint64_t done = in_pieces ? activity.pieces_done : activity.bytes_read;
  const std::uint64_t whole = in_pieces ? activity.pieces : activity.bytes_expected;
  if (whole == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(done) / static_cast<double>(whole));
}

}  // namespace

WorkerPool::WorkerPool(bool in_process, WorkerLimits limits, ProgressHandler on_progress)
    : in_process_(in_process), limits_(limits), on_progress_(std::move(on_progress)) {}

WorkerPool::~WorkerPool() = default;

unsigned WorkerPool::threads_for_each(std::size_t requests) const {
  if (in_process_) return cores_;
  return cores_ / static_cast<unsigned>(std::clamp<std::size_t>(requests, 1, cores_));
}

void WorkerPool::add_pipe(EntryPtr pipe) {
  pipes_.push_back(std::move(pipe));
  start_anew();
}

void WorkerPool::start_anew() {
  slots_.clear();
  own_service_.reset();
}

void WorkerPool::run(std::size_t count, const RequestAt& request_at, const Taker& take) {
  if (in_process_) {
    if (!own_service_) own_service_ = std::make_unique<Service>(pipes_, own_activity_);
    for (std::size_t index = 0; index < count; ++index) {
      const Request request = request_at(index);
      if (!take(index, with_blame(own_service_->answer(request), request, own_activity_))) break;
    }
    return;
  }
  slots_.resize(std::max(slots_.size(), std::min<std::size_t>(cores_, count)));
  std::size_t started = 0;
  for (std::size_t done = 0; done < count; report_progress(done, count)) {
    for (Slot& slot : slots_) {
      if (slot.request || started == count) continue;
      slot.index = started++;
      slot.request = request_at(slot.index);
      start(slot);
    }
    wait_for_answers();
    for (Slot& slot : slots_) {
      std::optional<AnyAnswer> answer = slot.request ? outcome(slot) : std::nullopt;
      if (!answer) continue;
      ++done;
      const std::size_t index = slot.index;
      if (!take(index, settle(slot, std::move(*answer)))) count = started;
    }
  }
}

AnyAnswer WorkerPool::settle(Slot& slot, AnyAnswer answer) {
  const Request request = *std::exchange(slot.request, std::nullopt);
  // A worker that is still running would go on changing its activity.
  const bool is_fit = is_fit_for_more(*slot.worker, request, answer);
  if (!is_fit) slot.worker->stop();
  answer = with_blame(std::move(answer), request, slot.worker->activity());
  if (!is_fit) slot = {};
  return answer;
}

void WorkerPool::start(Slot& slot) {
  if (!slot.worker) slot.worker = std::make_unique<Worker>(pipes_);
  slot.worker->start(*slot.request);
}

void WorkerPool::wait_for_answers() {
  std::vector<pollfd> channels;
  for (const Slot& slot : slots_) {
    channels.push_back({slot.request ? slot.worker->channel() : -1, POLLIN, 0});
  }
  ::poll(channels.data(), channels.size(), static_cast<int>(Watchdog::tick(limits_).count()));
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].ready = channels[i].revents != 0;
}

std::optional<AnyAnswer> WorkerPool::outcome(Slot& slot) {
  const Request& request = *slot.request;
  Worker& worker = *slot.worker;
  std::optional<AnyAnswer> answer;
  if (slot.ready) {
    answer = worker.finish();
  } else if (!worker.has_ended()) {
    return slot.watchdog.objection(limits_, worker.activity(),
                                   [&] { return worker.memory_bytes(); });
  }
  if (!answer) answer = Failure{.message = worker.cause_of_death(), .fault = Fault::breakdown};

  // The harm may have been done on an earlier input, or by another plugin.
  const Strings libraries = libraries_in_play(request);
  const bool has_past =
      slot.has_parsed || !std::ranges::all_of(slot.libraries, [&](const auto& each) {
        return contains(libraries, each);
      });
  const auto* failure = std::get_if<Failure>(&*answer);
  if (has_past && failure && failure->fault == Fault::breakdown &&
      failure->message != Worker::killed) {
    slot = {.request = std::move(slot.request), .index = slot.index};
    start(slot);
    return std::nullopt;
  }
  slot.has_parsed = slot.has_parsed || std::holds_alternative<AnalyseRequest>(request) ||
                    std::holds_alternative<SummariseRequest>(request);
  slot.libraries.insert(libraries.begin(), libraries.end());
  return answer;
}

bool WorkerPool::is_fit_for_more(const Worker& worker, const Request& request,
                                 const AnyAnswer& answer) const {
  // A library that is no plugin may have done anything while it loaded.
  const bool did_not_load =
      std::holds_alternative<DescribeRequest>(request) && std::holds_alternative<Failure>(answer);
  if (is_fault(answer) || did_not_load) return false;
  // What one input leaves behind would count against the next.
  return !limits_.memory_bytes || worker.memory_bytes() < *limits_.memory_bytes / 8;
}

void WorkerPool::report_progress(std::size_t done, std::size_t count) const {
  if (!on_progress_ || done == count) return;
  Progress progress;
  auto finished = static_cast<double>(done);
  for (const Slot& slot : slots_) {
    if (!slot.request) continue;
    finished += fraction_of(slot.worker->activity()).value_or(0);
    progress.bytes_read += slot.worker->activity().bytes_read;
  }
  if (finished > 0) progress.fraction = finished / static_cast<double>(count);
  on_progress_(progress);
}

}  // namespace analyzer
