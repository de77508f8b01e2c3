// The HTML report: one file with the page's script, its style and the result as JSON.
#include "base/human_units.hpp"
#include "model/table_builder.hpp"
#include "render/formats.hpp"
#include "render/html/pictures.hpp"
#include "render/text/comparison.hpp"
#include "render/text/live_screen.hpp"
#include "render/text/sentences.hpp"
#include "render/text/time_summary.hpp"

// assets.cpp defines these.
extern "C" const char analyzer_page_script[];
extern "C" const char analyzer_page_style[];

namespace analyzer::page {
namespace {

// This limit on the data keeps a page, with its script, under 20 MB.
constexpr double page_bytes = 19e6;
constexpr double table_bytes = 2.5e6;
constexpr std::size_t most_table_rows = 5000;

Json findings_json(const std::vector<Row>& findings, std::string_view whole) {
  return list(findings, [&](const Row& row) {
    return object({{"kind", json(row["kind"])},
                   {"severity", json(row["severity"])},
                   {"change", json(row["change"])},
                   {"subject", json(subject_of(row))},
                   {"stake", json(stake_of(row, whole))},
                   {"group", json(row["group"])},
                   {"resource", json(row["resource"])},
                   {"message", json(row["message"])},
                   {"advice", json(row["advice"])}});
  });
}

// Returns a finding's evidence as pairs of a name and a value.
Json evidence_json(const Finding& finding) {
  return list(finding.evidence, [](const Fact& fact) { return cells({fact.name, fact.view()}); });
}

Json run_verdict_json(const RunResult& run) {
  const Row overview = run.overview();
  const RunInfo& info = run.info;
  const std::string failure = failure_sentence(info, overview);
  const auto warnings = std::ranges::count_if(
      run.findings, [](const Finding& each) { return each.severity > Severity::info; });
  Strings sentences = no_problem_sentences(run, overview);
  Strings headline{failure.empty() ? outcome_sentence(info, overview) : failure};
  if (run.live) headline = {progress_sentences(run)};
  if (!sentences.empty()) {
    headline.push_back(sentences.front());
    sentences.erase(sentences.begin());
  }
  sentences.push_back(costliest_query_sentence(run, overview));
  append_all(sentences, work_sentences(run, overview));
  if (warnings > 0 && failure.empty()) {
    headline.push_back(count_with_noun(warnings, "finding") + (warnings == 1 ? " needs" : " need") +
                       " a look.");
  }
  std::erase(headline, "");
  Strings cautions{slice_sentence(info.slice), info.complete || run.live ? "" : incomplete_sentence,
                   run.report("events")
                       ? ""
                       : "It has totals and no single events, so some pictures are missing."};
  cautions.insert(cautions.end(), run.warnings.begin(), run.warnings.end());
  // The absence of findings is no proof that the run was good.
  const std::string_view tone = warnings > 0 ? "warning" : "info";
  return verdict_json(join(headline, " "), failure.empty() ? tone : "critical", sentences,
                      cautions);
}

Json time_spent_json(const TimeSpent& cause) {
  return cells({cause.what, cause.duration_ns, cause.share, join(cause.details)});
}

Table texts_table(std::string name, std::string title, const TextMap& entries) {
  TableBuilder rows({{"name"}, {"value"}}, std::move(name), std::move(title));
  for (const auto& [key, value] : entries) rows.add({key, value});
  return std::move(rows).finish();
}

// Returns the run's tables, with null in place of `events`. The smallest are written first, so that
// the bytes that they leave unused go to the larger ones.
Json tables_json(const RunView& view) {
  std::vector<Table> tables = view.run.reports;
  TextMap facts = view.run.info.attributes;
  std::erase_if(facts, [](const auto& each) { return is_term_attribute(each.first); });
  tables.push_back(texts_table("attributes", "Facts about the run", facts));
  tables.push_back(
      texts_table("settings", "What the job was started with", view.run.info.settings));
  std::multimap<std::size_t, std::size_t> by_size;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].name != "events")
      by_size.emplace(tables[i].row_count * tables[i].columns.size(), i);
  }
  std::vector<Json> all(tables.size(), "null");
  std::size_t bytes = view.budget(table_bytes, 0), left = by_size.size();
  for (const auto& [size, i] : by_size) {
    all[i] = table_within(tables[i], most_table_rows, bytes / left--);
    bytes -= std::min(bytes, all[i].size());
  }
  return list(all);
}

Json run_json(const RunResult& run, double share) {
  const Tracks tracks(run);
  const RunView view{run, tracks, share};
  const GroupList groups(view);
  const Ranking ranking(tracks);
  const Timeline timeline = timeline_of(view, groups, ranking);
  const Table* findings = run.report("findings");
  Json all =
      object({{"label", json(run.label)},
              {"name", json(run.info.name)},
              {"plugin", json(run.info.plugin)},
              {"clock", json(name_of(run.info.clock))},
              {"tasksNest", json(run.info.tasks_nest)},
              {"isSliced", json(!run.info.slice.is_whole())},
              {"verdict", run_verdict_json(run)},
              {"wallTime", list(summarise_wall_time(run), time_spent_json)},
              {"findings", findings ? findings_json(findings->rows(), whole_at_stake(run)) : "[]"},
              {"evidence", list(run.findings, evidence_json)},
              {"groups", groups.names},
              {"timeline", timeline.json},
              {"distributions", distributions_of(view)},
              {"heatMap", heat_map_of(view)},
              {"links", links_of(view)},
              {"parts", parts_of(view)},
              {"plans", plans_of(view)},
              {"tables", tables_json(view)}});
  // Add the events last, since they get the bytes that are left.
  const std::size_t budget = view.budget(page_bytes, 0);
  const Json events = listed_events(view, ranking, timeline, budget - std::min(budget, all.size()));
  all.pop_back();
  return all.append(",\"events\":").append(events) += '}';
}

Json comparison_json(const Result& result) {
  const ComparisonSummary summary = summarise_comparison(result, std::nullopt);
  const std::string_view tone = summary.is_worse ? "critical" : "good";
  Strings sentences = summary.sentences;
  if (!summary.why.empty()) sentences.insert(sentences.begin(), summary.why);
  return object({{"verdict", verdict_json(summary.verdict, tone, sentences)},
                 {"findings", findings_json(summary.findings, whole_run)}});
}

Json runs_json(const Result& result) {
  std::vector<const RunResult*> runs;
  if (result.base) runs.push_back(&*result.base);
  for (const RunResult& run : result.runs) runs.push_back(&run);
  // Half of the page's bytes are divided equally among the runs, and half by number of events.
  const auto size_of = [](const RunResult* run) {
    return static_cast<double>(run->report("events") ? run->report("events")->row_count + 1 : 1);
  };
  double all_sizes = 0;
  for (const RunResult* run : runs) all_sizes += size_of(run);
  return list(runs, [&](const RunResult* run) {
    return run_json(*run, (1 / static_cast<double>(runs.size()) + size_of(run) / all_sizes) / 2);
  });
}

// Returns the type `Page` of page/data.ts. A result holds either runs or tables.
Json page_data(const Result& result) {
  const auto most_bytes = static_cast<std::size_t>(page_bytes);
  const bool is_list = !result.is_fleet() && !result.tables.empty();
  const bool has_runs = !result.is_fleet() && !is_list;
  Strings errors;
  for (const InputError& error : result.errors) errors.push_back(error.message);
  return object(
      {{"runs", has_runs ? runs_json(result) : "[]"},
       {"errors", has_runs ? texts(errors) : "[]"},
       {"comparison", has_runs && result.base ? comparison_json(result) : "null"},
       {"list", is_list ? table_within(result.tables.front(), SIZE_MAX, most_bytes) : "null"},
       {"fleet", result.is_fleet() ? fleet_json(result, most_bytes) : "null"}});
}

}  // namespace
}  // namespace analyzer::page

namespace analyzer {

// Text from an input appears only within the JSON, and the security policy forbids every request.
void render_html(const Result& result, const Style& style, Output& out) {
  if (result.runs.empty() && result.tables.empty() && !result.is_fleet()) return;
  const page::Json data = page::page_data(result);
  out.write(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>analyzer</title>
)");
  // --watch is about to replace the file. The last page that it writes no longer reloads itself.
  const auto is_live = [](const RunResult& run) { return run.live.has_value(); };
  if (style.is_replaced_on_change && std::ranges::any_of(result.runs, is_live))
    out.write("<meta http-equiv=\"refresh\" content=\"10\">\n");
  out.write("<style>");
  out.write(analyzer_page_style);
  out.write(R"(</style>
</head>
<body>
<noscript>This report is drawn by the script within it. Open the file in a browser that runs scripts.</noscript>
<script id="data" type="application/json">)");
  out.write(data);
  out.write("</script>\n<script>");
  out.write(analyzer_page_script);
  out.write("</script>\n</body>\n</html>\n");
}

}  // namespace analyzer
