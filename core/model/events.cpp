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
  constexpr std::size_t dropped = SIZE_MAX;
  Events kept;
  std::vector<std::size_t> new_rows(size(), dropped);
  for (const std::size_t row : rows) {
    new_rows[row] = kept.size();
    kept.add((*this)[row]);
  }
  const auto copy_kept = [&](const auto& from, auto& to) {
    from.for_each([&](std::size_t row, auto value) {
      if (new_rows[row] != dropped) to.set(new_rows[row], value);
    });
  };
  for (std::size_t i = 0; i < attributes_.size(); ++i)
    copy_kept(attributes_[i], kept.attribute_column(attribute_keys_[i]));
  kept.measures_.resize(measures_.size());
  for (MetricId id = 0; id < measures_.size(); ++id) copy_kept(measures_[id], kept.measures_[id]);
  return kept;
}

void Events::set_groups(std::span<const Name> groups) {
  groups_ = {};
  for (std::size_t row = 0; row < groups.size(); ++row) groups_.set(row, groups[row]);
}

void Events::append(const Events& other) {
  const std::size_t row = size();
  kinds_.append(other.kinds_.all());
  names_.append(other.names_);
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

void Events::write_to(TableBuilder& table, const Names& names, std::span<const Name> attribute_keys,
                      std::span<const MetricId> metrics) const {
  // The table's texts begin with the run's names, so the columns of names need no change.
  TextList texts;
  for (Name name = 1; name < names.size(); ++name) texts.add(names.text(name));
  const auto first_status = static_cast<Name>(texts.size + 1);
  for (const std::string_view status : event_status_names) texts.add(status);
  const auto first_name = static_cast<Name>(texts.size + 1);
  texts.append(names_);

  DenseColumn<Name> own_names, statuses;
  NumberColumn repeats;
  for (std::size_t row = 0; row < size(); ++row) {
    own_names.set(row, first_name + static_cast<Name>(row));
    statuses.set(row, first_status + static_cast<Name>(statuses_[row]));
    repeats.set(row, repeats_[row] ? 1 : 0);
  }
  std::vector<ColumnBytes> columns;
  for (const std::string_view dense :
       {kinds_.bytes(), own_names.bytes(), groups_.bytes(), resources_.bytes(), starts_.bytes(),
        durations_.bytes(), statuses.bytes(), reasons_.bytes(), syncs_.bytes(), repeats.bytes()}) {
    columns.push_back({dense});
  }
  for (const Name key : attribute_keys) {
    columns.push_back(attributes_[attribute_numbers_[key] - 1].bytes());
  }
  for (const MetricId id : metrics)
    columns.push_back(has_measures(id) ? measures_[id].bytes() : ColumnBytes());
  table.add_row_group(size(), texts, columns);
}

}  // namespace analyzer
