// Runs the rules in order, merges findings that are alike, and gives each its severity. The rules
// see only the common model, so every plugin gets them. tests/diagnosis/simulation_test.cpp
// measures how often they are right, so run it after changing a threshold.
#include "diagnosis/diagnosis.hpp"

#include <map>

#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "diagnosis/rule_context.hpp"
#include "reports/price.hpp"

namespace analyzer {
namespace {

// Which findings of a rule are merged into one when they have the same cause and the same fix.
enum class Pooling {
  none,
  minor,      // all but the costliest few, since each of those has its own fix
  by_source,  // those about one table or path, since one change at that source fixes them all
  all,        // all, since one change fixes them all
};

struct Rule {
  std::string_view kind;
  Findings (*find)(RuleContext&);
  Pooling pooling;
  double warning_share;  // the share of the wall time from which a finding is a warning
  double critical_share;
  // Cheaper findings are dropped as noise. The rules with 0 test for significance instead.
  double min_cost_ns;
};

// The rules run in this order. A faulty machine or program is worth fixing at a smaller share than
// poor tuning is. The last two have high thresholds, since every sound run has some idle time and
// some spare capacity.
constexpr Rule rules[] = {
    {"failures", find_failed_work, Pooling::none, 0.02, 0.3, 0},
    {"underprovisioned", find_underprovisioning, Pooling::minor, 0.02, 0.3, 0},
    {"slow_resource", find_slow_resources, Pooling::none, 0.02, 0.3, 0},
    {"slow_resource", find_late_arrivals, Pooling::none, 0.04, 0.3, 0},
    {"slow_resource", find_late_hosts, Pooling::none, 0.04, 0.3, 0},
    {"slow_link", find_slow_links, Pooling::none, 0.02, 0.3, 0},
    {"imbalance", find_imbalance, Pooling::none, 0.05, 0.3, 0},
    {"imbalance", find_varying_ranks, Pooling::none, 0.1, 0.3, 0},
    {"idle_device", find_slow_data_loading, Pooling::none, 0.1, 0.5, 0},
    {"idle_device", find_idle_devices, Pooling::none, 0.3, 0.5, 0},
    {"pipeline_bubble", find_pipeline_bubble, Pooling::none, 0.2, 0.5, 0},
    {"exposed_communication", find_exposed_communication, Pooling::none, 0.25, 0.5, 0},
    {"schema_inference", find_schema_inference, Pooling::all, 0.1, 0.5, 2e9},
    {"many_small_jobs", find_many_small_jobs, Pooling::all, 0.15, 0.5, 3e9},
    {"row_explosion", find_row_explosions, Pooling::minor, 0.1, 0.5, 2e9},
    {"nested_loop_join", find_nested_loop_joins, Pooling::minor, 0.1, 0.5, 2e9},
    {"python_udf", find_python_udfs, Pooling::minor, 0.1, 0.5, 2e9},
    {"missed_broadcast", find_missed_broadcasts, Pooling::minor, 0.1, 0.5, 2e9},
    {"unpruned_scan", find_unpruned_scans, Pooling::minor, 0.1, 0.5, 2e9},
    {"repeated_work", find_repeated_work, Pooling::by_source, 0.1, 0.5, 2e9},
    {"small_files", find_small_files, Pooling::minor, 0.1, 0.5, 2e9},
    {"tiny_tasks", find_tiny_tasks, Pooling::all, 0.1, 0.3, 2e9},
    {"skew", find_skew, Pooling::minor, 0.1, 0.3, 2e9},
    {"spill", find_spill, Pooling::minor, 0.05, 0.3, 1e9},
    {"gc", find_gc, Pooling::all, 0.1, 0.3, 1e9},
    {"idle", find_empty_slots, Pooling::all, 0.15, 0.5, 3e9},
    {"idle", find_gaps, Pooling::none, 0.2, 0.5, 5e9},
    {"overprovisioned", find_overprovisioning, Pooling::minor, 0.25, 0.5, 2e9},
};

// A finding is listed, as info, from this fraction of its rule's warning share.
constexpr double min_listed_fraction = 1.0 / 3;
// These two limits keep a run with thousands of groups from flooding the report.
constexpr std::size_t max_unpooled = 3;
constexpr std::size_t max_findings_per_rule = 20;

// Sorts the costliest first. A finding with no cost is ranked by its share of the wall time.
void rank(Findings& findings, double wall_ns) {
  const auto weight = [&](const Finding& each) {
    return each.cost_ns ? static_cast<double>(*each.cost_ns) : each.share.value_or(0) * wall_ns;
  };
  std::ranges::stable_sort(findings, [&](const Finding& a, const Finding& b) {
    if (weight(a) != weight(b)) return weight(a) > weight(b);
    // A finding of the same cost as the failures says what caused them.
    if ((a.kind == "failures") != (b.kind == "failures")) return b.kind == "failures";
    return std::tie(a.kind, a.group, a.resource) < std::tie(b.kind, b.group, b.resource);
  });
}

// Returns what one finding of this sort is about.
std::string noun_of_places(const Finding& finding, const Terms& terms) {
  if (finding.kind == "many_small_jobs") return "loop";
  if (cause_of(finding) == "recomputed") return "result";
  return find_named(finding.evidence, "query") ? "query" : terms.group;
}

// Adds the costs of all the findings to the first, which is the costliest, and returns it.
Finding merge_findings(Findings ranked, const Terms& terms) {
  Finding pooled = std::move(ranked.front());
  if (ranked.size() == 1) return pooled;
  Int128 more_ns = 0;
  for (Finding& other : std::span(ranked).subspan(1)) {
    append_all(pooled.suggestions, other.suggestions);
    more_ns += *other.cost_ns;
    if (pooled.core_ns) pooled.core_ns = clamp_to_int64(Int128{*pooled.core_ns} + *other.core_ns);
    pooled.share = std::min(1.0, *pooled.share + *other.share);
  }
  const auto more = std::ssize(ranked) - 1;
  pooled.cost_ns = clamp_to_int64(*pooled.cost_ns + more_ns);
  const std::string noun = noun_of_places(pooled, terms);
  pooled.message +=
      fmt::format(" {} of the cost is in {} like it.", human_duration(to_double(more_ns)),
                  count_with_noun(more, "more " + noun));
  pooled.evidence.push_back({"more_groups", more});
  pooled.evidence.push_back({"more_groups_cost_ns", clamp_to_int64(more_ns)});
  return pooled;
}

// Two findings have the same fix if their advice differs only in its figures.
std::string fix_of(const Finding& finding) {
  std::string fix = finding.advice;
  std::erase_if(fix, [](char each) { return (each >= '0' && each <= '9') || each == ','; });
  return fix;
}

Findings pool_findings(const Rule& rule, Findings ranked, const Terms& terms) {
  if (rule.pooling == Pooling::none) return ranked;
  Findings kept;
  std::map<Strings, Findings> by_cause_and_fix;
  for (Finding& finding : ranked) {
    const bool is_kept_separate = rule.pooling == Pooling::minor && kept.size() < max_unpooled &&
                                  finding.share >= rule.warning_share;
    const Strings key{cause_of(finding), fix_of(finding),
                      rule.pooling == Pooling::by_source ? text_of_fact(finding, "source") : ""};
    // A finding with no cost has nothing to add up.
    Findings& alike = is_kept_separate || !finding.cost_ns ? kept : by_cause_and_fix[key];
    alike.push_back(std::move(finding));
  }
  for (auto& [key, alike] : by_cause_and_fix)
    kept.push_back(merge_findings(std::move(alike), terms));
  return kept;
}

bool is_worth_listing(const Rule& rule, const Finding& finding) {
  // Failures are always reported, however little they cost.
  return rule.kind == "failures" ||
         (finding.share >= rule.warning_share * min_listed_fraction &&
          static_cast<double>(finding.cost_ns.value_or(0)) >= rule.min_cost_ns);
}

Severity severity_of(const Rule& rule, const Finding& finding) {
  if (finding.share < rule.warning_share || cause_of(finding) == isolated_cause)
    return Severity::info;
  return finding.share < rule.critical_share ? Severity::warning : Severity::critical;
}

}  // namespace

std::string describe_severity(std::string_view kind) {
  Strings warning_shares;
  const Rule* last = nullptr;
  for (const Rule& rule : rules) {
    if (rule.kind != kind) continue;
    append_missing(warning_shares, {human_percent(rule.warning_share)});
    last = &rule;
  }
  if (!last) return "The plugin that finds this sets its severity.";
  std::string text = fmt::format(
      "This finding is a warning if it costs {} of the run{}, and critical if it costs {}.",
      join(warning_shares, " or "), warning_shares.size() > 1 ? ", depending on its cause" : "",
      human_percent(last->critical_share));
  if (last->min_cost_ns > 0) {
    text +=
        fmt::format(" It is not reported if it costs less than {:g} s.", last->min_cost_ns / 1e9);
  }
  if (kind == "failures") text += " A single failure that lost little time stays `info`.";
  return text;
}

Candidates run_rules(const RunAnalysis& analysis) {
  std::optional<Cohorts> cohorts;
  std::vector<Period> busy;
  parallel_for(2, analysis.threads, [&](std::size_t job) {
    if (job == 0) {
      cohorts.emplace(analysis);
    } else {
      busy = busy_periods(analysis);
    }
  });
  RuleContext context(analysis, *cohorts, std::move(busy));
  Candidates candidates;
  for (const Rule& rule : rules) {
    const bool is_waived = contains(analysis.run.waived_rules, rule.kind);
    for (Finding& finding : candidates.emplace_back(is_waived ? Findings() : rule.find(context))) {
      finding.kind = rule.kind;
      finding.severity = severity_of(rule, finding);
    }
  }
  return candidates;
}

Findings settle_findings(const RunAnalysis& analysis, Candidates candidates,
                         const Adviser& advise) {
  const OptionalInt128 at_stake_ns = analysis.time_at_stake_ns();
  const OptionalInt128 known_wall_ns =
      analysis.run.info.has_independent_tasks() ? at_stake_ns : analysis.extent().wall_ns;
  const double wall_ns = to_double(at_stake_ns);
  const Terms terms = terms_of(analysis.run.info);
  Findings all;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    Findings& found = candidates[i];
    for (Finding& finding : found) {
      if (advise) advise(finding, {});
    }
    rank(found, wall_ns);
    found = pool_findings(rules[i], std::move(found), terms);
    std::erase_if(found, [&](const Finding& each) { return !is_worth_listing(rules[i], each); });
    rank(found, wall_ns);
    found.resize(std::min(found.size(), max_findings_per_rule));
    for (Finding& finding : found) finding.severity = severity_of(rules[i], finding);
    append_all(all, found);
  }
  for (Finding own : analysis.run.own_findings) {
    own.share = number_of(ratio(own.cost_ns, known_wall_ns));
    all.push_back(std::move(own));
  }
  rank(all, wall_ns);
  return all;
}

}  // namespace analyzer
