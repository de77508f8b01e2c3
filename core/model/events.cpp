#include "events.hpp"

#include <algorithm>

namespace analyzer {

std::string_view name_of(Status status) {
  constexpr std::string_view names[] = {"ok", "failed", "killed", "unfinished"};
  return names[static_cast<int>(status)];
}

void Events::add_attribute(Name key) {
  attribute_keys_.push_back(key);
  attributes_.emplace_back();
  attribute_numbers_.resize(std::max<std::size_t>(attribute_numbers_.size(), key + 1));
  attribute_numbers_[key] = static_cast<std::uint32_t>(attributes_.size());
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
