#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/plain_vector.hpp"
#include "model/names.hpp"
#include "model/value.hpp"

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

// A column that is only as long as its last value, so one that a format never fills costs nothing.
template <class T, T Absent = T{}>
class SparseColumn {
 public:
  T operator[](std::size_t row) const { return row < cells_.size() ? cells_[row] : Absent; }
  bool is_empty() const { return cells_.size() == 0; }

  // `row` is the last row that was set, or a later one.
  void set(std::size_t row, T value) {
    if (value == Absent) return;
    if (row != cells_.size()) cells_.resize(row, Absent);
    cells_.push_back(value);
  }

  void remove(std::size_t row) {
    if (row < cells_.size()) cells_.all()[row] = Absent;
  }

  void append(std::size_t first_row, const SparseColumn& other) {
    if (other.cells_.size() == 0) return;
    cells_.resize(first_row, Absent);
    cells_.append(other.cells_.all());
  }

 private:
  PlainVector<T> cells_;
};

// A run's events, by column. A timed event with a group and a resource takes 36 bytes and its
// name, and 8 more for each metric.
class Events {
 public:
  std::size_t size() const { return kinds_.size(); }

  void add(const Event& event) {
    const std::size_t row = size();
    kinds_.push_back(event.kind);
    name_bytes_.append(event.name);
    name_ends_.set(row, name_bytes_.size());
    groups_.set(row, event.group);
    resources_.set(row, event.resource);
    reasons_.set(row, event.reason);
    syncs_.set(row, event.sync);
    starts_.set(row, event.start_ns.value_or(missing));
    durations_.set(row, event.duration_ns.value_or(missing));
    statuses_.set(row, event.status);
    repeats_.set(row, event.repeat);
  }

  // These three apply to the event that was added last. The value has the metric's type.
  void set_measure(MetricId metric, std::int64_t value) {
    if (metric >= measures_.size()) measures_.resize(metric + 1);
    measures_[metric].set(size() - 1, value);
  }
  void set_measure(MetricId metric, double value) {
    // Adding 0 turns -0.0, whose bits mean "missing", into 0.0.
    set_measure(metric, std::bit_cast<std::int64_t>(value + 0.0));
  }
  void set_attribute(Name key, Name value) { attribute_column(key).set(size() - 1, value); }
  // These three make a figure of any event null.
  void remove_start(std::size_t row) { starts_.remove(row); }
  void remove_duration(std::size_t row) { durations_.remove(row); }
  void remove_measure(std::size_t row, MetricId metric) {
    if (metric < measures_.size()) measures_[metric].remove(row);
  }

  void append(const Events& other);
  // Those of these rows, which ascend.
  Events selected(std::span<const std::size_t> rows) const;
  // With one for each row.
  void set_groups(std::span<const Name> groups);

  bool has_syncs() const { return !syncs_.is_empty(); }
  bool has_measures(MetricId metric) const {
    return metric < measures_.size() && !measures_[metric].is_empty();
  }
  Name kind(std::size_t row) const { return kinds_[row]; }
  // Inlined, it fetches only the columns that the caller uses.
  [[gnu::always_inline]] Event operator[](std::size_t row) const {
    const std::size_t name_start = row == 0 ? 0 : name_ends_[row - 1];
    return {kinds_[row],         {name_bytes_.data() + name_start, name_ends_[row] - name_start},
            groups_[row],        resources_[row],
            known(starts_[row]), known(durations_[row]),
            statuses_[row],      reasons_[row],
            syncs_[row],         repeats_[row]};
  }
  Value measure(std::size_t row, MetricId metric, Type type) const {
    const std::int64_t bits = metric < measures_.size() ? measures_[metric][row] : missing;
    if (bits == missing) return {};
    return type == Type::real ? Value(std::bit_cast<double>(bits)) : Value(bits);
  }
  Name attribute(std::size_t row, Name key) const {
    return attributes_[attribute_numbers_.at(key) - 1][row];
  }
  const std::vector<Name>& attribute_keys() const { return attribute_keys_; }

 private:
  static constexpr std::int64_t missing = std::numeric_limits<std::int64_t>::min();
  using Figures = SparseColumn<std::int64_t, missing>;

  static std::optional<std::int64_t> known(std::int64_t figure) {
    return figure == missing ? std::nullopt : std::optional(figure);
  }

  SparseColumn<Name>& attribute_column(Name key) {
    if (key >= attribute_numbers_.size() || attribute_numbers_[key] == 0) add_attribute(key);
    return attributes_[attribute_numbers_[key] - 1];
  }
  void add_attribute(Name key);

  PlainVector<Name> kinds_;
  PlainVector<char> name_bytes_;
  SparseColumn<std::size_t> name_ends_;
  SparseColumn<Name> groups_, resources_, reasons_, syncs_;
  Figures starts_, durations_;
  SparseColumn<Status> statuses_;
  SparseColumn<bool> repeats_;
  std::vector<Figures> measures_;  // by metric; a real is kept as its bits
  std::vector<Name> attribute_keys_;
  std::vector<SparseColumn<Name>> attributes_;    // in the order of those
  std::vector<std::uint32_t> attribute_numbers_;  // by key, from 1
};

}  // namespace analyzer
