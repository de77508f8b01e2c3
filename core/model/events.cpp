#include "model/events.hpp"

#include <algorithm>

namespace analyzer {

std::string_view name_of(Status status) { return event_status_names[static_cast<int>(status)]; }

void Events::add_attribute(Name key) {
  attribute_keys_.push_back(key);
  attributes_.emplace_back();
  attribute_numbers_.resize(std::max<std::size_t>(attribute_numbers_.size(), key + 1));
  attribute_numbers_[key] = static_cast<std::uint32_t>(attributes_.size());
}

Events Events::selected(std::span<const std::size_t> rows) const {
  Events kept;
  for (const Name key : attribute_keys_) kept.add_attribute(key);
  for (const std::size_t row : rows) {
    kept.add((*this)[row]);
    for (const Name key : attribute_keys_) kept.set_attribute(key, attribute(row, key));
    for (MetricId id = 0; id < measures_.size(); ++id) kept.set_measure(id, measures_[id][row]);
  }
  return kept;
}

void Events::set_groups(std::span<const Name> groups) {
  groups_ = {};
  for (std::size_t row = 0; row < groups.size(); ++row) groups_.set(row, groups[row]);
}

void Events::append(const Events& other) {
  const std::size_t row = size();
  kinds_.append(other.kinds_.all());
  for (std::size_t i = 0; i < other.size(); ++i) {
    name_ends_.set(row + i, name_bytes_.size() + other.name_ends_[i]);
  }
  name_bytes_.append(other.name_bytes_.all());
  groups_.append(row, other.groups_);
  resources_.append(row, other.resources_);
  reasons_.append(row, other.reasons_);
  syncs_.append(row, other.syncs_);
  starts_.append(row, other.starts_);
  durations_.append(row, other.durations_);
  statuses_.append(row, other.statuses_);
  repeats_.append(row, other.repeats_);
  measures_.resize(std::max(measures_.size(), other.measures_.size()));
  for (std::size_t metric = 0; metric < other.measures_.size(); ++metric) {
    measures_[metric].append(row, other.measures_[metric]);
  }
  for (std::size_t i = 0; i < other.attributes_.size(); ++i) {
    attribute_column(other.attribute_keys_[i]).append(row, other.attributes_[i]);
  }
}

}  // namespace analyzer
