#include "reports/progress.hpp"

#include <unordered_map>

#include "base/strings.hpp"
#include "reports/statistics.hpp"

namespace analyzer {
namespace {

// These limits keep each redraw cheap on a cluster of any size.
constexpr std::size_t most_listed_tasks = 1000;
constexpr std::size_t most_listed_groups = 1000;

class ProgressMeter {
 public:
  explicit ProgressMeter(const Run& run) : run_(run) {}

  LiveRun measure() && {
    live_.state = run_.state();
    count_tasks();
    add_expected_tasks();
    collect_durations();
    list_groups();
    list_running_tasks();
    return std::move(live_);
  }

 private:
  struct Peers {
    GroupProgress progress;
    std::vector<std::int64_t> durations_ns;
  };

  // The groups of a scatter count as one set of peers, as they do in the diagnosis.
  Name peers_name(Name group) {
    const auto [known, is_new] = peers_names_.try_emplace(group, group);
    if (is_new) {
      const Name parent = run_.group(group).parent;
      if (run_.names.text(run_.group(parent).kind) == well_known::scatter) known->second = parent;
    }
    return known->second;
  }

  // A plugin may give a task whose end it has not seen a kind of its own. If such an event has a
  // duration, the task was abandoned.
  bool is_unfinished_task(const Event& event) const {
    return event.status == Status::unfinished &&
           (event.kind == task_ || (event.group != no_name && !event.duration_ns));
  }

  void note_times(const Event& event) {
    if (!event.start_ns || run_.info.clock == Clock::per_resource) return;
    first_start_ns_ = std::min(first_start_ns_.value_or(INT64_MAX), *event.start_ns);
    live_.latest_ns =
        std::max(live_.latest_ns.value_or(INT64_MIN),
                 clamp_to_int64(Int128{*event.start_ns} + event.duration_ns.value_or(0)));
  }

  void count_tasks() {
    live_.latest_ns = run_.info.end_ns;
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      const Event event = run_.events[row];
      note_times(event);
      const bool is_unfinished = is_unfinished_task(event);
      if (event.repeat || (event.kind != task_ && !is_unfinished)) continue;
      TaskCounts& counts = peers_[peers_name(event.group)].progress.tasks;
      if (event.status == Status::ok) ++counts.succeeded;
      if (event.status == Status::failed) ++counts.failed;
      if (!is_unfinished) continue;
      ++(event.start_ns ? counts.running : counts.waiting);
      if (event.start_ns) running_rows_.push_back(row);
      live_.includes_queued |= run_.names.text(event.kind) == well_known::ready_task;
    }
    live_.start_ns = run_.info.start_ns ? run_.info.start_ns : first_start_ns_;
  }

  void add_expected_tasks() {
    // The tasks that --where leaves out, or that --group-by moves, would seem to be waiting.
    if (!run_.info.slice.is_whole()) return;
    for (const auto& [name, group] : run_.groups) {
      const auto count = sdk::whole_number(run_.attribute_text(group, well_known::expected_tasks));
      if (count <= 0 || count > INT32_MAX) continue;
      std::optional<std::int64_t>& expected = peers_[peers_name(name)].progress.expected_tasks;
      expected = expected.value_or(0) + *count;
    }
    for (auto& [name, peers] : peers_) {
      TaskCounts& counts = peers.progress.tasks;
      counts.waiting = std::max(counts.waiting, peers.progress.expected_tasks.value_or(0) -
                                                    counts.succeeded - counts.running);
    }
  }

  static bool is_active(const Peers& peers) {
    return peers.progress.tasks.running + peers.progress.tasks.waiting > 0;
  }

  void collect_durations() {
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      const Event event = run_.events[row];
      if (event.kind != task_ || event.status != Status::ok || event.repeat || !event.duration_ns)
        continue;
      Peers& peers = peers_[peers_name(event.group)];
      if (is_active(peers)) peers.durations_ns.push_back(*event.duration_ns);
    }
  }

  void list_groups() {
    for (auto& [name, peers] : peers_) {
      GroupProgress& group = peers.progress;
      live_.tasks.add(group.tasks);
      if (!is_active(peers)) continue;
      group.name = run_.names.text(name);
      group.label = optional_of<std::string_view>(run_.group_label(name)).value_or("");
      if (!peers.durations_ns.empty()) {
        const auto [median_ns, max_ns] = percentiles(std::span(peers.durations_ns), {50, 100});
        group.median_ns = median_ns;
        group.max_ns = max_ns;
      }
      live_.groups.push_back(group);
    }
    std::ranges::sort(live_.groups, [](const GroupProgress& a, const GroupProgress& b) {
      if (a.tasks.running != b.tasks.running) return a.tasks.running > b.tasks.running;
      return natural_less(a.name, b.name);
    });
    live_.groups.resize(std::min(live_.groups.size(), most_listed_groups));
  }

  void list_running_tasks() {
    for (const std::size_t row : running_rows_) {
      const Event task = run_.events[row];
      const GroupProgress& group = peers_[peers_name(task.group)].progress;
      const Int128 since_start_ns =
          Int128{live_.latest_ns.value_or(*task.start_ns)} - *task.start_ns;
      const Int128 elapsed_ns = task.duration_ns ? *task.duration_ns : since_start_ns;
      live_.tasks_running.push_back(
          {std::string(task.name), group.name, std::string(run_.names.text(task.resource)),
           clamp_to_int64(std::min<Int128>(elapsed_ns, sdk::longest_duration_ns)),
           group.median_ns});
    }
    sort_furthest_behind_first(live_.tasks_running);
    live_.tasks_running.resize(std::min(live_.tasks_running.size(), most_listed_tasks));
  }

  const Run& run_;
  const Name task_ = run_.names.find(well_known::task);
  LiveRun live_;
  std::optional<std::int64_t> first_start_ns_;
  std::unordered_map<Name, Name> peers_names_;  // by group
  std::unordered_map<Name, Peers> peers_;
  std::vector<std::size_t> running_rows_;
};

}  // namespace

LiveRun measure_progress(const Run& run) { return ProgressMeter(run).measure(); }

}  // namespace analyzer
