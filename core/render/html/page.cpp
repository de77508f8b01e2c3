// The HTML report: one file with the page's script, its style and the result as JSON.
#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "render/html/assets.hpp"
#include "render/html/fleet.hpp"
#include "render/html/pictures.hpp"
#include "render/text/comparison.hpp"
#include "render/text/findings_text.hpp"
#include "render/text/summary_sentences.hpp"

namespace analyzer::page {
namespace {

// With the script, that keeps a page under 20 MB.
constexpr double page_bytes = 19e6;
constexpr double table_bytes = 2.5e6;
constexpr std::size_t most_table_rows = 5000;

Json finding_json(const Row& row) {
  return object({{"kind", json(row["kind"])},
                 {"severity", json(row["severity"])},
                 {"change", json(row["change"])},
                 {"subject", json(subject_of(row))},
                 {"stake", json(stake_of(row))},
                 {"group", json(row["group"])},
                 {"resource", json(row["resource"])},
                 {"message", json(row["message"])},
                 {"advice", json(row["advice"])}});
}

Json findings_json(const std::vector<Row>& rows) {
  std::vector<Json> all;
  for (const Row& row : rows) all.push_back(finding_json(row));
  return list(all);
}

// For each finding, as pairs of a name and a value.
Json evidence_json(const RunResult& run) {
  std::vector<Json> all;
  for (const Finding& finding : run.findings) {
    std::vector<Json> facts;
    for (const Fact& fact : finding.evidence) {
      facts.push_back(cells({fact.name, fact.view()}));
    }
    all.push_back(list(facts));
  }
  return list(all);
}

Json verdict_json(const RunResult& run) {
  const Row overview = run.overview();
  const RunInfo& info = run.info;
  const std::string failure =
      failure_sentence(info, info.slice.where.empty() ? overview["wall_ns"] : Value());
  const auto warnings = std::ranges::count_if(
      run.findings, [](const Finding& each) { return each.severity > Severity::info; });
  const std::string healthy = healthy_sentence(run, overview);
  Strings headline{failure.empty() ? outcome_sentence(info, overview) : failure,
                   healthy.empty() ? "" : healthy + "."};
  if (warnings > 0 && failure.empty()) {
    headline.push_back(count_with_noun(warnings, "finding") + (warnings == 1 ? " needs" : " need") +
                       " a look.");
  }
  std::erase(headline, "");
  Strings sentences{run.report("overview") ? task_sentence(info, overview) : "",
                    info.tasks_nest ? "Tasks nest, and each counts in full." : "",
                    cpu_sentence(overview)};
  if (const Table* parts = run.report("parts")) {
    std::ranges::move(parts_sentences(*parts), std::back_inserter(sentences));
  }
  sentences.push_back(price_sentence(overview));
  Strings cautions{slice_sentence(info.slice),
                   info.complete ? "" : "The input is incomplete, so the figures are partial.",
                   run.report("events")
                       ? ""
                       : "It has totals and no single events, so some pictures are missing."};
  cautions.insert(cautions.end(), run.warnings.begin(), run.warnings.end());
  const std::string_view tone = warnings > 0 ? "warning" : (healthy.empty() ? "info" : "good");
  return object({{"headline", json(join(headline, " "))},
                 {"tone", json(failure.empty() ? tone : "critical")},
                 {"sentences", texts(sentences)},
                 {"cautions", texts(cautions)}});
}

Table texts_table(std::string name, std::string title, const TextMap& entries) {
  TableBuilder rows({{"name"}, {"value"}}, std::move(name), std::move(title));
  for (const auto& [key, value] : entries) rows.add({key, value});
  return std::move(rows).finish();
}

// All but `events`, whose place is kept. What a small table leaves of its room goes to the larger.
Json tables_json(const RunView& scene) {
  std::vector<Table> tables = scene.run.reports;
  tables.push_back(texts_table("attributes", "Facts about the run", scene.run.info.attributes));
  tables.push_back(
      texts_table("settings", "What the job was started with", scene.run.info.settings));
  std::multimap<std::size_t, std::size_t> by_size;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].name != "events")
      by_size.emplace(tables[i].row_count * tables[i].columns.size(), i);
  }
  std::vector<Json> all(tables.size(), "null");
  std::size_t bytes = scene.room(table_bytes, 0), left = by_size.size();
  for (const auto& [size, i] : by_size) {
    all[i] = table_within(tables[i], most_table_rows, bytes / left--);
    bytes -= std::min(bytes, all[i].size());
  }
  return list(all);
}

Json run_json(const RunResult& run, double share) {
  const Tracks tracks(run);
  const RunView scene{run, tracks, share};
  const GroupList groups(scene);
  const Ranking ranking(tracks);
  const Timeline timeline = timeline_of(scene, groups, ranking);
  const Table* findings = run.report("findings");
  Json all = object({{"label", json(run.label)},
                     {"name", json(run.info.name)},
                     {"plugin", json(run.info.plugin)},
                     {"clock", json(name_of(run.info.clock))},
                     {"tasksNest", json(run.info.tasks_nest)},
                     {"isSliced", json(!run.info.slice.is_whole())},
                     {"verdict", verdict_json(run)},
                     {"findings", findings ? findings_json(findings->rows()) : "[]"},
                     {"evidence", evidence_json(run)},
                     {"groups", groups.names},
                     {"timeline", timeline.json},
                     {"distributions", distributions_of(scene)},
                     {"heatMap", heat_map_of(scene)},
                     {"links", links_of(scene)},
                     {"parts", parts_of(scene)},
                     {"plans", plans_of(scene)},
                     {"tables", tables_json(scene)}});
  // The events get what room is left.
  const std::size_t room = scene.room(page_bytes, 0);
  const Json events = listed_events(scene, ranking, timeline, room - std::min(room, all.size()));
  all.pop_back();
  return all.append(",\"events\":").append(events) += '}';
}

Json comparison_json(const Result& result) {
  const ComparisonSummary summary = summarise_comparison(result, std::nullopt);
  return object({{"verdict", object({{"headline", json(summary.verdict)},
                                     {"tone", summary.is_worse ? "\"critical\"" : "\"good\""},
                                     {"sentences", texts(summary.sentences)},
                                     {"cautions", "[]"}})},
                 {"findings", findings_json(summary.findings)}});
}

// `Page` in ../page/data.ts.
struct Contents {
  Json runs = "[]", errors = "[]", comparison = "null", list = "null", fleet = "null";
};

// No text of an input stands outside the data. The policy forbids every request.
void write_page(const Contents& contents, Output& out) {
  out.write(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>analyzer</title>
<style>)");
  out.write(analyzer_page_style);
  out.write(R"(</style>
</head>
<body>
<noscript>This report is drawn by the script within it. Open the file in a browser that runs scripts.</noscript>
<script id="data" type="application/json">)");
  out.write(object({{"runs", contents.runs},
                    {"errors", contents.errors},
                    {"comparison", contents.comparison},
                    {"list", contents.list},
                    {"fleet", contents.fleet}}));
  out.write("</script>\n<script>");
  out.write(analyzer_page_script);
  out.write("</script>\n</body>\n</html>\n");
}

}  // namespace
}  // namespace analyzer::page

namespace analyzer {

void render_html(const Result& result, const Style& /*style*/, Output& out) {
  const auto most_bytes = static_cast<std::size_t>(page::page_bytes);
  if (result.is_fleet())
    return page::write_page({.fleet = page::fleet_json(result, most_bytes)}, out);
  if (!result.tables.empty())
    return page::write_page(
        {.list = page::table_within(result.tables.front(), SIZE_MAX, most_bytes)}, out);
  if (result.runs.empty()) return;
  std::vector<const RunResult*> runs;
  if (result.base) runs.push_back(&*result.base);
  for (const RunResult& run : result.runs) runs.push_back(&run);
  // Half of the room is divided equally, and half by size.
  const auto size_of = [](const RunResult* run) {
    return static_cast<double>(run->report("events") ? run->report("events")->row_count + 1 : 1);
  };
  double all_sizes = 0;
  for (const RunResult* run : runs) all_sizes += size_of(run);
  std::vector<page::Json> all;
  for (const RunResult* run : runs) {
    const double share = (1 / static_cast<double>(runs.size()) + size_of(run) / all_sizes) / 2;
    all.push_back(page::run_json(*run, share));
  }
  Strings errors;
  for (const InputError& error : result.errors) errors.push_back(error.message);
  page::write_page({.runs = page::list(all),
                    .errors = page::texts(errors),
                    .comparison = result.base ? page::comparison_json(result) : "null"},
                   out);
}

}  // namespace analyzer
