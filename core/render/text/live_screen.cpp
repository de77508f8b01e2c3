#include "render/text/live_screen.hpp"

#include <deque>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "model/terms.hpp"
#include "model/well_known.hpp"
#include "render/text/run_tables.hpp"

namespace analyzer {
namespace {

constexpr std::int64_t notable_delay_ns = 3'000'000'000;
constexpr std::int64_t notable_silence_ns = 10'000'000'000;
constexpr std::int64_t worrying_silence_ns = 600'000'000'000;

std::string count_with_verb(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", human_count(count), count == 1 ? one : many);
}

std::string running_words(const LiveRun& live) {
  return live.includes_queued ? "running or queued" : "running";
}

std::string counts_sentence(const LiveRun& live, const Terms& terms) {
  const auto& [succeeded, failed, running, waiting] = live.tasks;
  Strings parts{succeeded == 0 ? fmt::format("No {} has finished", terms.task)
                               : count_with_noun(succeeded, terms.task) +
                                     (succeeded == 1 ? " has finished" : " have finished")};
  if (failed > 0) parts.push_back(count_with_verb(failed, "has failed", "have failed"));
  if (running > 0) parts.push_back(count_with_verb(running, "is ", "are ") + running_words(live));
  if (waiting > 0) parts.push_back(count_with_verb(waiting, "is to come", "are to come"));
  if (succeeded == 0 && parts.size() > 1) {
    return fmt::format("{} yet; {}.", parts[0], list_in_prose({parts.begin() + 1, parts.end()}));
  }
  return list_in_prose(parts) + ".";
}

std::string silence_sentences(const LiveRun& live) {
  if (live.silent_ns < notable_silence_ns) return "";
  const std::string silence = human_duration(static_cast<double>(live.silent_ns));
  if (live.silent_ns < worrying_silence_ns || live.state != RunState::running)
    return fmt::format("Nothing has been written for {}.", silence);
  return fmt::format("Nothing has been written for {}, so the job may have died.{}", silence,
                     live.seems_abandoned ? " All times are as of its last record." : "");
}

Value unless_zero(std::int64_t count) { return count > 0 ? Value(count) : Value(); }

class LiveTables {
 public:
  LiveTables(const LiveRun& live, Terms terms, const Screen& screen)
      : live_(live), terms_(std::move(terms)), screen_(screen) {}

  void draw_groups() {
    std::vector<std::vector<Value>> rows;
    for (const GroupProgress& group : live_.groups) {
      if (rows.size() == row_limit()) break;
      const TaskCounts& tasks = group.tasks;
      const std::int64_t all = tasks.succeeded + tasks.running + tasks.waiting;
      const double share = static_cast<double>(tasks.succeeded) / static_cast<double>(all);
      const bool shows_label = short_name(group) == group.name && group.label != group.name;
      rows.push_back({short_name(group), shows_label ? text_or_null(group.label) : Value(),
                      keep(fmt::format("{} of {}", human_count(tasks.succeeded), human_count(all))),
                      keep(progress_bar(share)), unless_zero(tasks.running),
                      unless_zero(tasks.failed), or_null(group.median_ns)});
    }
    write_section("Progress" + shown_of(rows.size(), live_.groups.size()),
                  {{terms_.group},
                   {"label"},
                   {"finished"},
                   {"", Type::text, bar_unit},
                   count_column(live_.includes_queued ? "ready" : "running"),
                   count_column("failed"),
                   time_column("median")},
                  rows, Clock::relative, screen_);
  }

  void draw_running_tasks() {
    // A task may have ended since the latest record, if the job is slow to write its log.
    const bool shows_logged_time =
        live_.since_latest_ns >= notable_delay_ns && !live_.includes_queued;
    const std::vector<RunningTask> tasks = tasks_running_now(live_);
    std::vector<std::vector<Value>> rows;
    for (const RunningTask& task : tasks) {
      if (rows.size() == row_limit()) break;
      const GroupProgress* group = find_named(live_.groups, task.group);
      const std::string_view group_name = group ? short_name(*group) : task.group;
      const bool names_group = task.name.find(group_name) != std::string::npos;
      const std::optional<double> times = times_median(task);
      rows.push_back({task.name.empty() ? group_name : task.name,
                      names_group || task.name.empty() ? Value() : text_or_null(group_name),
                      text_or_null(task.resource), task.elapsed_ns,
                      shows_logged_time ? Value(task.elapsed_ns - live_.since_latest_ns) : Value(),
                      or_null(task.median_ns), or_null(times)});
    }
    write_section(capitalised(running_words(live_)) + " now" +
                      shown_of(rows.size(), static_cast<std::size_t>(live_.tasks.running)),
                  {{terms_.task},
                   {terms_.group},
                   {"resource"},
                   time_column("so far"),
                   time_column("at least"),
                   time_column("median"),
                   {"vs median", Type::real, "times"}},
                  rows, Clock::relative, screen_);
  }

 private:
  // The two tables leave most of the terminal to the findings.
  std::size_t row_limit() const {
    constexpr std::size_t lines_per_row = 7, least_rows = 2, usual_rows = 5;
    const auto& height = screen_.style.height;
    return screen_.row_limit(height ? std::max(least_rows, *height / lines_per_row) : usual_rows);
  }

  // Prefers the label "align" to the name "Wrapper.workflow.align".
  static std::string_view short_name(const GroupProgress& group) {
    if (group.name.empty()) return "(no group)";
    return group.name.ends_with("." + group.label) ? group.label : group.name;
  }

  static std::string progress_bar(double share) {
    constexpr std::size_t cells = 10;
    const auto filled = static_cast<std::size_t>(share * cells);
    std::string bar;
    for (std::size_t cell = 0; cell < cells; ++cell) bar += cell < filled ? "█" : "░";
    return bar;
  }

  // Keeps a text alive for a cell, since a Value does not own its text.
  Value keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  const LiveRun& live_;
  const Terms terms_;
  const Screen& screen_;
  std::deque<std::string> texts_;
};

}  // namespace

std::string progress_sentences(const RunResult& run) {
  if (!run.live) return "";
  const LiveRun& live = *run.live;
  std::string text;
  if (live.start_ns && live.latest_ns) {
    const double recorded_ns =
        static_cast<double>(*live.latest_ns) - static_cast<double>(*live.start_ns);
    const bool is_running = live.state == RunState::running && !live.seems_abandoned;
    text = is_running ? "Running for " : "The records span ";
    text +=
        human_duration(recorded_ns + static_cast<double>(is_running ? live.since_latest_ns : 0)) +
        ". ";
  }
  return printable(text + counts_sentence(live, terms_of(run.info)));
}

void write_live_status(const RunResult& run, const Screen& screen) {
  if (!run.live) return;
  const LiveRun& live = *run.live;
  screen.paragraph(progress_sentences(run));
  screen.paragraph(silence_sentences(live),
                   live.silent_ns < worrying_silence_ns ? Colour::plain : Colour::yellow);
  LiveTables tables(live, terms_of(run.info), screen);
  tables.draw_groups();
  tables.draw_running_tasks();
  screen.footnote(run.info.attribute(well_known::watch_caveat));
}

}  // namespace analyzer
