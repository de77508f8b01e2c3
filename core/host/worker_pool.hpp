#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "messages.hpp"
#include "watchdog.hpp"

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
  WorkerPool(bool in_process, Limits limits, ProgressHandler on_progress = {});
  ~WorkerPool();

  void set_cores(unsigned cores) { cores_ = cores; }
  // The threads that each of so many requests may use.
  unsigned threads_for_each(std::size_t requests) const;
  // Makes an INPUT that this process has read known to the workers, by starting them anew.
  void add_pipe(EntryPtr pipe);
  // Later requests get workers that have loaded nothing.
  void start_anew();

  enum class Until { all_answered, first_fault };

  // The answers, in the order of the requests. Those behind a first fault may be left out.
  template <class Asked>
  std::vector<Answer<typename Asked::Reply>> ask_all(const std::vector<Asked>& requests,
                                                     Until until = Until::all_answered) {
    std::vector<Answer<typename Asked::Reply>> answers;
    for (AnyAnswer& answer : run({requests.begin(), requests.end()}, until)) {
      if (auto* failure = std::get_if<Failure>(&answer)) {
        answers.emplace_back(std::move(*failure));
      } else {
        answers.emplace_back(std::get<typename Asked::Reply>(std::move(answer)));
      }
    }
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
    std::optional<std::size_t> request;  // the one that it works on
    Watchdog watchdog;
    bool ready = false;  // its answer, or its end, has come
  };

  std::vector<AnyAnswer> run(const std::vector<Request>& requests, Until until);
  void start(Slot& slot, const Request& request);
  void wait_for_answers();
  // None while the worker goes on.
  std::optional<AnyAnswer> outcome(Slot& slot, const Request& request);
  bool is_fit_for_more(const Worker& worker, const Request& request, const AnyAnswer& answer) const;
  void report_progress(std::size_t done, std::size_t count) const;

  bool in_process_;
  Limits limits_;
  ProgressHandler on_progress_;
  unsigned cores_ = 1;
  std::vector<EntryPtr> pipes_;
  std::vector<Slot> slots_;
  Activity own_activity_;
  std::unique_ptr<Service> own_service_;
};

}  // namespace analyzer
