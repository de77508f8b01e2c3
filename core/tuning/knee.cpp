#include "tuning/knee.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "reports/price.hpp"
#include "reports/scaling.hpp"
#include "reports/timeline.hpp"
#include "tuning/right_sizing.hpp"

namespace analyzer {
namespace {

// The slots double only if that speeds up both the whole run and its tasks by these factors. The
// tasks' time runs from the first task's start to the last task's end, and so leaves out start-up.
constexpr double min_run_speedup = 1.25;
constexpr double min_task_speedup = 1.6;
// The replay knows no competition for disks or the network, so it is trusted only this far up.
constexpr std::int64_t max_growth = 4;
// Fewer slots may make the run this much longer, which is within the replay's own error.
constexpr double max_slowdown = 1.03;
// The next run's data may be larger, so the slots shrink by steps.
constexpr std::int64_t max_shrinkage = 4;
// A cut that frees less slot time than this is not worth a change.
constexpr double min_freed_slot_ns = 30e9;
// A replay that is further than this from the real wall time does not describe the run.
constexpr double max_replay_error = 0.25;

// `recorded_ns` is the replay's wall time on `slots`. `fixed_ns` is the time before the first task
// and after the last.
std::int64_t knee_of(const Replayer& replayer, std::int64_t slots, double recorded_ns,
                     double fixed_ns) {
  std::int64_t knee = slots;
  for (double wall_ns = recorded_ns; knee / max_growth < slots; knee *= 2) {
    const double faster_ns = replayer.replay(2 * knee).wall_ns;
    if (faster_ns * min_run_speedup > wall_ns ||
        (faster_ns - fixed_ns) * min_task_speedup > wall_ns - fixed_ns)
      break;
    wall_ns = faster_ns;
  }
  if (knee > slots) return knee;
  const std::int64_t least = (slots + max_shrinkage - 1) / max_shrinkage;
  while (knee > least && replayer.replay((knee + 1) / 2).wall_ns <= recorded_ns * max_slowdown)
    knee = (knee + 1) / 2;
  return static_cast<double>(slots - knee) * recorded_ns < min_freed_slot_ns ? slots : knee;
}

}  // namespace

std::optional<Suggestion> suggest_slots(const RunAnalysis& analysis) {
  constexpr double max_slots = 1e9;
  const Run& run = analysis.run;
  // The tasks of a part of a run do not show what the whole needs.
  if (run.info.outcome == Outcome::failed || !run.info.complete || !run.info.slice.is_whole() ||
      !why_no_slots(run).empty())
    return std::nullopt;
  const std::int64_t slots = round_to_int64(std::min(held_slots(run).peak(), max_slots));
  const Replayer replayer(analysis);
  const double wall_ns = to_double(analysis.extent().wall_ns);
  const double replayed_ns = replayer.replay(slots).wall_ns;
  if (!(std::abs(replayed_ns - wall_ns) < wall_ns * max_replay_error)) return std::nullopt;
  const std::int64_t knee =
      knee_of(replayer, slots, replayed_ns,
              std::max(0.0, wall_ns - to_double(analysis.all_tasks().span_ns())));
  if (knee == slots) return std::nullopt;

  const double knee_ns = replayer.replay(knee).wall_ns;
  const auto core_hours = [&](std::int64_t count, double ns) {
    return static_cast<double>(count) * cores_per_task(analysis.all_tasks()) * ns / ns_per_hour;
  };
  const std::string noun = terms_of(run.info).slot;
  const std::string reason =
      fmt::format("A replay of the run takes {} on {}, and {} on {}. It then holds {}",
                  human_duration(replayed_ns), count_with_noun(slots, noun),
                  human_duration(knee_ns), human_count(knee),
                  describe_change(core_hours(slots, replayed_ns), core_hours(knee, knee_ns),
                                  "core-hours", analysis.options.price));
  return Suggestion{"", "slots", std::to_string(slots), std::to_string(knee), reason};
}

}  // namespace analyzer
