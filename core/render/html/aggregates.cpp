// Builds the pictures that aggregate all of a run's events: distributions, heat map and links.
#include <cmath>
#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "render/html/pictures.hpp"

namespace analyzer::page {
namespace {

// Returns the `first` rows of the report `groups`, and the rows that a finding names.
std::vector<Row> leading_groups(const RunView& view, const Table& groups, std::size_t first) {
  std::set<std::string_view> named;
  for (const Finding& each : view.run.findings) {
    if (each.group) named.insert(*each.group);
  }
  std::vector<Row> rows;
  const std::size_t name_at = groups.column_at("group");
  groups.for_each_row([&](Row row) {
    const auto name = optional_of<std::string_view>(row[name_at]);
    if (rows.size() < first || (name && named.contains(*name))) rows.push_back(row);
  });
  return rows;
}

// Returns each group's position in `groups`, or -1, indexed by Name.
std::vector<int> group_numbers(const Tracks& tracks, const std::vector<Row>& groups) {
  std::vector<int> numbers(tracks.names.size(), -1);
  for (int i = 0; i < std::ssize(groups); ++i) {
    const bool has_name = !is_null(groups[i]["group"]);
    const Name name = has_name ? tracks.names.find(groups[i].text("group")) : no_name;
    if (name != no_name || !has_name) numbers[name] = i;
  }
  return numbers;
}

// Returns the resources in order of interest: the slowest and any that a finding names, then any
// with failures, then the rest. Ties go by the time spent beyond the groups' medians.
std::vector<Name> notable_resources(const RunView& view, const std::vector<Row>& groups,
                                    const std::vector<int>& numbers) {
  const Tracks& tracks = view.tracks;
  std::vector<double> medians_ns;
  for (const Row& group : groups) medians_ns.push_back(group.number("median_ns"));
  boost::unordered_flat_map<Name, double> excess_ns;
  std::vector<bool> has_failed(tracks.names.size());
  for (const Span& span : tracks.spans) {
    if (span.kind != tracks.task_kind || span.resource == no_name || numbers[span.group] < 0)
      continue;
    if (span.status == Status::failed) has_failed[span.resource] = true;
    excess_ns[span.resource] +=
        static_cast<double>(span.length_ns()) - medians_ns[numbers[span.group]];
  }
  // Break a tie by the name's number, so that the page does not depend on the hash map's order.
  const auto slowest = std::ranges::min_element(
      excess_ns, {}, [](const auto& each) { return std::pair(-each.second, each.first); });
  std::vector<std::tuple<bool, bool, double, Name>> order;
  for (const auto& [name, ns] : excess_ns) {
    order.emplace_back(name == slowest->first || view.has_finding_on(tracks.names.text(name)),
                       has_failed[name], ns, name);
  }
  std::ranges::sort(order, std::greater());
  std::vector<Name> names;
  for (const auto& each : order) names.push_back(std::get<Name>(each));
  return names;
}

struct HeatCell {
  std::int64_t tasks = 0, failed = 0;
  double total_ns = 0;
  std::vector<std::int64_t> durations_ns;

  Value median_ns() {
    if (durations_ns.empty()) return {};
    const auto middle = durations_ns.begin() + (std::ssize(durations_ns) - 1) / 2;
    std::ranges::nth_element(durations_ns, middle);
    return static_cast<double>(*middle);
  }
};

struct LinkLoad {
  std::int64_t transfers = 0;
  double time_ns = 0, bytes = 0;
  double large_time_ns = 0, large_bytes = 0;  // only large transfers measure speed, not latency
};

std::map<Name, LinkLoad> link_loads(const Tracks& tracks) {
  constexpr double least_large_bytes = 1e6;
  std::vector<bool> is_link(tracks.names.size());
  for (Name name = 1; name < is_link.size(); ++name) {
    const Row row = tracks.resource(name);
    is_link[name] = !is_null(row["link_from"]) && !is_null(row["link_to"]);
  }
  const auto bytes_at = tracks.events().find_column("bytes_moved");
  std::map<Name, LinkLoad> loads;
  for (const Span& span : tracks.spans) {
    if (!is_link[span.resource]) continue;
    LinkLoad& load = loads[span.resource];
    ++load.transfers;
    load.time_ns += static_cast<double>(span.length_ns());
    const double bytes = bytes_at ? number_of(tracks.row_of(span)[*bytes_at]).value_or(0) : 0;
    load.bytes += bytes;
    if (bytes < least_large_bytes || !span.has_duration()) continue;
    load.large_bytes += bytes;
    load.large_time_ns += static_cast<double>(span.length_ns());
  }
  return loads;
}

}  // namespace

Json distributions_of(const RunView& view) {
  constexpr int bins = 120;
  // Limit the range, so that one very short task does not squeeze the long ones into a corner.
  constexpr double widest_ratio = 1e6;
  const Table* table = view.run.report("groups");
  if (!table) return "null";
  const std::vector<Row> groups = leading_groups(view, *table, view.budget(1000, 20));
  double low_ns = HUGE_VAL, high_ns = 0;
  for (const Row& group : groups) {
    for (const char* figure : {"min_ns", "q1_ns", "median_ns", "mean_ns", "max_ns"}) {
      if (group.number(figure) > 0) low_ns = std::min(low_ns, group.number(figure));
      high_ns = std::max(high_ns, group.number(figure));
    }
  }
  if (high_ns == 0) return "null";
  const std::vector<int> numbers = group_numbers(view.tracks, groups);
  const auto is_counted = [&](const Span& span) {
    return span.kind == view.tracks.task_kind && span.has_duration() && numbers[span.group] >= 0;
  };
  // A group's minimum may be 0, so look for the shortest duration above 0.
  for (const Span& span : view.tracks.spans) {
    if (is_counted(span) && span.duration_ns > 0)
      low_ns = std::min(low_ns, static_cast<double>(span.duration_ns));
  }
  low_ns = std::max(low_ns, high_ns / widest_ratio) / 1.25;
  high_ns *= 1.25;

  std::vector<std::array<std::int64_t, bins>> counts(groups.size());
  const double log_of_range = std::log(high_ns / low_ns);
  for (const Span& span : view.tracks.spans) {
    if (!is_counted(span)) continue;
    const double ns = std::clamp(static_cast<double>(span.duration_ns), low_ns, high_ns);
    const auto bin = static_cast<int>(std::log(ns / low_ns) / log_of_range * bins);
    ++counts[numbers[span.group]][std::min(bin, bins - 1)];
  }
  const auto histogram_json = [](const auto& histogram) {
    std::vector<Json> filled;
    for (std::int64_t bin = 0; bin < bins; ++bin) {
      if (histogram[bin] > 0) filled.push_back(cells({bin, histogram[bin]}));
    }
    return list(filled);
  };
  return object({{"low", json(low_ns)},
                 {"high", json(high_ns)},
                 {"bins", count(bins)},
                 {"groups", table_with(*table, list(groups, row_json))},
                 {"histograms", list(counts, histogram_json)}});
}

Json heat_map_of(const RunView& view) {
  const Tracks& tracks = view.tracks;
  const Table* table = view.run.report("groups");
  if (!table) return "null";
  const std::vector<Row> groups = leading_groups(view, *table, view.budget(20, 10));
  const std::vector<int> numbers = group_numbers(tracks, groups);
  std::vector<Name> resources = notable_resources(view, groups, numbers);
  const std::size_t all_resources = resources.size();
  if (resources.empty()) return "null";
  resources.resize(std::min(all_resources, view.budget(128, 16)));
  std::ranges::sort(resources, natural_less, [&](Name name) { return tracks.names.text(name); });

  std::vector<int> columns(tracks.names.size(), -1);
  std::vector<Json> resource_rows, cell_rows;
  for (const Name name : resources) {
    columns[name] = static_cast<int>(resource_rows.size());
    const Row row = tracks.resource(name);
    resource_rows.push_back(cells({tracks.names.text(name), row["label"], row["parent"]}));
  }
  std::vector<HeatCell> grid(groups.size() * resources.size());
  for (const Span& span : tracks.spans) {
    if (span.kind != tracks.task_kind || numbers[span.group] < 0 || columns[span.resource] < 0)
      continue;
    HeatCell& cell = grid[numbers[span.group] * resources.size() + columns[span.resource]];
    ++cell.tasks;
    cell.failed += span.status == Status::failed ? 1 : 0;
    cell.total_ns += static_cast<double>(span.length_ns());
    if (span.has_duration()) cell.durations_ns.push_back(span.duration_ns);
  }
  for (std::int64_t i = 0; i < std::ssize(grid); ++i) {
    HeatCell& cell = grid[i];
    if (cell.tasks == 0) continue;
    cell_rows.push_back(cells({i / std::ssize(resources), i % std::ssize(resources), cell.tasks,
                               cell.failed, cell.total_ns, cell.median_ns()}));
  }
  return object({{"groups", table_with(*table, list(groups, row_json))},
                 {"resources", list(resource_rows)},
                 {"allResources", count(all_resources)},
                 {"cells", list(cell_rows)}});
}

Json links_of(const RunView& view) {
  const Tracks& tracks = view.tracks;
  if (tracks.spans.empty()) return "null";
  const std::map<Name, LinkLoad> loads = link_loads(tracks);
  if (loads.empty()) return "null";
  // Only some ends fit. Prefer the links that a finding names, and then the busiest.
  std::vector<std::tuple<bool, double, Name>> order;
  for (const auto& [name, load] : loads) {
    order.emplace_back(view.has_finding_on(tracks.names.text(name)), load.time_ns, name);
  }
  std::ranges::sort(order, std::greater());
  std::set<std::string_view> ends;
  std::vector<Json> rows;
  for (const auto& [has_finding, time_ns, name] : order) {
    const Row link = tracks.resource(name);
    const std::string_view from = link.text("link_from"), to = link.text("link_to");
    if (ends.size() + 2 - ends.count(from) - ends.count(to) > view.budget(96, 16)) continue;
    ends.insert({from, to});
    const LinkLoad& load = loads.at(name);
    rows.push_back(cells(
        {tracks.names.text(name), from, to, load.transfers, load.time_ns, load.bytes,
         load.large_time_ns > 0 ? Value(load.large_bytes / load.large_time_ns * 1e9) : Value()}));
  }
  Strings names(ends.begin(), ends.end());
  std::ranges::sort(names, natural_less);
  return object({{"ends", texts(names)}, {"rows", list(rows)}, {"total", count(loads.size())}});
}

}  // namespace analyzer::page
