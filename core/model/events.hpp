// The events of a run, stored by column.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/column.hpp"
#include "model/names.hpp"
#include "model/table_builder.hpp"

namespace analyzer {

enum class Status : std::uint8_t { ok, failed, killed, unfinished };
constexpr std::string_view event_status_names[] = {"ok", "failed", "killed", "unfinished"};
std::string_view name_of(Status status);

// An index into Run::metrics.
using MetricId = std::uint32_t;

struct Event {
  Name kind = no_name;
  std::string_view name;
  Name group = no_name;
  Name resource = no_name;
  std::optional<std::int64_t> start_ns;
  std::optional<std::int64_t> duration_ns;
  Status status = Status::ok;
  Name reason = no_name;
  Name sync = no_name;
  bool repeat = false;
};

// An event with times, a group and a resource takes 36 bytes, plus its name and its metrics.
class Events {
 public:
  std::size_t size() const { return kinds_.size(); }

  void add(const Event& event) {
    const std::size_t row = size();
    kinds_.push_back(event.kind);
    names_.add(event.name);
    groups_.set(row, event.group);
    resources_.set(row, event.resource);
    reasons_.set(row, event.reason);
    syncs_.set(row, event.sync);
    starts_.set(row, event.start_ns.value_or(null_number));
    durations_.set(row, event.duration_ns.value_or(null_number));
    statuses_.set(row, event.status);
    repeats_.set(row, event.repeat);
  }

  // These three apply to the event that was added last. The value has the metric's type.
  void set_measure(MetricId metric, std::int64_t value) {
    if (metric >= measures_.size()) measures_.resize(metric + 1);
    measures_[metric].set(size() - 1, value);
  }
  void set_measure(MetricId metric, double value) {
    // Adding 0 turns -0.0, whose bits mean null, into 0.0.
    set_measure(metric, std::bit_cast<std::int64_t>(value + 0.0));
  }
  void set_attribute(Name key, Name value) { attribute_column(key).set(size() - 1, value); }
  // These three set one value of the given event to null.
  void remove_start(std::size_t row) { starts_.remove(row); }
  void remove_duration(std::size_t row) { durations_.remove(row); }
  void remove_measure(std::size_t row, MetricId metric) {
    if (metric < measures_.size()) measures_[metric].remove(row);
  }

  void append(const Events& other);
  // Returns a copy of the given rows, which must be in ascending order.
  Events selected(std::span<const std::size_t> rows) const;
  // `groups` has the new group of each row.
  void set_groups(std::span<const Name> groups);

  // Fills the report `events`, with a column for each of these attributes and metrics.
  void write_to(TableBuilder& table, const Names& names, std::span<const Name> attribute_keys,
                std::span<const MetricId> metrics) const;

  bool has_syncs() const { return !syncs_.is_empty(); }
  bool has_measures(MetricId metric) const {
    return metric < measures_.size() && !measures_[metric].is_empty();
  }
  Name kind(std::size_t row) const { return kinds_[row]; }
  // Once this is inlined, it reads only the columns that the caller uses.
  [[gnu::always_inline]] Event operator[](std::size_t row) const {
    return {kinds_[row],
            names_[row],
            groups_[row],
            resources_[row],
            unless_null(starts_[row]),
            unless_null(durations_[row]),
            statuses_[row],
            reasons_[row],
            syncs_[row],
            repeats_[row]};
  }
  Value measure(std::size_t row, MetricId metric, Type type) const {
    const std::int64_t bits = metric < measures_.size() ? measures_[metric][row] : null_number;
    if (bits == null_number) return {};
    return type == Type::real ? Value(std::bit_cast<double>(bits)) : Value(bits);
  }
  // Calls `visit(row, value)` for each event that has the metric, whose type must be T.
  template <class T, class Visit>
  void for_each_measure(MetricId metric, Visit visit) const {
    if (metric >= measures_.size()) return;
    measures_[metric].for_each(
        [&](std::size_t row, std::int64_t bits) { visit(row, std::bit_cast<T>(bits)); });
  }
  Name attribute(std::size_t row, Name key) const {
    return attributes_[attribute_numbers_.at(key) - 1][row];
  }
  const std::vector<Name>& attribute_keys() const { return attribute_keys_; }

 private:
  static std::optional<std::int64_t> unless_null(std::int64_t number) {
    return number == null_number ? std::nullopt : std::optional(number);
  }

  SparseColumn<Name>& attribute_column(Name key) {
    if (key >= attribute_numbers_.size() || attribute_numbers_[key] == 0) add_attribute(key);
    return attributes_[attribute_numbers_[key] - 1];
  }
  void add_attribute(Name key);

  PlainVector<Name> kinds_;
  TextList names_;
  DenseColumn<Name> groups_, resources_, reasons_, syncs_;
  NumberColumn starts_, durations_;
  DenseColumn<Status> statuses_;
  DenseColumn<bool> repeats_;
  std::vector<SparseNumberColumn> measures_;  // by MetricId; a double is stored as its bits
  std::vector<Name> attribute_keys_;
  std::vector<SparseColumn<Name>> attributes_;    // in the order of attribute_keys_
  std::vector<std::uint32_t> attribute_numbers_;  // by key: 1 + its index in attributes_, or 0
};

}  // namespace analyzer
