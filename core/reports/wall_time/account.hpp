// Collects the rows of the report `wall_time`, and rounds them so that they add up exactly.
#pragma once

#include <map>
#include <vector>

#include "model/time_causes.hpp"
#include "reports/run_analysis.hpp"
#include "reports/timeline.hpp"

namespace analyzer {

// Finds the period in which one row of the account mainly gained its time. That is an unbroken one
// if it holds at least half of the time, and otherwise spans from the first gain to the last.
class MainPeriod {
 public:
  struct Gain {
    Period period{};
    double ns = 0;  // 0 if no period was added

    void extend(Period later, double gained_ns) {
      period = {ns == 0 ? later.start_ns : period.start_ns, later.end_ns};
      ns += gained_ns;
    }
  };

  // Periods must be added in order of time.
  void add(Period period, double gained_ns) {
    if (gained_ns <= 0) return;
    if (unbroken_.period.end_ns != period.start_ns) {
      greatest_earlier_ = greatest_unbroken();
      unbroken_ = {};
    }
    unbroken_.extend(period, gained_ns);
    all_.extend(period, gained_ns);
  }
  const Gain& found() const {
    return greatest_unbroken().ns >= all_.ns / 2 ? greatest_unbroken() : all_;
  }
  double total_ns() const { return all_.ns; }

 private:
  const Gain& greatest_unbroken() const {
    return unbroken_.ns > greatest_earlier_.ns ? unbroken_ : greatest_earlier_;
  }

  Gain all_, unbroken_, greatest_earlier_;
};

class WallTimeAccount {
 public:
  struct Entry {
    TimeCause cause;
    Name group = no_name;
    std::string_view label{};
    std::int64_t duration_ns = 0;
    MainPeriod when{};
  };

  explicit WallTimeAccount(const Run& run) : run_(run) {}

  // Adds time in which no task ran. `period` is absent if that time has no place on the timeline.
  void add_gap(const Entry& gap, std::optional<Period> period);
  // Adds a group's part of the time in which tasks ran. Tasks share each moment, so a part is not a
  // whole number of nanoseconds.
  void add_part(TimeCause cause, Name group, double part_ns, const MainPeriod& when = {});

  // Returns the entries, longest first, which add up to `wall_ns`. The parts are scaled to add up
  // to `busy_ns`. Time that nothing accounts for is unknown, and gets the label `rest_label`.
  std::vector<Entry> finish(std::int64_t wall_ns, std::int64_t busy_ns,
                            std::string_view rest_label) &&;

 private:
  // Groups go by their text, since their numbers depend on threads.
  using Key = std::tuple<TimeCause, std::string_view, std::string_view>;

  Key key_of(const Entry& entry) const {
    return {entry.cause, run_.names.text(entry.group), entry.label};
  }
  std::vector<Entry> gaps_within(std::int64_t available_ns, std::string_view rest_label);
  void merge_parts();
  std::vector<Entry> parts_scaled_to(std::int64_t busy_ns) const;

  const Run& run_;
  std::map<Key, Entry> gaps_;
  std::vector<std::pair<Entry, double>> parts_;  // each with its exact time
};

// Accounts for a run whose tasks lie on one timeline. Returns the time in which any task ran.
std::int64_t account_for_timeline(const RunAnalysis& analysis, WallTimeAccount& account);
// Does the same for a run whose tasks nest, or whose resources each have their own clock.
std::int64_t account_for_resources(const RunAnalysis& analysis, WallTimeAccount& account);
// Does the same for a training job, and returns the time that its steps took.
std::int64_t account_for_steps(const Steps& steps, WallTimeAccount& account);

inline bool is_lost(const Event& task) {
  return task.status == Status::failed || task.status == Status::killed;
}

}  // namespace analyzer
