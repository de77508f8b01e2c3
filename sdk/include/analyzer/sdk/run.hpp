// Run, through which a plugin's `parse` reports all that it has read about one run of a job.
#pragma once

#include <vector>

#include "finding.hpp"
#include "model.hpp"
#include "sink.hpp"

namespace analyzer::sdk {

// A Run is also the run's main Sink. Any thread may call the functions declared here, but only one
// at a time may call those inherited from Sink. Failures throw Error.
class Run : public Sink {
 public:
  Run(detail::Link link, analyzer_run* handle)
      : Sink(link, link.host->event->sink(handle)), run_(handle) {}

  // Returns how many threads the user allows, including this one. parallel_for() obeys it already.
  unsigned threads() const { return link().threads(); }

  // Interns a text. It takes a lock, so cache the names that are used often.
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

  // For the next three functions, a later call replaces the value from an earlier call.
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

  // Records a fact about the run, such as its user or its id.
  void set_attribute(std::string_view key, std::string_view value) const {
    link().check(host().event->set_attribute(run_, detail::to_abi(key), detail::to_abi(value)));
  }

  // Records a configuration setting of the job. The host masks secrets.
  void set_setting(std::string_view key, std::string_view value) const {
    link().check(host().event->set_setting(run_, detail::to_abi(key), detail::to_abi(value)));
  }

  // Turns off one kind of the host's findings, where it makes no sense for this format.
  void waive_rule(std::string_view kind) const {
    if (const auto* api = diagnosis()) link().check(api->waive_rule(run_, detail::to_abi(kind)));
  }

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

  // Starts one of the plugin's reports. Add its rows with add_row().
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

  // Appends to the file that `option` names or, if `name` is not empty, to `name` in that folder.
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
