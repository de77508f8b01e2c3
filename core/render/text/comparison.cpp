#include "render/text/comparison.hpp"

#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "model/table_builder.hpp"
#include "model/table_order.hpp"
#include "render/text/screen.hpp"
#include "render/text/sentences.hpp"

namespace analyzer {
namespace {

constexpr std::size_t default_changes = 10;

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

std::string verdict_on_groups(const std::vector<Row>& changes) {
  Strings parts;
  for (const std::string_view verdict : {"slower", "faster", "added", "removed", "same"}) {
    const auto count =
        std::ranges::count(changes, verdict, [](const Row& each) { return each.text("verdict"); });
    if (verdict == "same" && count == std::ssize(changes))
      return "No group changed beyond its noise.";
    if (count == 0) continue;
    parts.push_back(
        fmt::format("{} {}", parts.empty() ? count_with_noun(count, "group") : human_count(count),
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

  const std::string caution = now.complete ? "" : "The new input is incomplete.";
  if (has_failed) {
    // Keep the times out of the headline, since a failed run may be quick only by stopping early.
    summary.verdict = failure_sentence(now);
    summary.sentences.insert(summary.sentences.begin(), {caution, verdict_on_groups(changes)});
    return;
  }
  Strings parts{caution, verdict_on_whole(figures), verdict_on_groups(changes)};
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
      time_column("change"), {"by"}};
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
                           is_null(each["ratio"]) ? Value() : Value(percent)};
    if (!has_labels) row.erase(row.begin() + 2);
    table.add(row);
  }
  return std::move(table).finish();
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
  for (const Row& figure : figures) summary.sentences.push_back(figure_sentence(figure));
  if (base.outcome == Outcome::failed) summary.sentences.emplace_back("The base run failed.");
  if (!base.complete) summary.sentences.emplace_back("The base input is incomplete.");
  std::erase(summary.sentences, "");
  return summary;
}

void write_comparison_screen(const Result& comparison, const Screen& screen) {
  const ComparisonSummary summary = summarise_comparison(comparison, screen.style.summary_rows);
  const auto section = [&](std::string_view title, const Table& table) {
    if (table.row_count + table.rows_left_out == 0) return;
    screen.heading(title);
    screen.table(table);
    screen.footnote(left_out_note(table));
  };
  screen.paragraph(summary.verdict, summary.is_worse ? Colour::red : Colour::green);
  screen.paragraph(summary.title, Colour::bold);
  for (const std::string& sentence : summary.sentences) screen.paragraph(sentence);
  section("Task time", summary.groups);
  if (!summary.findings.empty()) screen.heading("Findings");
  for (const Row& finding : summary.findings) write_finding(finding, screen);
  section("Settings", summary.settings);
}

}  // namespace analyzer
