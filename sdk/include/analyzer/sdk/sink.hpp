// A plugin adds events, table rows and warnings to a `Sink`, which is usually the `Run` itself.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "model.hpp"

namespace analyzer::sdk {
namespace detail {

// Stores the data that a batch of events or rows points to, at addresses that do not change.
template <class T>
class Arena {
 public:
  bool has_room(std::size_t count) const { return used_ + count <= items_.size(); }

  // Growing would move the items, so the caller must first send the batch and call clear().
  void reserve(std::size_t count) {
    if (!has_room(count)) items_.resize(std::max<std::size_t>(count, (16 << 10) / sizeof(T)));
  }

  T* take(std::size_t count) {
    reserve(count);
    return items_.data() + std::exchange(used_, used_ + count);
  }

  T* keep(const T* items, std::size_t count) {
    T* kept = take(count);
    std::copy_n(items, count, kept);
    return kept;
  }

  const T* data() const { return items_.data(); }
  std::size_t size() const { return used_; }
  void clear() { used_ = 0; }

 private:
  std::vector<T> items_;
  std::size_t used_ = 0;
};

}  // namespace detail

// Collects one thread's events, rows and warnings, and passes them to the host in batches. A record
// that breaks the interface's rules fails the unit of work, with a message, when `parse` returns.
class Sink {
 public:
  // The SDK calls this.
  Sink(detail::Link link, analyzer_sink* handle) : link_(link), handle_(handle) {}
  // A sink cannot be copied. Pass it by reference.
  Sink(const Sink&) = delete;
  // A sink cannot be assigned.
  Sink& operator=(const Sink&) = delete;
  // Passes the last batch to the host.
  ~Sink() { flush(); }

  // Adds a copy of the event to the run. Events may be added in any order.
  void add(const Event& event) {
    if (!events_.has_room(1) || !text_.has_room(event.name.size()) ||
        !attributes_.has_room(event.attributes.size()) ||
        !measures_.has_room(event.measures.size())) {
      flush();
    }
    analyzer_event& added = *events_.take(1);
    added.size = sizeof added;
    added.kind = event.kind;
    added.group = event.group;
    added.resource = event.resource;
    added.sync = event.sync;
    added.start_ns = detail::to_abi(event.start_ns);
    added.duration_ns = detail::to_abi(event.duration_ns);
    added.status = static_cast<analyzer_state>(event.status);
    added.reason = event.reason;
    added.flags = event.repeat ? std::uint64_t{ANALYZER_EVENT_REPEAT} : 0;
    added.name = {text_.keep(event.name.data(), event.name.size()), event.name.size()};
    added.attributes = attributes_.keep(event.attributes.data(), event.attributes.size());
    added.attribute_count = event.attributes.size();
    added.measures = measures_.keep(event.measures.data(), event.measures.size());
    added.measure_count = event.measures.size();
  }

  // Adds a row to one of the plugin's reports. The row needs one cell for each column, and each
  // cell must have its column's type or be null.
  void add_row(Table table, List<Value> row) {
    if (row.size() != table.column_count) {
      throw std::invalid_argument("a row does not match its table's columns");
    }
    // Rows of different tables may alternate. There are few tables, so a linear search will do.
    auto batch = std::find_if(rows_.begin(), rows_.end(),
                              [&](const Rows& rows) { return rows.table == table.id; });
    detail::Arena<analyzer_value>& cells =
        (batch == rows_.end() ? rows_.emplace_back(Rows{table.id, {}}) : *batch).cells;
    std::size_t text_bytes = 0;
    for (const Value& cell : row) {
      if (cell.abi().type == ANALYZER_TYPE_TEXT) text_bytes += cell.abi().as.text.size;
    }
    if (!cells.has_room(row.size()) || !text_.has_room(text_bytes)) {
      flush();
      text_.reserve(text_bytes);
    }
    analyzer_value* kept = cells.take(row.size());
    for (const Value& cell : row) {
      // Copying the whole cell at once would stall, because its members were only just written.
      const analyzer_value& given = cell.abi();
      kept->type = given.type;
      if (given.type == ANALYZER_TYPE_TEXT) {
        kept->as.text = {text_.keep(given.as.text.data, given.as.text.size), given.as.text.size};
      } else {
        std::memcpy(&kept->as, &given.as, sizeof given.as.integer);
      }
      ++kept;
    }
  }

  // Describes a group, before or after its events. The last description of a name wins.
  void describe_group(const Group& group) {
    using detail::to_abi;
    const Totals given = group.totals.value_or(Totals{});
    const analyzer_totals totals{
        sizeof totals,        given.of_tasks,          to_abi(given.count),
        to_abi(given.failed), to_abi(given.total_ns),  to_abi(given.core_ns),
        to_abi(given.min_ns), to_abi(given.median_ns), to_abi(given.max_ns)};
    const analyzer_group described{sizeof described,
                                   group.name,
                                   group.kind,
                                   group.label,
                                   group.key,
                                   group.parent,
                                   static_cast<analyzer_state>(group.status),
                                   to_abi(group.submitted_ns),
                                   group.inputs.data(),
                                   group.inputs.size(),
                                   group.attributes.data(),
                                   group.attributes.size(),
                                   group.measures.data(),
                                   group.measures.size(),
                                   group.totals ? &totals : nullptr,
                                   group.runs_in.data(),
                                   group.runs_in.size(),
                                   to_abi(group.ended_ns)};
    link_.check(link_.host->event->describe_group(handle_, &described));
  }

  // Describes a resource, before or after its events. The last description of a name wins.
  void describe_resource(const Resource& resource) {
    using detail::to_abi;
    const analyzer_resource described{sizeof described,
                                      resource.name,
                                      resource.kind,
                                      resource.parent,
                                      resource.from,
                                      resource.to,
                                      to_abi(resource.slots),
                                      to_abi(resource.start_ns),
                                      to_abi(resource.end_ns),
                                      resource.measures.data(),
                                      resource.measures.size(),
                                      to_abi(resource.label)};
    link_.check(link_.host->event->describe_resource(handle_, &described));
  }

  // Sets a metric's value for the run as a whole.
  void measure_run(const Measure& measure) {
    link_.check(link_.host->metric->measure_run(handle_, &measure));
  }

  // Shows the user a warning about this run, while parsing continues.
  void warn(const Warning& warning) {
    using detail::to_abi;
    const analyzer_problem problem{
        sizeof problem,
        warning.file ? warning.file->handle() : nullptr,
        to_abi(warning.place.line),
        to_abi(warning.place.offset),
        to_abi(warning.cause),
        to_abi(warning.detail),
        warning.incomplete ? std::uint64_t{ANALYZER_PROBLEM_INCOMPLETE} : 0};
    link_.check(link_.host->warn(handle_, &problem));
  }

  // Calls `work(piece, sink)` on several threads, for each piece from 0 to `pieces - 1`, each with
  // a separate sink. Their contents are added to this sink in piece order, so the output does not
  // depend on `--jobs`. If pieces throw, it throws an `Error` with the message of the first. Calls
  // cannot be nested.
  template <class Work>
  void parallel_for(std::size_t pieces, Work work) {
    struct State {
      detail::Link link;
      Work& work;
    } state{link_, work};
    const auto run_piece = [](void* opaque, std::size_t piece, analyzer_sink* handle) {
      const State& shared = *static_cast<State*>(opaque);
      return detail::at_boundary(*shared.link.host, [&] {
        Sink own(shared.link, handle);
        shared.work(piece, own);
      });
    };
    flush();
    const auto* parallel = link_.ability<analyzer_parallel_api>(ANALYZER_ABILITY_PARALLEL);
    link_.check(parallel->parallel_for(handle_, pieces, run_piece, &state));
  }

  // Like parallel_for(), for a vector of many small items. It calls `work(item, sink)`.
  template <class Items, class Work>
  void parallel_for_each(Items& items, Work work) {
    constexpr std::size_t per_piece = 2048;
    parallel_for((items.size() + per_piece - 1) / per_piece, [&](std::size_t piece, Sink& own) {
      const std::size_t end = std::min(items.size(), (piece + 1) * per_piece);
      for (std::size_t i = piece * per_piece; i < end; ++i) work(items[i], own);
    });
  }

 protected:
  const detail::Link& link() const { return link_; }

 private:
  struct Rows {
    analyzer_table_id table;
    detail::Arena<analyzer_value> cells;
  };

  // If a call fails here, the host fails the unit of work itself, so there is no need to throw.
  void flush() noexcept {
    if (events_.size() > 0) link_.host->event->add_events(handle_, events_.data(), events_.size());
    events_.clear();
    for (auto& [table, cells] : rows_) {
      if (cells.size() > 0)
        link_.host->report->add_rows(handle_, table, cells.data(), cells.size());
      cells.clear();
    }
    text_.clear();
    attributes_.clear();
    measures_.clear();
  }

  detail::Link link_;
  analyzer_sink* handle_;
  detail::Arena<analyzer_event> events_;
  std::vector<Rows> rows_;
  detail::Arena<char> text_;
  detail::Arena<Attribute> attributes_;
  detail::Arena<Measure> measures_;
};

}  // namespace analyzer::sdk
