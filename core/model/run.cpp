#include "model/run.hpp"

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"

namespace analyzer {
namespace {

template <class T>
const T& described(const std::unordered_map<Name, T>& all, Name name) {
  static const T undescribed;
  const auto found = all.find(name);
  return found == all.end() ? undescribed : found->second;
}

}  // namespace

Name Group::attribute(Name wanted) const {
  const auto found = std::ranges::find(attributes, wanted, &std::pair<Name, Name>::first);
  return found == attributes.end() ? no_name : found->second;
}

void Records::append(Records later) {
  events.append(later.events);
  for (auto& [name, group] : later.groups) groups[name] = std::move(group);
  for (auto& [name, resource] : later.resources) resources[name] = std::move(resource);
  measures.insert(measures.end(), later.measures.begin(), later.measures.end());
}

std::optional<MetricId> Run::find_metric(std::string_view name) const {
  const Metric* found = find_named(metrics, name);
  if (!found) return std::nullopt;
  return static_cast<MetricId>(found - metrics.data());
}

std::optional<MetricId> Run::known_metric(well_known::Metric metric) const {
  const auto id = find_metric(metric.name);
  return id && metrics[*id].unit == metric.unit ? id : std::nullopt;
}

std::vector<MetricId> Run::sorted_metrics() const {
  std::vector<MetricId> ids(metrics.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::sort(ids, {}, [&](MetricId id) { return std::string_view(metrics[id].name); });
  return ids;
}

const Group& Run::group(Name name) const { return described(groups, name); }

const Resource& Run::resource(Name name) const { return described(resources, name); }

Value Run::group_label(Name name) const {
  const Name label = group(name).label;
  return names.value(label == no_name ? name : label);
}

Value Run::group_key(Name name) const {
  const Name key = group(name).key;
  return names.value(key == no_name ? name : key);
}

}  // namespace analyzer
