#include "render/text/comparison.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "model/table_builder.hpp"
#include "model/table_order.hpp"
#include "model/terms.hpp"
#include "render/text/screen.hpp"
#include "render/text/sentences.hpp"
#include "render/text/shortening.hpp"

namespace analyzer {
namespace {

constexpr std::size_t default_changes = 10;
// On the screen each group takes two lines, so it lists fewer. It also omits those whose change is
// below this share of the largest change.
constexpr std::size_t max_groups_on_screen = 5;
constexpr double min_share_on_screen = 0.05;

std::string signed_percent(double ratio) {
  return fmt::format("{}{}", ratio < 1 ? "-" : "+", human_percent(std::abs(ratio - 1)));
}

// Returns a sentence such as "Wall time: 21.2 s to 31.4 s (+48%)."
std::string figure_sentence(const Row& figure) {
  const std::map<std::string_view, std::string_view> names{{"wall_ns", "Wall time"},
                                                           {"total_ns", "Task time"},
                                                           {"tasks", "Tasks"},
                                                           {"failed", "Failed tasks"},
                                                           {"price", "Price"}};
  const bool is_time = figure.text("unit") == "ns";
  if (is_null(figure["base"]) || is_null(figure["new"])) return "";
  if (!is_time && figure["base"] == figure["new"]) return "";
  const auto shown = [&](std::string_view side) {
    if (figure.text("unit") == "money") return human_price(figure.number(side));
    return is_time ? human_duration(figure.number(side)) : human_count(figure.integer(side));
  };
  return fmt::format(
      "{}: {} to {}{}.", names.at(figure.text("figure")), shown("base"), shown("new"),
      is_null(figure["ratio"]) ? "" : " (" + signed_percent(figure.number("ratio")) + ")");
}

std::string verdict_on_groups(const std::vector<Row>& changes, std::string_view noun) {
  Strings parts;
  for (const std::string_view verdict : {"slower", "faster", "added", "removed", "same"}) {
    const auto count =
        std::ranges::count(changes, verdict, [](const Row& each) { return each.text("verdict"); });
    if (verdict == "same" && count == std::ssize(changes))
      return fmt::format("No {} changed beyond its noise.", noun);
    if (count == 0) continue;
    parts.push_back(fmt::format("{} {}",
                                parts.empty() ? count_with_noun(count, noun) : human_count(count),
                                verdict == "same" ? "the same" : verdict));
  }
  return join(parts) + ".";
}

// Returns "Slower: wall time +809%, task time +1000%.", or "" if the whole run did not change.
std::string verdict_on_whole(const std::vector<Row>& figures) {
  for (const std::string_view verdict : {"slower", "faster"}) {
    Strings parts;
    for (const Row& each : figures) {
      if (each.text("verdict") != verdict) continue;
      parts.push_back((each.text("figure") == "wall_ns" ? "wall time" : "task time") +
                      (is_null(each["ratio"]) ? "" : " " + signed_percent(each.number("ratio"))));
    }
    if (!parts.empty()) return (verdict == "slower" ? "Slower: " : "Faster: ") + join(parts) + ".";
  }
  return "";
}

// Returns "Why: twice the input (1 GiB to 2 GiB) at the same speed.", or "". It explains only the
// change that the headline states.
std::string why_sentence(const std::vector<Row>& figures) {
  const bool is_slower = std::ranges::any_of(
      figures, [](const Row& each) { return each.text("verdict") == "slower"; });
  for (const Row& each : figures) {
    if (each.text("verdict") == (is_slower ? "slower" : "faster") && !each.text("why").empty())
      return "Why: " + printable(each.text("why")) + ".";
  }
  return "";
}

// Sets `is_worse` whenever some --fail-on could fail, so that no gate fails under a green headline.
void set_verdict(const RunInfo& base, const RunInfo& now, const std::vector<Row>& figures,
                 const std::vector<Row>& changes, ComparisonSummary& summary) {
  const auto is_slower = [](const Row& each) { return each.text("verdict") == "slower"; };
  const auto worse_findings = std::ranges::count_if(summary.findings, [](const Row& each) {
    return each.text("change") == "new" || each.text("change") == "worse";
  });
  const bool has_failed = now.outcome == Outcome::failed;
  const bool is_slow =
      std::ranges::any_of(figures, is_slower) || std::ranges::any_of(changes, is_slower);
  summary.is_worse =
      has_failed || is_slow || worse_findings > 0 || (!now.complete && base.complete);

  const std::string on_groups = printable(verdict_on_groups(changes, terms_of(now).group));
  const std::string caution = now.complete ? "" : "The new input is incomplete.";
  if (has_failed) {
    // Keep the times out of the headline, since a failed run may be quick only by stopping early.
    summary.verdict = failure_sentence(now);
    summary.sentences.insert(summary.sentences.begin(), {caution, on_groups});
    return;
  }
  Strings parts{caution, verdict_on_whole(figures), on_groups};
  if (worse_findings > 0 && !is_slow) {
    parts.push_back(count_with_noun(worse_findings, "finding") +
                    (worse_findings == 1 ? " is" : " are") + " new or worse.");
  }
  std::erase(parts, "");
  summary.verdict = join(parts, " ");
}

Table changed_groups(const std::vector<Row>& changes) {
  const auto is_changed = [](const Row& each) { return each.text("verdict") != "same"; };
  const bool has_labels = std::ranges::any_of(
      changes, [&](const Row& each) { return is_changed(each) && each["label"] != each["group"]; });
  std::vector<Column> columns{
      {"verdict"},           {"group"}, {"label"}, time_column("base"), time_column("new"),
      time_column("change"), {"by"},    {"why"}};
  if (!has_labels) columns.erase(columns.begin() + 2);
  TableBuilder table(columns, "changes");
  for (const Row& each : changes) {
    if (!is_changed(each)) continue;
    const std::string percent = signed_percent(each.number("ratio"));
    std::vector<Value> row{each["verdict"],
                           each["group"],
                           each["label"],
                           each["base_total_ns"],
                           each["new_total_ns"],
                           std::max<std::int64_t>(each.integer("new_total_ns"), 0) -
                               std::max<std::int64_t>(each.integer("base_total_ns"), 0),
                           is_null(each["ratio"]) ? Value() : Value(percent),
                           each["why"]};
    if (!has_labels) row.erase(row.begin() + 2);
    table.add(row);
  }
  return std::move(table).finish();
}

// Returns "2.21 s to 2m 02s (+5433%)", or the one time of a group that was added or removed.
std::string times_of_change(const Row& group) {
  Strings times;
  for (const std::string_view side : {"base", "new"}) {
    if (!is_null(group[side])) times.push_back(human_duration(group.number(side)));
  }
  return join(times, " to ") + (is_null(group["by"]) ? "" : fmt::format(" ({})", group.text("by")));
}

// `groups` has the largest change first.
std::size_t groups_worth_showing(const Table& groups) {
  const auto size_of_change = [&](std::size_t row) {
    return std::abs(groups.row(row).number("change"));
  };
  std::size_t count = std::min(groups.row_count, max_groups_on_screen);
  while (count > 1 && size_of_change(count - 1) < min_share_on_screen * size_of_change(0)) --count;
  return count;
}

// Returns "stage 3.0 (scan sales)". The label is shortened first, and dropped if it has no room.
std::string group_with_label(const Row& group, std::size_t width) {
  constexpr std::size_t min_label_width = 10, brackets_width = 3;
  // A kernel's whole name seldom fits, and its label is the part that people know.
  if (display_width(group.text("group")) > width)
    return elide(printable(spoken_name(group)), width);
  std::string name = printable(group.text("group")), label = printable(group.text("label"));
  const std::size_t taken = display_width(name) + brackets_width;
  if (label.empty() || group["label"] == group["group"] || taken + min_label_width > width)
    return name;
  return fmt::format("{} ({})", name, elide(label, width - taken));
}

// Writes a line with each group's verdict, name and times, and beneath it why the group changed.
void write_changed_groups(const std::vector<Row>& groups, const Screen& screen) {
  constexpr std::size_t indent = 2, why_indent = 4, verdict_width = 9, gap = 2, min_name_width = 10;
  std::size_t times_width = 0, name_width = 0;
  for (const Row& group : groups)
    times_width = std::max(times_width, times_of_change(group).size());
  const std::size_t others = indent + verdict_width + gap + times_width;
  const std::size_t room = std::max(screen.width(), others + min_name_width) - others;
  for (const Row& group : groups)
    name_width = std::max(name_width, display_width(group_with_label(group, room)));
  for (const Row& group : groups) {
    std::string name = group_with_label(group, room);
    name.append(name_width + gap - display_width(name), ' ');
    screen.out.write_trusted(fmt::format("{:{}}{:{}}{}{}\n", "", indent, group.text("verdict"),
                                         verdict_width, name, times_of_change(group)));
    // The largest change gets a second line for its reasons.
    const std::ptrdiff_t max_lines = &group == groups.data() ? 2 : 1;
    // The least likely reasons are dropped until the rest fit. The first one always stays whole.
    std::string why = printable(group.text("why"));
    while (why.rfind("; ") != std::string::npos &&
           std::ranges::count(wrap(why, screen.width(), why_indent), '\n') > max_lines)
      why.resize(why.rfind("; "));
    screen.paragraph(why, Colour::cyan, why_indent);
  }
}

// Puts as many whole sentences on each line as fit.
void write_packed(const Strings& sentences, const Screen& screen) {
  std::string line;
  for (const std::string& sentence : sentences) {
    if (display_width(line) + 1 + display_width(sentence) > screen.width())
      screen.paragraph(std::exchange(line, ""));
    line += (line.empty() ? "" : " ") + sentence;
  }
  screen.paragraph(line);
}

}  // namespace

std::string left_out_note(const Table& table) {
  if (table.rows_left_out == 0) return "";
  return fmt::format("and {} more in --report={}", table.rows_left_out, table.name);
}

ComparisonSummary summarise_comparison(const Result& result, std::optional<std::size_t> rows) {
  const RunInfo& base = result.base->info;
  const RunResult& now = result.runs.front();
  const auto report = [&](std::string_view name) -> const Table& {
    return *find_named(now.reports, name);
  };
  const std::vector<Row> changes = report("changes").rows();
  ComparisonSummary summary{
      .title = printable(fmt::format("{} against {}", now.label, base.input)),
      .groups = sorted(changed_groups(changes), {}, rows.value_or(default_changes)),
      .findings = report("finding_changes").rows(),
      .settings = sorted(report("setting_changes"), {}, rows.value_or(default_changes))};
  const std::vector<Row> figures = report("run_changes").rows();
  set_verdict(base, now.info, figures, changes, summary);
  summary.why = why_sentence(figures);
  for (const Row& figure : figures) summary.sentences.push_back(figure_sentence(figure));
  if (const auto before = base.recorded_steps(), after = now.info.recorded_steps();
      before && after && before != after) {
    summary.sentences.push_back(
        fmt::format("The base is scaled from {} to {}.", count_with_noun(*before, "step"), *after));
  }
  if (base.outcome == Outcome::failed) summary.sentences.emplace_back("The base run failed.");
  if (!base.complete) summary.sentences.emplace_back("The base input is incomplete.");
  if (!result.base->saved_in.empty() && !result.base->report("workload") &&
      summary.groups.row_count > 0) {
    summary.sentences.emplace_back("The baseline was saved without sizes and plans.");
  }
  std::erase(summary.sentences, "");
  return summary;
}

void write_comparison_screen(const Result& comparison, const Screen& screen) {
  const ComparisonSummary summary = summarise_comparison(comparison, screen.style.summary_rows);
  screen.paragraph(summary.verdict, summary.is_worse ? Colour::red : Colour::green);
  screen.paragraph(summary.title, Colour::bold);
  screen.paragraph(summary.why, Colour::cyan);
  write_packed(summary.sentences, screen);
  if (summary.groups.rows_before_cuts() > 0) {
    const Table groups =
        sorted(summary.groups, {}, screen.row_limit(groups_worth_showing(summary.groups)));
    screen.heading("Task time");
    write_changed_groups(groups.rows(), screen);
    screen.footnote(left_out_note(groups));
  }
  if (!summary.findings.empty()) screen.heading("Findings");
  for (const Row& finding : summary.findings) write_finding(finding, screen);
  if (summary.settings.rows_before_cuts() > 0) {
    screen.heading("Settings");
    screen.table(summary.settings);
    screen.footnote(left_out_note(summary.settings));
  }
}

}  // namespace analyzer
