#include "tuning/job_tuning.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/paths.hpp"
#include "tuning/merge.hpp"
#include "tuning/right_sizing.hpp"
#include "tuning/run_tuning.hpp"

namespace analyzer {
namespace {

// Maps a group's name in one run to its name in the latest run that has it.
using Renaming = std::map<std::string, std::string>;

class UsagePool {
 public:
  Renaming add(const RunResult& run) {
    Renaming renaming;
    const Table* table = run.report("usage");
    for (const Row& row : table ? table->rows() : std::vector<Row>()) {
      const Usage usage = usage_in(row);
      const std::string& name = names_by_key_.try_emplace(usage.key, usage.group).first->second;
      const auto [known, is_new] = usages.try_emplace(renaming[usage.group] = name, usage);
      if (!is_new) known->second.add_earlier(usage);
    }
    return renaming;
  }

  Usages usages;

 private:
  TextMap names_by_key_;
};

// A plugin may record a setting under a longer name too, such as "x (session)".
TextMap settings_named(const RunInfo& run, const std::set<std::string>& names) {
  TextMap found;
  for (const std::string& name : names) {
    for (auto each = run.settings.lower_bound(name);
         each != run.settings.end() && each->first.starts_with(name); ++each)
      found.insert(*each);
  }
  return found;
}

std::string describe_runs(const std::vector<const RunResult*>& runs) {
  const RunResult& latest = *runs.front();
  std::string text = runs.size() == 1
                         ? fmt::format("analyzer tuned this from one run, {}.", latest.label)
                         : fmt::format("analyzer tuned this from {} runs. The latest is {}.",
                                       runs.size(), latest.label);
  if (!latest.info.slice.is_whole()) text += " It covers only the selected tasks.";
  if (std::ranges::any_of(runs, [](const RunResult* each) { return !each->info.complete; }))
    text += " Part of the input is missing, so the job may need more than it shows.";
  return text;
}

std::string describe_unsized_cores(const RunInfo& run, const PooledRuns& pooled,
                                   const Suggestions& suggestions) {
  if (!can_request(run, "cores")) return "";
  const auto sized =
      std::ranges::count(suggestions, well_known::requested_cores.name, &Suggestion::setting);
  const auto unsized = std::ssize(pooled.usages) - sized;
  if (unsized <= 0) return "";
  const Terms terms = terms_of(run);
  return fmt::format(
      "No cores are suggested for {}. That takes the CPU time of a {} that ran for over {:g} s.",
      count_with_noun(unsized, terms.group), terms.task, min_core_sample_ns / 1e9);
}

}  // namespace

PooledRuns pool_job(const std::vector<const RunResult*>& runs) {
  UsagePool pool;
  std::vector<Suggestions> requests, of_plugin;
  std::set<std::string> plugin_settings;
  for (const RunResult* run : runs) {
    const Renaming renaming = pool.add(*run);
    // A lone run's own report `tuning` is final, so nothing has to be sized again.
    if (runs.size() == 1) return {std::move(pool.usages)};
    requests.emplace_back();
    of_plugin.emplace_back();
    for (Suggestion& each : suggestions_in(*run->report("tuning"))) {
      if (const auto name = renaming.find(each.group); name != renaming.end())
        each.group = name->second;
      if (!is_request(each.setting)) plugin_settings.insert(each.setting);
      (is_request(each.setting) ? requests : of_plugin).back().push_back(std::move(each));
    }
  }
  // What a run suggests holds only for the settings that it had.
  const RunInfo& latest = runs.front()->info;
  const TextMap latest_settings = settings_named(latest, plugin_settings);
  std::vector<Suggestions> current;
  Suggestions outdated;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (settings_named(runs[i]->info, plugin_settings) == latest_settings) {
      current.push_back(std::move(of_plugin[i]));
    } else {
      append_all(outdated, of_plugin[i]);
    }
  }
  Suggestions sized = right_size(latest, pool.usages, pool_runs(requests));
  return {std::move(pool.usages), std::move(sized), pool_runs(current),
          runs.size() - current.size(), std::move(outdated)};
}

std::string why_not_tunable(const RunInfo& latest, const Suggestions& suggestions,
                            bool plugin_tunes) {
  std::string needs = latest.attribute("tuning_needs");
  if (!suggestions.empty() || (needs.empty() && plugin_tunes)) return "";
  if (needs.empty()) {
    needs = fmt::format(
        "A request is sized from what was used, and no {} that succeeded has both a request and a "
        "peak memory or a CPU time. The findings in the summary name other fixes.",
        terms_of(latest).task);
  }
  return fmt::format("{}: it has too little evidence to tune from. {}", display_path(latest.input),
                     needs);
}

Strings summarise_tuning(const std::vector<const RunResult*>& runs, const PooledRuns& pooled,
                         const Suggestions& suggestions, std::optional<double> price) {
  const RunInfo& latest = runs.front()->info;
  Strings paragraphs{
      describe_runs(runs), join(describe_savings(pooled.usages, suggestions, price), " "),
      describe_unsized_cores(latest, pooled, suggestions), latest.attribute("tuning_needs")};
  if (pooled.outdated_runs > 0) {
    paragraphs.front() += fmt::format(
        " Its settings differ from those of {}.",
        count_with_noun(static_cast<std::int64_t>(pooled.outdated_runs), "earlier run"));
  }
  if (suggestions.empty()) {
    paragraphs.emplace_back(other_causes(*runs.front(), suggestions).empty()
                                ? "Nothing gives a reason to change a setting."
                                : "No setting is changed. The findings need a change of code, or "
                                  "one that only you can judge.");
  }
  std::erase(paragraphs, "");
  return paragraphs;
}

Strings other_causes(const RunResult& run, const Suggestions& suggestions) {
  std::set<std::string> changed;
  for (const Suggestion& each : suggestions) changed.insert(each.setting);
  Strings paragraphs;
  for (const Finding& finding : run.findings) {
    const bool is_tuned =
        std::ranges::any_of(split(text_of_fact(finding, tuned_settings_fact), ' '),
                            [&](const std::string& name) { return changed.contains(name); });
    if (finding.severity == Severity::info || is_tuned) continue;
    paragraphs.push_back(fmt::format("Left to you: {}{}{}",
                                     describe_finding(finding, terms_of(run.info)),
                                     finding.advice.empty() ? "" : " Fix: ", finding.advice));
  }
  return paragraphs;
}

}  // namespace analyzer
