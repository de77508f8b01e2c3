// Accounts for the wall time of a run whose tasks lie on one timeline, in one sweep through it.
//
// A moment in which tasks ran is divided as the slots were. If 16 of 64 slots were filled, a
// quarter of it is `work`, and three quarters go to the reason why the other slots were empty. So
// no threshold has to say when the slots count as full, and `work` adds up to the time that the run
// would have taken had they always been full. The running tasks share the moment equally, and:
//
// - All the share of a task that failed or was killed is `lost_work`.
// - While any task is ready and has not started, the empty slots are `waiting_for_slot`.
// - Otherwise they are `stragglers` if the task's group is in its tail, and `too_few_tasks` if not.
//
// A moment in which no task ran has one cause: see gap_entry().
#include <set>

#include "reports/phases.hpp"
#include "reports/wall_time/account.hpp"
#include "reports/wall_time/schedule.hpp"

namespace analyzer {
namespace {

// The wall time that has fallen so far on one unit of capacity in use. A group's part of a period
// is its use times the growth of these figures, so a change updates only its own group.
struct TimePerUnit {
  double filled_ns = 0;
  double empty_ns = 0;              // for empty slots while no task was ready
  double empty_while_ready_ns = 0;  // for empty slots while some task was
};

struct GroupProgress {
  std::int64_t used = 0, used_by_lost = 0;                         // capacity
  std::int64_t started = 0, running = 0, finished = 0, ready = 0;  // tasks
  bool is_in_tail = false;
  TimePerUnit settled_at;
  std::int64_t settled_ns = 0;
  MainPeriod work, lost, waiting, too_few, stragglers;
};

class TimelineSweep {
 public:
  TimelineSweep(const RunAnalysis& analysis, Period whole_run, WallTimeAccount& account)
      : run_(analysis.run),
        schedule_(analysis, whole_run),
        phases_(run_),
        account_(account),
        whole_run_(whole_run) {}

  // Returns the time in which any task ran.
  std::int64_t run() && {
    for (const Schedule::Change& change : schedule_.changes.all()) {
      advance_to(change.time_ns);
      apply(change);
    }
    advance_to(whole_run_.end_ns);
    for (std::size_t i = 0; i < progress_.size(); ++i)
      add_parts(schedule_.groups[i].name, progress_[i]);
    return clamp_to_int64(busy_ns_);
  }

 private:
  // An input may not record every slot.
  std::int64_t capacity() const { return std::max(held_, used_); }

  void advance_to(std::int64_t time_ns) {
    const Period period{std::exchange(now_ns_, time_ns), time_ns};
    if (period.length_ns() == 0) return;
    if (used_ == 0) return add_gap(period);
    busy_ns_ += period.length_ns();
    const auto length_ns = static_cast<double>(period.length_ns());
    const double filled_ns = length_ns / static_cast<double>(capacity());
    const double empty_ns = length_ns / static_cast<double>(used_) - filled_ns;
    const bool is_any_ready = !ready_groups_.empty();
    per_unit_ = {per_unit_.filled_ns + filled_ns,
                 per_unit_.empty_ns + (is_any_ready ? 0 : empty_ns),
                 per_unit_.empty_while_ready_ns + (is_any_ready ? empty_ns : 0)};
  }

  [[gnu::noinline]] void add_gap(Period period) {
    for (const Phase& piece : phases_.within(period))
      account_.add_gap(gap_entry(piece), piece.period);
  }

  WallTimeAccount::Entry gap_entry(const Phase& piece) const {
    const auto entry = [&](TimeCause cause, std::string_view label, Name group = no_name) {
      return WallTimeAccount::Entry{cause, group, label, piece.period.length_ns()};
    };
    if (is_filtered_) return entry(TimeCause::unknown, "outside the selected events");
    if (!ready_groups_.empty()) {
      const Name group = schedule_.groups[*ready_groups_.begin()].name;
      const auto label = optional_of<std::string_view>(run_.group_label(group));
      return entry(TimeCause::waiting_for_slot, label.value_or(""), group);
    }
    if (piece.role == Phase::Role::start_up) return entry(TimeCause::start_up, piece.label);
    if (piece.role == Phase::Role::waiting) return entry(TimeCause::waiting_by_design, piece.label);
    if (!piece.label.empty()) return entry(TimeCause::coordinator, piece.label);
    if (!has_begun_ && schedule_.changes.size() > 0) return entry(TimeCause::start_up, "");
    // Without a record of the slots, the tasks may as well have been queued by a batch system.
    const bool is_certain = schedule_.records_slots && schedule_.has_all_tasks;
    return is_certain ? entry(TimeCause::coordinator, "")
                      : entry(TimeCause::unknown, "no work was recorded");
  }

  void apply(const Schedule::Change& change) {
    has_begun_ = true;
    if (change.kind == Schedule::Change::Kind::slots) {
      held_ += std::int64_t{change.amount} * Schedule::one_slot;
      return;
    }
    GroupProgress& group = progress_[change.group];
    if (change.kind == Schedule::Change::Kind::ready) {
      if (group.ready == 0) ready_groups_.insert(change.group);
      group.ready += change.amount;
      return;
    }
    settle(group);
    used_ += change.amount;
    (change.kind == Schedule::Change::Kind::task ? group.used : group.used_by_lost) +=
        change.amount;
    const Schedule::ScheduledGroup& scheduled = schedule_.groups[change.group];
    // Starts and ends alternate at random, so a branch between them would often be mispredicted.
    const std::int64_t starts = change.amount > 0 ? 1 : 0, ends = 1 - starts;
    group.started += starts;
    group.finished += ends;
    group.running += starts - ends;
    if (group.ready > 0 && (group.ready -= starts) == 0) ready_groups_.erase(change.group);
    // Tasks that merely share a type may depend on each other, so each wave is judged alone.
    if (group.running == 0 && !scheduled.is_submitted) group.finished = 0;
    group.is_in_tail = is_in_tail(scheduled, group);
  }

  // In its tail, a group has started all its tasks, and either half of them have finished or they
  // had been enough to fill the slots.
  bool is_in_tail(const Schedule::ScheduledGroup& scheduled, const GroupProgress& group) const {
    const bool all_started = scheduled.is_submitted || group.started == scheduled.tasks;
    if (!all_started || group.finished == 0 || group.running == 0) return false;
    const std::int64_t use_per_task = (group.used + group.used_by_lost) / group.running;
    return group.finished >= group.running ||
           (group.finished + group.running) * use_per_task >= capacity();
  }

  // Gives the group its part of the time since its last change.
  void settle(GroupProgress& group) const {
    const TimePerUnit before = std::exchange(group.settled_at, per_unit_);
    const double filled_ns = per_unit_.filled_ns - before.filled_ns;
    const double empty_ns = per_unit_.empty_ns - before.empty_ns;
    const double waiting_ns = per_unit_.empty_while_ready_ns - before.empty_while_ready_ns;
    const auto used = static_cast<double>(group.used);
    const Period period{std::exchange(group.settled_ns, now_ns_), now_ns_};
    group.work.add(period, used * filled_ns);
    group.waiting.add(period, used * waiting_ns);
    (group.is_in_tail ? group.stragglers : group.too_few).add(period, used * empty_ns);
    group.lost.add(period,
                   static_cast<double>(group.used_by_lost) * (filled_ns + empty_ns + waiting_ns));
  }

  void add_parts(Name name, const GroupProgress& group) {
    const auto add = [&](TimeCause cause, const MainPeriod& part) {
      account_.add_part(cause, name, part.total_ns(), part);
    };
    const auto add_empty_slots = [&](TimeCause cause, const MainPeriod& part) {
      add(is_filtered_ ? TimeCause::unknown : cause, part);
    };
    add(TimeCause::work, group.work);
    add(TimeCause::lost_work, group.lost);
    add_empty_slots(TimeCause::waiting_for_slot, group.waiting);
    add_empty_slots(TimeCause::too_few_tasks, group.too_few);
    add_empty_slots(TimeCause::stragglers, group.stragglers);
  }

  const Run& run_;
  const Schedule schedule_;
  const Phases phases_;
  WallTimeAccount& account_;
  const Period whole_run_;
  // After --where, a slot that looks empty may have run a task that was left out.
  const bool is_filtered_ = !run_.info.slice.where.empty();

  std::int64_t now_ns_ = whole_run_.start_ns;
  bool has_begun_ = false;  // the run has had a slot or a task
  std::int64_t held_ = schedule_.assumed_capacity, used_ = 0;
  Int128 busy_ns_ = 0;
  TimePerUnit per_unit_;
  std::vector<GroupProgress> progress_ = std::vector<GroupProgress>(schedule_.groups.size());
  std::set<std::uint32_t> ready_groups_;  // those with tasks that are ready and have not started
};

}  // namespace

std::int64_t account_for_timeline(const RunAnalysis& analysis, WallTimeAccount& account) {
  return TimelineSweep(analysis, recorded_period(analysis), account).run();
}

}  // namespace analyzer
