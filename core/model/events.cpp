#include "events.hpp"

#include <algorithm>
#include <bit>

namespace analyzer {

std::string_view name_of(Status status) {
  constexpr std::string_view names[] = {"ok", "failed", "killed", "unfinished"};
  return names[static_cast<int>(status)];
}

void Events::add(const Event& event) {
  const std::size_t row = size();
  kinds_.push_back(event.kind);
  name_bytes_ += event.name;
  name_ends_.push_back(name_bytes_.size());
  groups_.set(row, event.group);
  resources_.set(row, event.resource);
  reasons_.set(row, event.reason);
  syncs_.set(row, event.sync);
  starts_.set(row, event.start_ns.value_or(missing));
  durations_.set(row, event.duration_ns.value_or(missing));
  statuses_.set(row, event.status);
  repeats_.set(row, event.repeat);
}

void Events::set_measure(MetricId metric, const Value& value) {
  if (is_null(value)) return;
  if (metric >= measures_.size()) measures_.resize(metric + 1);
  const auto* real = std::get_if<double>(&value);
  // Adding 0 turns -0.0, whose bits mean "missing", into 0.0.
  measures_[metric].set(
      size() - 1, real ? std::bit_cast<std::int64_t>(*real + 0.0) : std::get<std::int64_t>(value));
}

Value Events::measure(std::size_t row, MetricId metric, Type type) const {
  const std::int64_t bits = metric < measures_.size() ? measures_[metric][row] : missing;
  if (bits == missing) return {};
  return type == Type::real ? Value(std::bit_cast<double>(bits)) : Value(bits);
}

void Events::append(const Events& other) {
  const std::size_t row = size();
  kinds_.insert(kinds_.end(), other.kinds_.begin(), other.kinds_.end());
  for (const std::size_t end : other.name_ends_) name_ends_.push_back(name_bytes_.size() + end);
  name_bytes_ += other.name_bytes_;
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
  for (const auto& [key, column] : other.attributes_) attributes_[key].append(row, column);
}

std::vector<Name> Events::attribute_keys() const {
  std::vector<Name> keys;
  for (const auto& [key, column] : attributes_) keys.push_back(key);
  return keys;
}

}  // namespace analyzer
