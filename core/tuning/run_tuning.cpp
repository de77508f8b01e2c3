#include "tuning/run_tuning.hpp"

#include "model/finding_title.hpp"
#include "tuning/knee.hpp"
#include "tuning/merge.hpp"
#include "tuning/right_sizing.hpp"

namespace analyzer {
namespace {

// A mere note is no reason to change a setting, except where capacity is plainly unused. A run that
// did not reach its end may not have reached its peak either.
bool justifies_change(const Finding& finding, const RunInfo& run) {
  if (finding.kind == "overprovisioned") return run.complete && run.outcome != Outcome::failed;
  return finding.severity != Severity::info;
}

std::int64_t samples_of(const Finding& finding) {
  for (const char* name : {"tasks", "events", "failed"}) {
    const Fact* fact = find_named(finding.evidence, name);
    if (const auto* count = fact ? std::get_if<std::int64_t>(&fact->value) : nullptr) return *count;
  }
  return 0;
}

Suggestions suggestions_of(const std::vector<Finding>& findings, const RunInfo& run) {
  const Terms terms = terms_of(run);
  Suggestions all;
  for (const Finding& finding : findings) {
    if (!justifies_change(finding, run)) continue;
    for (Suggestion each : finding.suggestions) {
      if (each.reason.empty()) each.reason = describe_finding(finding, terms);
      if (each.samples == 0) each.samples = samples_of(finding);
      all.push_back(std::move(each));
    }
  }
  return all;
}

// A finding keeps its own value of a setting that another finding moved the other way.
void align_with(const std::map<SettingKey, const Suggestion*>& settled, const Adviser& advise,
                Finding& finding) {
  Suggestions adopted;
  Strings names;
  bool has_other_value = false;
  for (const Suggestion& own : finding.suggestions) {
    const auto found = settled.find(key_of(own));
    if (found == settled.end() || !point_the_same_way(own, *found->second)) continue;
    adopted.push_back(*found->second);
    append_missing(names, {own.setting});
    has_other_value = has_other_value || own.suggested != found->second->suggested;
  }
  if (has_other_value && advise) advise(finding, adopted);
  if (!names.empty()) finding.evidence.push_back({tuned_settings_fact, join(names, " ")});
}

}  // namespace

std::string describe_finding(const Finding& finding, const Terms& terms) {
  // These messages say what their titles do. One may end in an error's own words.
  const bool repeats_title = contains({"job_failed", "gaps"}, cause_of(finding));
  const std::string title = repeats_title ? "" : title_of(finding, terms) + ". ";
  return title + finding.message + (finding.message.ends_with('.') ? "" : ".");
}

Suggestions settle_suggestions(Suggestions requests, const Suggestions& of_plugin,
                               const Tuner& tune) {
  append_all(requests, tune ? Suggestions(of_plugin) : merge_cautiously(of_plugin));
  return tune ? tune(requests) : requests;
}

Suggestions tune_run(const RunAnalysis& analysis, std::vector<Finding>& findings,
                     const Adviser& advise, const Tuner& tune, bool is_report_wanted) {
  const RunInfo& info = analysis.run.info;
  Suggestions requests, of_plugin;
  for (Suggestion& each : suggestions_of(findings, info))
    (is_request(each.setting) ? requests : of_plugin).push_back(std::move(each));
  if (!is_report_wanted && requests.empty() && of_plugin.empty()) return {};
  if (tune && is_report_wanted) {
    if (auto slots = suggest_slots(analysis)) of_plugin.push_back(std::move(*slots));
  }
  Suggestions all =
      settle_suggestions(right_size(info, analysis.usages(), requests), of_plugin, tune);

  std::map<SettingKey, const Suggestion*> by_key;
  for (Suggestion& each : all) {
    if (each.samples == 0) each.samples = clamp_to_int64(analysis.all_tasks().count.value_or(0));
    by_key[key_of(each)] = &each;
  }
  for (Finding& finding : findings) {
    if (justifies_change(finding, info)) align_with(by_key, advise, finding);
  }
  return all;
}

}  // namespace analyzer
