#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "engine/messages.hpp"
#include "worker/watchdog.hpp"

namespace analyzer {

class Service;
class Worker;

struct Progress {
  std::optional<double> fraction;  // of the current requests, where it can be told
  std::uint64_t bytes_read = 0;    // by those that are under way
};

// Spreads requests over worker processes, which it starts as needed, reuses, and replaces when
// their plugin is at fault.
class WorkerPool {
 public:
  using ProgressHandler = std::function<void(const Progress&)>;

  // `in_process` does without workers, for debuggers. `on_progress` is called several times a
  // second while the pool waits.
  WorkerPool(bool in_process, WorkerLimits limits, ProgressHandler on_progress = {});
  ~WorkerPool();

  void set_cores(unsigned cores) { cores_ = cores; }
  unsigned cores() const { return cores_; }
  // The threads that each of so many requests may use.
  unsigned threads_for_each(std::size_t requests) const;
  // Makes an INPUT that this process has read known to the workers, by starting them anew.
  void add_pipe(EntryPtr pipe);
  // Later requests get workers that have loaded nothing.
  void start_anew();

  enum class Until { all_answered, first_fault };

  // Makes each request when a worker is free for it, and passes on each answer as it comes. Once
  // `take` has returned false, only those under way are finished.
  template <class Asked>
  void ask_each(std::size_t count, const std::function<Asked(std::size_t)>& request_at,
                const std::function<bool(std::size_t, Answer<typename Asked::Reply>)>& take) {
    run(count, request_at, [&](std::size_t index, AnyAnswer answer) {
      if (auto* failure = std::get_if<Failure>(&answer)) return take(index, std::move(*failure));
      return take(index, std::get<typename Asked::Reply>(std::move(answer)));
    });
  }

  // The answers, in the order of the requests. Those behind a first fault may be left out.
  template <class Asked>
  std::vector<Answer<typename Asked::Reply>> ask_all(const std::vector<Asked>& requests,
                                                     Until until = Until::all_answered) {
    std::vector<Answer<typename Asked::Reply>> answers;
    ask_each<Asked>(
        requests.size(), [&](std::size_t index) { return requests[index]; },
        [&](std::size_t index, Answer<typename Asked::Reply> answer) {
          answers.resize(std::max(answers.size(), index + 1));
          answers[index] = std::move(answer);
          return until == Until::all_answered || !is_fault(answers[index]);
        });
    return answers;
  }

  template <class Asked>
  Answer<typename Asked::Reply> ask(const Asked& request) {
    return std::move(ask_all(std::vector{request}).front());
  }

 private:
  struct Slot {
    std::unique_ptr<Worker> worker;
    // What the worker has been through, before its current request.
    bool has_parsed = false;
    std::set<std::string> libraries;
    std::optional<Request> request;  // the one that it works on
    std::size_t index = 0;           // of that
    Watchdog watchdog;
    bool ready = false;  // its answer, or its end, has come
  };

  using RequestAt = std::function<Request(std::size_t)>;
  using Taker = std::function<bool(std::size_t, AnyAnswer)>;

  void run(std::size_t count, const RequestAt& request_at, const Taker& take);
  void start(Slot& slot);
  void wait_for_answers();
  // None while the worker goes on.
  std::optional<AnyAnswer> outcome(Slot& slot);
  // Frees the slot, and adds whose fault it was, if it was one.
  AnyAnswer settle(Slot& slot, AnyAnswer answer);
  bool is_fit_for_more(const Worker& worker, const Request& request, const AnyAnswer& answer) const;
  void report_progress(std::size_t done, std::size_t count) const;

  bool in_process_;
  WorkerLimits limits_;
  ProgressHandler on_progress_;
  unsigned cores_ = 1;
  std::vector<EntryPtr> pipes_;
  std::vector<Slot> slots_;
  Activity own_activity_;
  std::unique_ptr<Service> own_service_;
};

}  // namespace analyzer
