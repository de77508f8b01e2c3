// The HTML report: one file with the page's script, its style and the result as JSON.
#include "render/formats.hpp"
#include "render/html/pictures.hpp"
#include "render/text/comparison.hpp"

// assets.cpp defines these.
extern "C" const char analyzer_page_script[];
extern "C" const char analyzer_page_style[];

namespace analyzer::page {
namespace {

Json comparison_json(const Result& result) {
  const ComparisonSummary summary = summarise_comparison(result, std::nullopt);
  const std::string_view tone = summary.is_worse ? "critical" : "good";
  Strings sentences = summary.sentences;
  if (!summary.why.empty()) sentences.insert(sentences.begin(), summary.why);
  return object({{"verdict", verdict_json(summary.verdict, tone, sentences)},
                 {"findings", findings_json(summary.findings, nullptr)}});
}

// Returns the type `Page` of page/data.ts. A result holds either runs or tables.
Json page_data(const Result& result, const Style& style) {
  // --watch is about to replace the file. The last page that it writes no longer reloads itself.
  const auto is_live = [](const RunResult& run) { return run.live.has_value(); };
  const bool reloads = style.is_replaced_on_change && std::ranges::any_of(result.runs, is_live);
  const bool is_list = !result.is_fleet() && !result.tables.empty();
  const bool has_runs = !result.is_fleet() && !is_list;
  Strings errors;
  for (const InputError& error : result.errors) errors.push_back(error.message);
  return object(
      {{"runs", has_runs ? runs_json(result, style.threads) : "[]"},
       {"reloads", json(reloads)},
       {"allRuns", count(result.runs.size())},
       {"verdict", has_runs && result.runs.size() > 1 ? runs_verdict_json(result) : "null"},
       {"errors", has_runs && result.runs.size() == 1 ? texts(errors) : "[]"},
       {"comparison", has_runs && result.base ? comparison_json(result) : "null"},
       {"list", is_list ? table_within(result.tables.front(), SIZE_MAX, page_bytes) : "null"},
       {"fleet", result.is_fleet() ? fleet_json(result, page_bytes) : "null"}});
}

}  // namespace
}  // namespace analyzer::page

namespace analyzer {

// Text from an input appears only within the JSON, and the security policy forbids every request.
void render_html(const Result& result, const Style& style, Output& out) {
  if (result.runs.empty() && result.tables.empty() && !result.is_fleet()) return;
  const page::Json data = page::page_data(result, style);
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
  out.write(data);
  out.write("</script>\n<script>");
  out.write(analyzer_page_script);
  out.write("</script>\n</body>\n</html>\n");
}

}  // namespace analyzer
