#include "render/text/comparison.hpp"

#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "model/table_builder.hpp"
#include "model/table_order.hpp"
#include "render/text/findings_text.hpp"

namespace analyzer {
namespace {

constexpr std::size_t default_changes = 10;

std::string signed_percent(double ratio) {
  return fmt::format("{}{}", ratio < 1 ? "-" : "+", human_percent(std::abs(ratio - 1)));
}

// "Wall time: 21.2 s to 31.4 s (+48%)."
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

std::string verdict_of(const std::vector<Row>& changes) {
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

// "Slower: wall time +809%, task time +1000%." Empty if the run as a whole did not change.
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

// It is red whenever some --fail-on could object, so that no gate fails under a green headline.
void write_headline(const RunInfo& base, const RunInfo& now, const std::vector<Row>& figures,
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
    // A run that failed may be quick only because it stopped early, so its times are no headline.
    summary.verdict = failure_sentence(now, {});
    summary.sentences.insert(summary.sentences.begin(), {caution, verdict_of(changes)});
    return;
  }
  Strings parts{caution, verdict_on_whole(figures), verdict_of(changes)};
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
  TableBuilder table(columns);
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

std::string left_out(const Table& table, std::string_view report) {
  if (table.rows_left_out == 0) return "";
  return fmt::format("and {} more in --report={}", table.rows_left_out, report);
}

}  // namespace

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
  summary.groups_left_out = left_out(summary.groups, "changes");
  summary.settings_left_out = left_out(summary.settings, "setting_changes");
  const std::vector<Row> figures = report("run_changes").rows();
  write_headline(base, now.info, figures, changes, summary);
  for (const Row& figure : figures) summary.sentences.push_back(figure_sentence(figure));
  if (base.outcome == Outcome::failed) summary.sentences.emplace_back("The base run failed.");
  if (!base.complete) summary.sentences.emplace_back("The base input is incomplete.");
  std::erase(summary.sentences, "");
  return summary;
}

void write_comparison_screen(const ComparisonSummary& summary, const Style& given, Output& out) {
  Style style = given;
  style.width = style.width.value_or(default_width);
  const auto heading = [&](std::string_view title) {
    out.write_trusted("\n");
    write_paragraph(title, style, out, Colour::bold);
  };
  const auto section = [&](std::string_view title, const Table& table, const std::string& rest) {
    if (table.row_count + table.rows_left_out == 0) return;
    heading(title);
    write_text_table(table, Clock::relative, Overflow::shorten_text, style, out);
    write_paragraph(rest, style, out, Colour::dim, 2);
  };
  write_paragraph(summary.verdict, style, out, summary.is_worse ? Colour::red : Colour::green);
  write_paragraph(summary.title, style, out, Colour::bold);
  for (const std::string& sentence : summary.sentences) write_paragraph(sentence, style, out);
  section("Task time", summary.groups, summary.groups_left_out);
  if (!summary.findings.empty()) heading("Findings");
  for (const Row& finding : summary.findings) write_finding(finding, style, out);
  section("Settings", summary.settings, summary.settings_left_out);
}

}  // namespace analyzer
