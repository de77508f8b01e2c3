// A run is one execution of one job. A plugin's `parse` reports all that it has read through a
// `Run`.
#pragma once

#include <vector>

#include "finding.hpp"
#include "model.hpp"
#include "sink.hpp"

namespace analyzer::sdk {

// Whether a job has ended, as `Run::set_state()` tells `analyzer --watch`.
enum class RunState : std::uint32_t {
  // The input does not say.
  unknown = ANALYZER_RUN_STATE_UNKNOWN,
  // The job has yet to record its end.
  running = ANALYZER_RUN_STATE_RUNNING,
  // The job has ended. If the run is incomplete, the host waits a few seconds for the rest.
  ended = ANALYZER_RUN_STATE_ENDED,
};

// The run that `Call::open_run()` has started. It is also the run's main `Sink`, so it has `add()`,
// `warn()` and the other functions of that class. Any thread may call the functions declared here,
// but only one at a time may call those of `Sink`. Failures throw `Error`.
class Run : public Sink {
 public:
  // The SDK calls this.
  Run(detail::Link link, analyzer_run* handle)
      : Sink(link, link.host->event->sink(handle)), run_(handle) {}

  // Returns how many threads the user allows, including this one. parallel_for() obeys it already.
  unsigned threads() const { return link().threads(); }

  // Returns whether the job may still be running, because the user gave `--watch`.
  bool is_watched() const { return link().is_watched(); }

  // Stores a text and returns its id. Equal texts get equal ids. It takes a lock, so keep the names
  // that are used often in variables.
  Name name(std::string_view text) const {
    return link().checked(host().event->intern(run_, detail::to_abi(text)));
  }

  // Declares a metric. Declaring a name again returns the same metric; type and unit must match.
  Metric metric(const MetricInfo& info) const {
    using detail::to_abi;
    const std::uint32_t flags = (info.part_of_time ? ANALYZER_METRIC_PART_OF_TIME : 0) |
                                (info.additive ? 0 : ANALYZER_METRIC_NOT_ADDITIVE);
    const analyzer_metric declared{sizeof declared,
                                   to_abi(info.name),
                                   to_abi(info.unit),
                                   to_abi(info.description),
                                   static_cast<analyzer_type>(info.type),
                                   flags};
    return {link().checked(host().metric->declare(run_, &declared))};
  }

  // Sets the run's name, clock, outcome and times. A later call replaces all of them.
  void describe(const RunInfo& info) const {
    using detail::to_abi;
    const analyzer_run_info described{sizeof described,
                                      info.input ? info.input->handle() : nullptr,
                                      to_abi(info.name),
                                      static_cast<std::uint32_t>(info.clock),
                                      static_cast<std::uint32_t>(info.outcome),
                                      to_abi(info.cause),
                                      to_abi(info.start_ns),
                                      to_abi(info.end_ns),
                                      to_abi(info.wall_ns),
                                      info.tasks_nest ? std::uint64_t{ANALYZER_RUN_TASKS_NEST} : 0};
    link().check(host().event->describe_run(run_, &described));
  }

  // Tells `analyzer --watch` whether the job has ended. Without this call, it has ended once its
  // outcome is known. No other output depends on it.
  void set_state(RunState state) const {
    const auto* api = link().ability<analyzer_watch_api>(ANALYZER_ABILITY_WATCH);
    if (api) link().check(api->set_state(run_, static_cast<std::uint32_t>(state)));
  }

  // Records a fact about the run, such as its user or its id. A fleet uses the keys "job_key",
  // "description", "run_id" and "restarts". A later call with the same key replaces the value.
  void set_attribute(std::string_view key, std::string_view value) const {
    link().check(host().event->set_attribute(run_, detail::to_abi(key), detail::to_abi(value)));
  }

  // Records a configuration setting of the job. A later call with the same key replaces the value.
  // `analyzer compare` lists the settings that differ, so leave out ids, ports and times.
  //
  // The host masks secrets. If the key ends in "redaction.regex", the value is a regular expression
  // for the names of secret settings. If it ends in "redaction.string.regex", the host masks the
  // expression's matches in all text.
  void set_setting(std::string_view key, std::string_view value) const {
    link().check(host().event->set_setting(run_, detail::to_abi(key), detail::to_abi(value)));
  }

  // Turns off one kind of the host's findings, such as "idle", where it makes no sense for this
  // run. An unknown kind is ignored.
  void waive_rule(std::string_view kind) const {
    if (const auto* api = diagnosis()) link().check(api->waive_rule(run_, detail::to_abi(kind)));
  }

  // Adds a finding of the plugin's own, which is ranked by its cost together with the host's.
  void add_finding(const Finding& finding) const {
    using detail::to_abi;
    std::vector<analyzer_fact> evidence;
    for (const Fact& fact : finding.evidence)
      evidence.push_back({to_abi(fact.name), fact.value.abi()});
    const analyzer_finding added{sizeof added,
                                 to_abi(finding.kind),
                                 static_cast<std::uint32_t>(finding.severity),
                                 to_abi(finding.group),
                                 to_abi(finding.resource),
                                 to_abi(finding.cost_ns),
                                 to_abi(finding.message),
                                 to_abi(finding.advice),
                                 {evidence.data(), evidence.size()}};
    if (const auto* api = diagnosis()) link().check(api->add_finding(run_, &added));
  }

  // Starts one of the reports in `Plugin::reports`, with at least one column. Call it at most once
  // for each report and run, and add the rows with `add_row()`.
  Table table(std::string_view report, List<Column> columns) const {
    using detail::to_abi;
    std::vector<analyzer_column> declared;
    for (const Column& column : columns) {
      declared.push_back({sizeof(analyzer_column), to_abi(column.name), to_abi(column.unit),
                          static_cast<analyzer_type>(column.type)});
    }
    return {link().checked(
                host().report->open_table(run_, to_abi(report), declared.data(), declared.size())),
            declared.size()};
  }

  // Says why this input cannot supply a report, which may be the plugin's own or a common one.
  void mark_unavailable(std::string_view report, std::string_view reason) const {
    link().check(
        host().report->mark_unavailable(run_, detail::to_abi(report), detail::to_abi(reason)));
  }

  // Appends to the classic layout, which reproduces the original tool's output.
  void write_classic(std::string_view bytes) const {
    link().check(host().report->write_classic(run_, detail::to_abi(bytes)));
  }

  // Appends to the file that the user named with `option`, which needs the flag
  // `ANALYZER_OPTION_OUTPUT_PATH`. If `name` is not empty, the option names a folder, and `name` is
  // a relative path inside it. Only one run may write to a given file.
  void write_classic_file(std::string_view option, std::string_view name,
                          std::string_view bytes) const {
    using detail::to_abi;
    link().check(
        host().report->write_classic_file(run_, to_abi(option), to_abi(name), to_abi(bytes)));
  }

 private:
  const analyzer_host& host() const { return *link().host; }
  const analyzer_diagnosis_api* diagnosis() const {
    return link().ability<analyzer_diagnosis_api>(ANALYZER_ABILITY_DIAGNOSIS);
  }

  analyzer_run* run_;
};

}  // namespace analyzer::sdk
