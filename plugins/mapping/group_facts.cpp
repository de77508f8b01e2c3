#include "mapping/group_facts.hpp"

#include <fmt/format.h>

#include "mapping/evaluator.hpp"

namespace mapping {
namespace {

struct GroupFacts {
  std::string details, doubt;
};
using FactsByGroup = std::map<sdk::Name, GroupFacts>;

std::size_t index_of_metric(const Mapping& mapping, const std::string& name) {
  return std::ranges::find(mapping.metrics, name, &Metric::name) - mapping.metrics.begin();
}

// Returns the metric of each column. The index after the last metric stands for `duration`.
std::vector<std::size_t> metrics_read_by(const Evaluator& evaluator, const Mapping& mapping) {
  Strings known{"duration"};
  for (const Metric& each : mapping.metrics) known.push_back(each.name);
  std::vector<std::size_t> metrics;
  for (const auto& [name, origin] : evaluator.columns()) {
    if (!sdk::is_one_of(name, known))
      throw Mistake(origin, sdk::unknown_word_message("metric", name, known));
    metrics.push_back(index_of_metric(mapping, name));
  }
  return metrics;
}

void add_range(const std::string& name, std::size_t metric, const Tasks& tasks,
               FactsByGroup& facts) {
  boost::unordered_flat_map<sdk::Name, std::pair<double, double>> ranges;
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const std::optional<double> amount = tasks.amount_of(task, metric);
    if (!amount) continue;
    auto& [least, greatest] =
        ranges.try_emplace(tasks.summary_of(task).group, *amount, *amount).first->second;
    least = std::min(least, *amount);
    greatest = std::max(greatest, *amount);
  }
  for (const auto& [group, range] : ranges) {
    std::string& words = facts[group].details;
    words += fmt::format("{0}least_{1}={2} greatest_{1}={3}", words.empty() ? "" : " ", name,
                         range.first, range.second);
  }
}

// Only the tasks that succeeded are samples, so only they can be in doubt.
void add_doubts(const Mapping& mapping, const Tasks& tasks, FactsByGroup& facts) {
  const Sql& doubt = mapping.settings->doubt;
  Evaluator evaluator({&doubt});
  const std::vector<std::size_t> metrics = metrics_read_by(evaluator, mapping);
  Strings texts(metrics.size());
  std::vector<std::string_view> cells(metrics.size());
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const auto [group, status, duration_ns] = tasks.summary_of(task);
    if (status != sdk::Status::ok) continue;
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      const std::optional<double> amount = metrics[i] < mapping.metrics.size()
                                               ? tasks.amount_of(task, metrics[i])
                                               : std::optional<double>(duration_ns);
      texts[i].clear();
      if (amount) fmt::format_to(std::back_inserter(texts[i]), "{}", *amount);
      cells[i] = texts[i];
    }
    evaluator.set_row(cells);
    const Cell reason = evaluator.evaluate(doubt);
    if (!is_null(reason) && facts[group].doubt.empty()) facts[group].doubt = text_of(reason);
  }
}

}  // namespace

void check_doubt(const Mapping& mapping) {
  if (mapping.settings) metrics_read_by(Evaluator({&mapping.settings->doubt}), mapping);
}

void describe_groups(const Mapping& mapping, const Tasks& tasks, sdk::Run& run) {
  if (!mapping.settings) return;
  FactsByGroup facts;
  for (const std::string& name : mapping.settings->group_metrics)
    add_range(name, index_of_metric(mapping, name), tasks, facts);
  if (!mapping.settings->doubt.text.empty()) add_doubts(mapping, tasks, facts);
  facts.erase(0);
  for (const auto& [group, each] : facts) {
    std::vector<sdk::Attribute> attributes;
    if (!each.details.empty())
      attributes.push_back({run.name("request_details"), run.name(each.details)});
    if (!each.doubt.empty()) {
      attributes.push_back({run.name("usage_doubt"), run.name(each.doubt)});
      attributes.push_back({run.name("usage_is_partial"), run.name("true")});
    }
    run.describe_group({.name = group, .attributes = attributes});
  }
}

}  // namespace mapping
