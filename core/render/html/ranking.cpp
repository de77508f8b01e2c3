// Chooses which groups and events to keep when a run has more than a page can hold.
#include <numeric>

#include "base/parallel.hpp"
#include "render/html/pictures.hpp"

namespace analyzer::page {

// Ordinary events get fewer bytes, so that a typical run's page stays small enough to mail.
constexpr double ordinary_event_bytes = 4e6;

GroupList::GroupList(const RunView& view) : numbers(view.tracks.names.size()) {
  const Tracks& tracks = view.tracks;
  const std::size_t most_bytes = view.budget(1e6, 2e3);
  std::vector<Json> entries;
  std::size_t bytes = 0;
  const auto add = [&](std::string_view name, const Value& label) {
    bytes += entries.emplace_back(cells({name, label == Value(name) ? Value() : label})).size();
    const Name known = tracks.names.find(name);
    if (known != no_name) numbers[known] = static_cast<std::uint32_t>(entries.size());
  };
  if (const Table* groups = view.run.report("groups")) {
    const std::size_t name_at = groups->column_at("group"), label_at = groups->column_at("label");
    groups->for_each_row([&](Row row) {
      const auto name = optional_of<std::string_view>(row[name_at]);
      if (name && bytes < most_bytes) add(*name, row[label_at]);
    });
  }
  for (const Span& span : tracks.spans) {
    if (bytes >= most_bytes) break;
    if (span.has_start() && span.group != no_name && numbers[span.group] == 0) {
      add(tracks.names.text(span.group), {});
    }
  }
  names = list(entries);
}

Ranking::Ranking(const Tracks& tracks)
    : spans_(tracks.spans), classes_(spans_.size(), Class::ordinary) {
  constexpr std::ptrdiff_t slowest_tasks = 100;
  constexpr std::ptrdiff_t most_groups = 1000;
  const auto is_longer = [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(spans_[b].duration_ns, a) < std::pair(spans_[a].duration_ns, b);
  };
  std::vector<std::uint32_t> tasks;
  std::vector<std::optional<std::uint32_t>> longest(tracks.names.size());  // by group
  for (std::uint32_t i = 0; i < spans_.size(); ++i) {
    const Span& span = spans_[i];
    if (span.status != Status::ok || span.kind == tracks.marker_kind) {
      classes_[i] = span.status == Status::failed ? Class::failed : Class::unusual;
    }
    if (span.kind != tracks.task_kind) continue;
    tasks.push_back(i);
    std::optional<std::uint32_t>& so_far = longest[span.group];
    if (!so_far || is_longer(i, *so_far)) so_far = i;
  }
  const auto promote = [&](std::vector<std::uint32_t>& candidates, std::ptrdiff_t most, Class to) {
    const auto end = candidates.begin() + std::min(most, std::ssize(candidates));
    std::ranges::partial_sort(candidates, end, is_longer);
    std::for_each(candidates.begin(), end, [&](std::uint32_t i) { classes_[i] = to; });
  };
  std::vector<std::uint32_t> of_groups;
  for (const auto& each : longest) {
    if (each) of_groups.push_back(*each);
  }
  promote(of_groups, most_groups, Class::slowest_of_group);
  promote(tasks, slowest_tasks, Class::slowest);
}

bool Ranking::is_before(std::uint32_t a, std::uint32_t b) const {
  return std::tuple(classes_[a], spans_[b].duration_ns, a) <
         std::tuple(classes_[b], spans_[a].duration_ns, b);
}

std::vector<std::uint32_t> Ranking::first(const RunView& view) const {
  constexpr std::size_t least_row_bytes = 50;
  const auto kept_anyway =
      static_cast<std::size_t>(std::ranges::count_if(classes_, is_always_kept));
  const std::size_t most_rows =
      fewest_rows + std::min(kept_anyway + view.budget(ordinary_event_bytes, 0) / least_row_bytes,
                             view.budget(page_bytes, 0) / least_row_bytes);
  std::vector<std::uint32_t> order(spans_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto in_order = [&](std::uint32_t a, std::uint32_t b) { return is_before(a, b); };
  const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::min(order.size(), most_rows));
  std::ranges::nth_element(order, end, in_order);
  order.erase(end, order.end());
  std::ranges::sort(order, in_order);
  return order;
}

Json listed_events(const RunView& view, const Ranking& ranking,
                   const std::vector<std::uint32_t>& ranked, const Timeline& timeline,
                   std::size_t most_bytes, unsigned threads) {
  const Table* events = view.run.report("events");
  if (!events) return "null";
  const std::size_t ordinary_bytes = std::min(most_bytes, view.budget(ordinary_event_bytes, 0));
  std::vector<std::pair<std::uint32_t, Json>> chosen;
  std::size_t bytes = 0;
  // Each row's room depends on the rows before it, but their whole texts can be made in parallel.
  const std::size_t rows_at_once = threads > 1 ? 1024 : 1;
  std::vector<Json> whole_rows(rows_at_once);
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const std::uint32_t span = ranked[i];
    const std::size_t room =
        bytes_left(ranking.must_be_kept(span) ? most_bytes : ordinary_bytes, bytes);
    if (room == 0 && chosen.size() >= fewest_rows) break;
    if (i % rows_at_once == 0) {
      parallel_for(std::min(rows_at_once, ranked.size() - i), threads, [&](std::size_t ahead) {
        whole_rows[ahead] = whole_row_json(events->row(ranked[i + ahead]));
      });
    }
    Json row = row_within(events->row(span), std::move(whole_rows[i % rows_at_once]), room);
    bytes += row.size() + sizeof "1000000,";
    chosen.emplace_back(span, std::move(row));
  }
  if (chosen.size() == events->row_count) std::ranges::sort(chosen);
  std::vector<Json> rows, marks;
  for (auto& [span, text] : chosen) {
    rows.push_back(std::move(text));
    marks.push_back(std::to_string(timeline.marks.empty() ? -1 : timeline.marks[span]));
  }
  return object({{"table", table_with(*events, list(rows))}, {"marks", list(marks)}});
}

}  // namespace analyzer::page
