// The summary screen of one run: its outcome, where its wall time went, and its findings.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "render/text/live_screen.hpp"
#include "render/text/run_tables.hpp"
#include "render/text/sentences.hpp"
#include "render/text/shortening.hpp"
#include "render/text/time_summary.hpp"

namespace analyzer {
namespace {

// These limits keep a run without findings within about 24 lines. A finding adds about 6.
constexpr std::size_t default_groups = 3;
constexpr std::size_t groups_without_account = 7;
constexpr std::size_t default_findings = 3;
// Findings beyond this many lines show only their titles, which keeps the screen within about 40
// lines.
constexpr std::size_t most_finding_lines = 14;
constexpr std::size_t least_height_to_explain = 36;
// A cause with less of the wall time than this is left to --report=wall_time.
constexpr double least_cause_share = 0.02;

// Returns the closing hint, with as many report names as fit in two lines.
std::string more_reports(Strings names, std::size_t width) {
  constexpr std::ptrdiff_t most_lines = 2;
  for (std::size_t left_out = 0;; ++left_out, names.pop_back()) {
    std::string text = "More with --report=NAME: " + join(names);
    if (left_out > 0) text += fmt::format(" and {} more in --list-reports", left_out);
    if (names.size() < 2 || std::ranges::count(wrap(text, width), '\n') <= most_lines) return text;
  }
}

// Returns as many of the details as fit whole, or else only the name of the first.
std::string details_within(const TimeSpent& cause, std::size_t width) {
  for (Strings details = cause.details; !details.empty(); details.pop_back()) {
    if (display_width(join(details)) <= width) return join(details);
  }
  return shortened_together({cause.main_name}, width).front();
}

// The title takes a line, and the message and the fix are indented by four columns.
std::size_t lines_of_finding(const Row& finding, std::size_t width) {
  const auto lines_of = [&](const char* column) {
    return std::ranges::count(wrap(finding.text(column), width, 4), '\n');
  };
  return 1 + lines_of("message") + lines_of("advice");
}

class RunScreen {
 public:
  RunScreen(const RunResult& run, const Screen& screen) : run_(run), screen_(screen) {}

  void draw() const {
    if (run_.live) return draw_live();
    if (run_.report("overview")) {
      draw_outcome();
      has_account() ? draw_wall_time() : screen_.heading("What ran");
      screen_.paragraph(costliest_query_sentence(run_, overview_), Colour::plain, 2);
      screen_.paragraph(join(work_sentences(run_, overview_), " "), Colour::plain, 2);
      draw_findings();
      draw_tables();
    }
    screen_.heading(more_reports(run_.available_reports, std::max(screen_.width(), default_width)),
                    Colour::dim);
  }

 private:
  // Without a wall time, the groups' table is what says where the time went.
  bool has_account() const {
    return !run_.info.has_independent_tasks() && !is_null(overview_["wall_ns"]);
  }

  void draw_tables() const {
    write_run_tables(run_, screen_, has_account() ? default_groups : groups_without_account);
  }

  // The most urgent parts come first, since a short terminal loses the last lines.
  void draw_live() const {
    draw_title();
    write_live_status(run_, screen_);
    if (overview_.integer("tasks") == 0) return;
    draw_findings();
    // The account would miss the tasks that are running, if nobody knows since when.
    if (has_account() && !run_.live->includes_queued) draw_wall_time();
    draw_tables();
  }

  void draw_title() const {
    const RunInfo& info = run_.info;
    const std::string plugin = " (" + info.plugin + ")";
    const std::string title =
        printable(run_.label.find(info.name) != std::string::npos ? run_.label
                                                                  : info.name + ": " + run_.label);
    const std::size_t title_width = screen_.width() - std::min(screen_.width(), plugin.size());
    screen_.out.write_trusted(coloured(elide(title, title_width), Colour::bold, screen_.style) +
                              plugin + "\n");
    screen_.paragraph(slice_sentence(info.slice), Colour::yellow);
  }

  void draw_outcome() const {
    const RunInfo& info = run_.info;
    screen_.paragraph(failure_sentence(info, overview_), Colour::red);
    draw_title();
    screen_.paragraph(outcome_sentence(info, overview_),
                      info.outcome == Outcome::succeeded ? Colour::green : Colour::plain);
    if (!info.complete) screen_.paragraph(incomplete_sentence, Colour::yellow);
  }

  void draw_wall_time() const {
    std::vector<TimeSpent> causes = summarise_wall_time(run_);
    std::erase_if(causes, [](const TimeSpent& each) { return each.share < least_cause_share; });
    screen_.heading(run_.live ? "Where the time has gone so far" : "Where the time went");
    if (!run_.report("wall_time") && !run_.saved_in.empty())
      screen_.footnote("This file lacks the report wall_time. Analyse the log again to get it.");
    std::size_t cause_width = 0;
    for (const TimeSpent& cause : causes)
      cause_width = std::max(cause_width, display_width(cause.what));
    constexpr long bar_cells = 8;
    constexpr std::size_t least_details_width = 12;
    for (const TimeSpent& cause : causes) {
      const std::string figures =
          fmt::format("  {:{}}  {:>7}  {:>4}  ", cause.what, cause_width,
                      human_duration(cause.duration_ns), human_percent(cause.share));
      const std::size_t used = display_width(figures) + bar_cells + 2;
      const std::size_t room = screen_.width() - std::min(screen_.width(), used);
      const std::string details = room < least_details_width ? "" : details_within(cause, room);
      const std::string bar = used > screen_.width() ? "" : bar_of(cause.share, bar_cells);
      std::string line = figures + coloured(bar, Colour::cyan, screen_.style);
      line.append(bar_cells + 2 - display_width(bar), ' ').append(details);
      line.erase(line.find_last_not_of(' ') + 1);
      screen_.out.write_trusted(line + "\n");
    }
  }

  void draw_findings() const {
    const Table* table = run_.report("findings");
    if (!table) return;
    std::vector<Row> shown = table->rows();
    std::erase_if(shown, [](const Row& each) { return each.text("severity") == "info"; });
    if (shown.empty()) return draw_no_problem(table->row_count);
    // The screen is about time, so a finding about spare capacity comes last.
    std::stable_partition(shown.begin(), shown.end(),
                          [](const Row& each) { return each.text("kind") != "overprovisioned"; });
    shown.resize(std::min(shown.size(), screen_.row_limit(default_findings)));
    const std::string hint = help_hint(shown);
    const std::string title = run_.live ? "Findings so far" : "Findings";
    screen_.heading(hint.empty() ? title : title + " (" + hint + ")");
    // On a short terminal, the first finding's text would push the others out of sight.
    if (shown.size() > 1 && screen_.style.height.value_or(SIZE_MAX) < least_height_to_explain) {
      for (const Row& finding : shown) write_finding_title(finding, screen_, whole_at_stake(run_));
      return;
    }
    std::string_view advice_above;
    std::size_t lines = 0, explained = 0;
    for (const Row& finding : shown) {
      lines += lines_of_finding(finding, screen_.width());
      if (explained == 0 || lines <= most_finding_lines || screen_.style.summary_rows) {
        write_finding(finding, screen_, whole_at_stake(run_),
                      std::exchange(advice_above, finding.text("advice")));
        ++explained;
      } else {
        write_finding_title(finding, screen_, whole_at_stake(run_));
      }
    }
    if (table->row_count > shown.size()) {
      screen_.footnote(
          fmt::format("and {} more in --report=findings", table->row_count - shown.size()));
    } else if (explained < shown.size()) {
      screen_.footnote("--report=findings explains them all");
    }
  }

  void draw_no_problem(std::size_t notes) const {
    Strings sentences = no_problem_sentences(run_, overview_);
    if (sentences.empty()) return;
    if (run_.live) return screen_.heading(sentences.front(), Colour::plain);
    if (notes > 0) {
      sentences.push_back("--report=findings has " +
                          count_with_noun(static_cast<std::int64_t>(notes), "note") + ".");
    }
    screen_.heading(join(sentences, " "), Colour::plain);
  }

  const RunResult& run_;
  const Screen& screen_;
  const Row overview_ = run_.overview();
};

}  // namespace

void write_run_screen(const RunResult& run, const Screen& screen) { RunScreen(run, screen).draw(); }

}  // namespace analyzer
