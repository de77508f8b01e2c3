#pragma once

#include <vector>

#include "finding.hpp"
#include "model.hpp"
#include "sink.hpp"

namespace analyzer::sdk {

// One run, and its own sink. What is declared here may be called from any thread; what it has from
// Sink belongs to one. Failures throw Error.
class Run : public Sink {
 public:
  Run(detail::Link link, analyzer_run* handle)
      : Sink(link, link.host->event->sink(handle)), run_(handle) {}

  // How many threads the user allows, with the calling one. parallel_for() knows it by itself.
  unsigned threads() const { return link().threads(); }

  // It takes a lock, so keep the names that are used often.
  Name name(std::string_view text) const {
    return link().checked(host().event->intern(run_, detail::to_abi(text)));
  }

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

  void set_attribute(std::string_view key, std::string_view value) const {
    link().check(host().event->set_attribute(run_, detail::to_abi(key), detail::to_abi(value)));
  }

  void set_setting(std::string_view key, std::string_view value) const {
    link().check(host().event->set_setting(run_, detail::to_abi(key), detail::to_abi(value)));
  }

  // For a kind of finding that makes no sense in this format.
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

  // Starts one of the plugin's reports. Rows go to add_row().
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

  void mark_unavailable(std::string_view report, std::string_view reason) const {
    link().check(
        host().report->mark_unavailable(run_, detail::to_abi(report), detail::to_abi(reason)));
  }

  void write_classic(std::string_view bytes) const {
    link().check(host().report->write_classic(run_, detail::to_abi(bytes)));
  }

  // To the path that the user gave with `option`, or to `name` within it unless that is empty.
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
