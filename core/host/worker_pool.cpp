#include "worker_pool.hpp"

#include <poll.h>

#include <algorithm>

#include "service.hpp"
#include "worker.hpp"

namespace analyzer {
namespace {

constexpr int tick_ms = 100;

std::string running_library(const Request& request, int claim_index) {
  struct {
    int index;
    std::string operator()(const DescribeRequest& each) const { return each.library; }
    std::string operator()(const LocateRequest& each) const { return each.library; }
    std::string operator()(const AnalyseRequest& each) const { return each.unit.library; }
    std::string operator()(const ClaimRequest& each) const {
      const auto at = static_cast<std::size_t>(index);
      return at < each.libraries.size() ? each.libraries[at] : "";
    }
  } const library_of{claim_index};
  return std::visit(library_of, request);
}

std::optional<double> fraction_of(const Activity& activity) {
  const bool in_pieces = activity.pieces > 0;
  const std::uint64_t done = in_pieces ? activity.pieces_done : activity.bytes_read;
  const std::uint64_t whole = in_pieces ? activity.pieces : activity.bytes_expected;
  if (whole == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(done) / static_cast<double>(whole));
}

}  // namespace

WorkerPool::WorkerPool(bool in_process, ProgressHandler on_progress)
    : in_process_(in_process), on_progress_(std::move(on_progress)) {}

WorkerPool::~WorkerPool() = default;

unsigned WorkerPool::threads_for_each(std::size_t requests) const {
  if (in_process_) return cores_;
  return cores_ / static_cast<unsigned>(std::clamp<std::size_t>(requests, 1, cores_));
}

void WorkerPool::add_pipe(EntryPtr pipe) {
  pipes_.push_back(std::move(pipe));
  slots_.clear();
  own_service_.reset();
}

std::vector<AnyAnswer> WorkerPool::run(const std::vector<Request>& requests) {
  std::vector<AnyAnswer> answers(requests.size());
  if (in_process_) {
    if (!own_service_) own_service_ = std::make_unique<Service>(pipes_, own_activity_);
    std::ranges::transform(requests, answers.begin(),
                           [&](const Request& each) { return own_service_->answer(each); });
    return answers;
  }
  slots_.resize(std::max(slots_.size(), std::min<std::size_t>(cores_, requests.size())));
  std::size_t started = 0;
  for (std::size_t done = 0; done < requests.size(); report_progress(done, requests.size())) {
    for (Slot& slot : slots_) {
      if (slot.request || started == requests.size()) continue;
      if (!slot.worker) slot.worker = std::make_unique<Worker>(pipes_);
      slot.worker->start(requests[started]);
      slot.request = started++;
    }
    for (Slot* slot : wait_for_answers()) {
      const std::size_t index = std::exchange(slot->request, std::nullopt).value_or(0);
      ++done;
      if (auto answer = slot->worker->finish()) {
        answers[index] = std::move(*answer);
        continue;
      }
      answers[index] = Failure{
          .message = slot->worker->cause_of_death(),
          .crashed_library = running_library(requests[index], slot->worker->activity().library)};
      slot->worker.reset();
    }
  }
  return answers;
}

std::vector<WorkerPool::Slot*> WorkerPool::wait_for_answers() {
  std::vector<pollfd> channels;
  for (const Slot& slot : slots_) {
    channels.push_back({slot.request ? slot.worker->channel() : -1, POLLIN, 0});
  }
  ::poll(channels.data(), channels.size(), tick_ms);
  std::vector<Slot*> ready;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (channels[i].revents != 0) ready.push_back(&slots_[i]);
  }
  return ready;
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
