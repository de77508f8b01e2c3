// A finding names a cause of lost time, and says what to change. The host's rules make findings
// from the events of any format. A plugin may reword their advice, and add findings of its own.
#pragma once

#include "model.hpp"
#include "tuning.hpp"

namespace analyzer::sdk {

// How much a finding matters.
enum class Severity : std::uint32_t {
  // It is listed in the `findings` report, but not on the default screen.
  info = ANALYZER_SEVERITY_INFO,
  // It is worth fixing, and trips `--fail-on=warning`.
  warning = ANALYZER_SEVERITY_WARNING,
  // It cost a large part of the run, and trips `--fail-on=critical` too.
  critical = ANALYZER_SEVERITY_CRITICAL,
};

// One named figure or text that supports a finding.
struct Fact {
  // The fact's name, which must be unique within its finding.
  std::string_view name{};
  // A number or a text. A fact whose value is null is left out.
  Value value{};
};

// The argument of Run::add_finding().
struct Finding {
  // A short name for this sort of finding, such as "cache_misses", which is required.
  std::string_view kind{};
  // How much the finding matters.
  Severity severity = Severity::info;
  // The name of the group that is to blame, or empty if there is none.
  std::string_view group{};
  // The name of the resource that is to blame, or empty if there is none.
  std::string_view resource{};
  // How much wall time the problem cost, in nanoseconds. It must not be negative.
  Figure cost_ns{};
  // A sentence that says what happened, which is required.
  std::string_view message{};
  // A sentence that says what to change.
  std::string_view advice{};
  // The figures behind the message, for scripts. If the kind has several causes, name this one in a
  // fact called "cause".
  List<Fact> evidence{};
};

// The argument of `Plugin::advise`: one of the host's findings, with facts about its run. Whatever
// `advise` needs to know about the input, `parse` must record as a setting or an attribute.
struct Case {
  // Wraps the C interface's struct. The SDK calls this.
  explicit Case(const analyzer_case& given, Suggestions* made = nullptr)
      : kind(detail::from_abi(given.finding->kind)),
        group(detail::from_abi(given.finding->group)),
        resource(detail::from_abi(given.finding->resource)),
        evidence(given.finding->evidence),
        cause(evidence.text("cause").value_or("")),
        settings(given.settings),
        run_attributes(given.run_attributes),
        group_attributes(given.group_attributes),
        settled_(given.size > offsetof(analyzer_case, settled) ? detail::from_abi(given.settled)
                                                               : Suggestions()),
        made_(made) {}

  // Adds the finding's fix as data, for the report `tuning`. Returns the value to name in the
  // advice, which is another if `Plugin::tune` has settled on one that also serves other findings.
  std::string suggest(const Suggestion& suggestion) const {
    if (made_) made_->push_back(suggestion);
    for (const Suggestion& each : settled_) {
      if (each.group == suggestion.group && each.setting == suggestion.setting)
        return each.suggested;
    }
    return suggestion.suggested;
  }

  // The kind of finding. The host's kinds follow, each with the values that `cause` can have. Later
  // versions may add more.
  //
  // - `failures`: `events_failed`, `job_failed` or `isolated`
  // - `slow_resource`: `slow_tasks` or `arrives_last`. With the latter, the evidence `reason` may
  // be
  //   `computing`, `data_loading` or `host`.
  // - `idle_device`: `data_loading`, `copies`, `pause` or `host`
  // - `row_explosion`: `discarded` or `aggregated`
  // - `repeated_work`: `in_one_query`, `across_queries` or `recomputed`
  // - `small_files`: `scan` or `write`
  // - `tiny_tasks`: `measured_overhead`, `hidden_overhead`, `short_tasks` or `empty_tasks`
  // - `skew`: `larger_data`, `others_empty`, `only_slow` or `unknown`
  // - `idle`: `gaps`, `too_few_tasks` or `starved`
  // - `overprovisioned`: `cores` or `memory`
  // - `underprovisioned`: `memory`, `disk`, `time` or `cores`
  // - `python_udf`: `row_at_a_time`, `slow_function`, `per_batch`, `per_partition` or `per_group`
  // - `missed_broadcast`: `small_side`
  // - `nested_loop_join`: `no_equality` or `no_condition`
  // - `unpruned_scan`: `no_partition_filter`
  // - `imbalance`: none if the load is always uneven, or else `varying` or `isolated`
  // - `slow_link`, `pipeline_bubble`, `exposed_communication`, `spill`, `gc`,
  //   `schema_inference` and `many_small_jobs` have no `cause`.
  std::string_view kind;
  // The name of the group that is to blame, or empty if there is none.
  std::string_view group;
  // The name of the resource that is to blame, or empty if there is none.
  std::string_view resource;
  // The figures behind the finding. `--report=findings --format=json` shows their names.
  Facts evidence;
  // Which of its kind's causes the finding has, or empty if the kind has only one.
  std::string_view cause;
  // What `parse` passed to `Run::set_setting()`.
  Facts settings;
  // What `parse` passed to `Run::set_attribute()`.
  Facts run_attributes;
  // The attributes of the group that is to blame.
  Facts group_attributes;

 private:
  Suggestions settled_;
  Suggestions* made_;
};

}  // namespace analyzer::sdk
