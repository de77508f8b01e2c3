// Builds one run's data: a short summary, and the details that the pictures and tables need.
#include "base/human_units.hpp"
#include "base/parallel.hpp"
#include "model/table_builder.hpp"
#include "model/time_causes.hpp"
#include "render/formats.hpp"
#include "render/html/pictures.hpp"
#include "render/text/live_screen.hpp"
#include "render/text/sentences.hpp"
#include "render/text/time_summary.hpp"

namespace analyzer::page {
namespace {

constexpr double table_bytes = 2.5e6;

// A result may have been saved with --order-by, so a row's position does not tell its finding.
const Finding* finding_in(const RunResult& run, const Row& row) {
  const auto found = std::ranges::find_if(run.findings, [&](const Finding& each) {
    return each.kind == row.text("kind") && each.group.value_or("") == row.text("group") &&
           each.resource.value_or("") == row.text("resource") &&
           each.message == row.text("message");
  });
  return found == run.findings.end() ? nullptr : &*found;
}

Json evidence_json(const Finding* finding) {
  if (!finding) return "[]";
  return list(finding->evidence, [](const Fact& fact) { return cells({fact.name, fact.view()}); });
}

Json run_verdict_json(const RunResult& run) {
  const Row overview = run.overview();
  const RunInfo& info = run.info;
  const std::string failure = failure_sentence(info, overview);
  const std::int64_t warnings = serious_findings(run);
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
  // A headline such as "They span 32 s" needs to be told which events it speaks of.
  headline.insert(headline.begin(), slice_sentence(info.slice));
  std::erase(headline, "");
  Strings cautions{info.complete || run.live ? "" : incomplete_sentence,
                   run.report("events")
                       ? ""
                       : "It has totals and no single events, so some pictures are missing."};
  cautions.insert(cautions.end(), run.warnings.begin(), run.warnings.end());
  // The absence of findings is no proof that the run was good.
  const std::string_view tone = warnings > 0 || (!info.complete && !run.live) ? "warning" : "info";
  return verdict_json(join(headline, " "), failure.empty() ? tone : "critical", sentences,
                      cautions);
}

Json time_spent_json(const TimeSpent& spent) {
  return object({{"cause", json(spent.cause)},
                 {"what", json(spent.what)},
                 {"time", json(spent.duration_ns)},
                 {"share", json(spent.share)},
                 {"details", json(join(spent.details))}});
}

Table texts_table(std::string name, std::string title, const TextMap& entries) {
  TableBuilder rows({{"name"}, {"value"}}, std::move(name), std::move(title));
  for (const auto& [key, value] : entries) rows.add({key, value});
  return std::move(rows).finish();
}

bool is_empty_table(const Table& table) { return table.rows_before_cuts() == 0; }

// Returns the run's tables that have rows, with null in place of `events`. The smallest are written
// first, so that the bytes that they leave unused go to the larger ones.
Json tables_json(const RunView& view) {
  std::vector<Table> tables = view.run.reports;
  TextMap facts = view.run.info.attributes;
  std::erase_if(facts, [](const auto& each) {
    return is_term_attribute(each.first) || each.first == well_known::full_error;
  });
  tables.push_back(texts_table("attributes", "Facts about the run", facts));
  tables.push_back(
      texts_table("settings", "What the job was started with", view.run.info.settings));
  std::erase_if(tables, is_empty_table);
  std::multimap<std::size_t, std::size_t> by_size;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].name != "events")
      by_size.emplace(tables[i].rows_before_cuts() * tables[i].columns.size(), i);
  }
  std::vector<Json> all(tables.size(), "null");
  std::size_t bytes = view.budget(table_bytes, 0), left = by_size.size();
  for (const auto& [size, i] : by_size) {
    all[i] = table_within(tables[i], most_rows_on_page, bytes / left--);
    bytes = bytes_left(bytes, all[i].size());
  }
  return list(all);
}

Json empty_tables_json(const RunResult& run) {
  Strings names;
  for (const Table& table : run.reports) {
    if (is_empty_table(table)) names.push_back(table.name);
  }
  return texts(names);
}

}  // namespace

Json findings_json(const std::vector<Row>& rows, const RunResult* run) {
  const std::string whole = run ? whole_at_stake(*run) : std::string(whole_run);
  const Table* wall_time = run ? run->report("wall_time") : nullptr;
  return list(rows, [&](const Row& row) {
    const Finding* finding = run ? finding_in(*run, row) : nullptr;
    const auto cause =
        finding && wall_time ? cause_explained_by(*finding, *wall_time) : std::nullopt;
    return object({{"kind", json(row["kind"])},
                   {"severity", json(row["severity"])},
                   {"change", json(row["change"])},
                   {"subject", json(subject_of(row))},
                   {"stake", json(stake_of(row, whole))},
                   {"group", json(row["group"])},
                   {"resource", json(row["resource"])},
                   {"message", json(row["message"])},
                   {"advice", json(row["advice"])},
                   {"cost", json(or_null(number_of(row["cost_ns"])))},
                   {"evidence", evidence_json(finding)},
                   {"explains", cause ? json(name_of(*cause)) : "null"}});
  });
}

Json run_summary_json(const RunResult& run) {
  const RunInfo& info = run.info;
  const Row overview = run.overview();
  const Table* findings = run.report("findings");
  return object({{"label", json(run.label)},
                 {"name", json(info.name)},
                 {"plugin", json(info.plugin)},
                 {"clock", json(name_of(info.clock))},
                 {"outcome", json(name_of(info.outcome))},
                 {"isComplete", json(info.complete)},
                 {"start", info.clock == Clock::relative ? "null" : json(overview["start_ns"])},
                 {"wall", json(overview["wall_ns"])},
                 {"tasks", json(overview["tasks"])},
                 {"price", json(overview["price"])},
                 {"steps", json(or_null(info.recorded_steps()))},
                 {"verdict", run_verdict_json(run)},
                 {"account", list(summarise_wall_time(run), time_spent_json)},
                 {"findings", findings ? findings_json(findings->rows(), &run) : "[]"}});
}

Json run_details_json(const RunResult& run, double share, unsigned threads) {
  const Tracks tracks(run);
  const RunView view{run, tracks, share};
  const GroupList groups(view);
  const Ranking ranking(tracks);
  Timeline timeline;
  std::vector<std::uint32_t> ranked_events;
  Json distributions, heat_map, links, parts, plans, tables;
  // The timeline takes longest, so it starts first.
  const std::function<void()> jobs[] = {[&] { timeline = timeline_of(view, groups, ranking); },
                                        [&] { ranked_events = ranking.first(view); },
                                        [&] { distributions = distributions_of(view); },
                                        [&] { heat_map = heat_map_of(view); },
                                        [&] { links = links_of(view); },
                                        [&] { parts = parts_of(view); },
                                        [&] { plans = plans_of(view); },
                                        [&] { tables = tables_json(view); }};
  threads = threads_for_events(tracks.spans.size(), threads);
  parallel_for(std::size(jobs), threads, [&](std::size_t i) { jobs[i](); });
  const std::string error = run.info.attribute(well_known::full_error);
  // A shortened file must not be copied and applied.
  const bool has_room_for_settings = run.settings_file.size() <= longest_whole_text;
  Json all =
      object({{"tasksNest", json(run.info.tasks_nest)},
              {"isSliced", json(!run.info.slice.is_whole())},
              {"error", whole_json(error.empty() ? run.info.cause : error)},
              {"settingsFile", has_room_for_settings ? whole_json(run.settings_file) : "null"},
              {"groups", groups.names},
              {"timeline", timeline.json},
              {"distributions", distributions},
              {"heatMap", heat_map},
              {"links", links},
              {"parts", parts},
              {"plans", plans},
              {"tables", tables},
              {"emptyTables", empty_tables_json(run)}});
  // Add the events last, since they get the bytes that are left.
  const std::size_t room = bytes_left(view.budget(page_bytes, 0), all.size());
  return merged(
      std::move(all),
      object({{"events", listed_events(view, ranking, ranked_events, timeline, room, threads)}}));
}

}  // namespace analyzer::page
