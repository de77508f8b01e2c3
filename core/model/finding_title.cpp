// The wording of each kind's title, and the code that fills it in.
#include "model/finding_title.hpp"

#include <map>

#include "base/human_units.hpp"

namespace analyzer {
namespace {

// A pattern may hold these fields, and applies only if the finding has a value for all of them:
//
//   {in}        " in stage 3", or the query if the finding is about an operator. It may be empty.
//   {resource}  the finding's resource
//   {source}    the table or path that the evidence names, as "table sales" or "/data/sales"
//   {activity}  what the coordinator was doing, as "listing files"
//   {repeated}  the plural of the evidence `noun`, as "queries"
//   {free}      how a rank spends its free time, as "waiting for the host"
//   {tasks}, {slots}, {partitions}, {coordinator}  the plugin's nouns
struct TitlePattern {
  std::string_view kind;
  std::string_view cause;  // the evidence `cause` or `reason`, or empty for any
  std::string_view text;
};

// The first pattern that applies is used.
constexpr TitlePattern title_patterns[] = {
    {"exposed_communication", "", "Exposed communication{in}"},
    {"failures", "job_failed", "The run failed{in}"},
    {"failures", "", "Failed {tasks}{in}"},
    {"falling_behind", "", "The stream falls behind its trigger"},
    {"gc", "", "Long garbage collection{in}"},
    {"idle", "gaps", "The {coordinator} was {activity}"},
    {"idle", "gaps", "No {tasks} were running"},
    {"idle", "too_few_tasks", "Too few {partitions}{in}"},
    {"idle", "starved", "Ready {tasks} were not started{in}"},
    {"idle", "", "Idle {slots}{in}"},
    {"idle_device", "data_loading", "Training waits for the data loader"},
    {"idle_device", "copies", "Training waits for memory copies"},
    {"idle_device", "", "Much time is spent {free}"},
    {"imbalance", "isolated", "One step waits for {resource}"},
    {"imbalance", "varying", "Some steps wait for {resource}"},
    {"imbalance", "varying", "The steps wait for one rank after another"},
    {"imbalance", "", "Uneven load on {resource}{in}"},
    {"imbalance", "", "Uneven load{in}"},
    {"many_small_jobs", "", "Many small {repeated}"},
    {"many_small_jobs", "", "Many small jobs"},
    {"missed_broadcast", "", "{source} could be broadcast{in}"},
    {"missed_broadcast", "", "A join could be a broadcast{in}"},
    {"nested_loop_join", "", "Nested-loop join{in}"},
    {"overprovisioned", "cores", "More cores than needed{in}"},
    {"overprovisioned", "memory", "More memory than needed{in}"},
    {"overprovisioned", "", "More capacity than needed{in}"},
    {"pipeline_bubble", "", "A large pipeline bubble"},
    {"python_udf", "", "Python UDF{in}"},
    {"repeated_work", "recomputed", "The same result is computed repeatedly"},
    {"repeated_work", "", "{source} is read repeatedly"},
    {"repeated_work", "", "Repeated work{in}"},
    {"row_explosion", "", "Rows multiply{in}"},
    {"schema_inference", "", "Files are read to infer a schema{in}"},
    {"skew", "larger_data", "Skewed data{in}"},
    {"skew", "others_empty", "Skewed data{in}"},
    {"skew", "", "Straggling {tasks}{in}"},
    {"slow_link", "", "The link {resource} is slow"},
    {"slow_resource", "computing", "The others wait for {resource} to compute"},
    {"slow_resource", "data_loading", "The others wait for the data loader of {resource}"},
    {"slow_resource", "host", "The others wait for the host of {resource}"},
    {"slow_resource", "arrives_last", "The others wait for {resource}"},
    {"slow_resource", "", "Slow {tasks} on {resource}"},
    {"small_files", "write", "Many small files are written to {source}"},
    {"small_files", "", "Many small files in {source}"},
    {"small_files", "", "Many small files{in}"},
    {"spill", "", "Spill to disk{in}"},
    {"tiny_tasks", "", "Too many tiny {tasks}{in}"},
    {"underprovisioned", "cores", "Too few cores requested{in}"},
    {"underprovisioned", "disk", "Too little disk space{in}"},
    {"underprovisioned", "memory", "Too little memory{in}"},
    {"underprovisioned", "time", "Too short a time limit{in}"},
    {"unpruned_scan", "", "{source} is read whole"},
    {"unpruned_scan", "", "A table is read whole{in}"},
};

using TitleFields = std::map<std::string_view, std::string>;

// Operators have only numbers for names, so their query stands in for them.
std::string place_of(const Finding& finding, const Terms& terms) {
  const std::string query = text_of_fact(finding, "query");
  const std::string group = finding.group.value_or("");
  const std::string& place =
      group.empty() || (!query.empty() && group.ends_with(query)) ? query : group;
  // A format with one group may name it after its tasks, which places nothing.
  if (place.empty() || place == plural_of(terms.task)) return "";
  // People call the first attempt of "stage 3" just that, and not "stage 3.0".
  const bool is_first_attempt = place.starts_with(terms.group + " ") && place.ends_with(".0");
  return " in " + place.substr(0, place.size() - (is_first_attempt ? 2 : 0));
}

TitleFields title_fields(const Finding& finding, const Terms& terms) {
  const std::string source = text_of_fact(finding, "source");
  const bool is_table = !source.empty() && source.find_first_of("/ ") == std::string::npos;
  return {{"in", place_of(finding, terms)},
          {"resource", finding.resource.value_or("")},
          {"source", is_table ? "table " + source : source},
          {"activity", text_of_fact(finding, "activity_label")},
          {"repeated", plural_of(text_of_fact(finding, "noun"))},
          {"free", terms.free_phrase},
          {"tasks", plural_of(terms.task)},
          {"slots", plural_of(terms.slot)},
          {"partitions", plural_of(terms.partition)},
          {"coordinator", terms.coordinator}};
}

// Returns nullopt if the pattern needs a field that is empty.
std::optional<std::string> fill_in(std::string_view pattern, const TitleFields& fields) {
  std::string title;
  for (auto open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    const std::size_t close = pattern.find('}');
    const std::string_view name = pattern.substr(open + 1, close - open - 1);
    const std::string& value = fields.at(name);
    if (value.empty() && name != "in") return std::nullopt;
    title.append(pattern.substr(0, open)).append(value);
    pattern.remove_prefix(close + 1);
  }
  title.append(pattern);
  // A path keeps its case, even at the start.
  return title.starts_with("table ") ? capitalised(title) : title;
}

}  // namespace

std::string title_of(const Finding& finding, const Terms& terms) {
  const TitleFields fields = title_fields(finding, terms);
  const Strings causes{"", cause_of(finding), text_of_fact(finding, "reason")};
  for (const TitlePattern& pattern : title_patterns) {
    if (pattern.kind != finding.kind || !contains(causes, pattern.cause)) continue;
    if (auto title = fill_in(pattern.text, fields)) return std::move(*title);
  }
  std::string words = capitalised(finding.kind);
  std::ranges::replace(words, '_', ' ');
  return words + (finding.resource ? " on " + *finding.resource : "") + fields.at("in");
}

bool is_documented_kind(std::string_view kind) {
  return std::ranges::count(title_patterns, kind, &TitlePattern::kind) > 0;
}

}  // namespace analyzer
