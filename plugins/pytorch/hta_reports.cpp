#include "pytorch/hta_reports.hpp"

#include <array>
#include <cmath>
#include <map>

#include "pytorch/hta_events.hpp"

namespace pytorch {
namespace {

using HtaRanks = std::vector<HtaRank>;

// In the order of KernelType.
constexpr std::array<std::string_view, 3> type_names{"COMPUTATION", "COMMUNICATION", "MEMORY"};
// A shorter gap between two queued kernels counts as the cost of starting one.
constexpr std::int64_t kernel_wait_limit_us = 30;

constexpr sdk::Column rank_column{"rank_id", sdk::Type::integer};
constexpr sdk::Column us_column(std::string_view name) { return {name, sdk::Type::integer, "us"}; }
constexpr sdk::Column percent_column(std::string_view name) { return {name, sdk::Type::real, "%"}; }

// Rounds halves to even, as NumPy does. Returns nullopt if the whole is 0.
std::optional<double> fraction(std::int64_t part, std::int64_t whole, double unit, int decimals) {
  if (whole == 0) return std::nullopt;
  const double scale = std::pow(10, decimals);
  const double exact = unit * (static_cast<double>(part) / static_cast<double>(whole));
  // Adding zero turns a negative zero into a plain one.
  return std::nearbyint(exact * scale) / scale + 0.0;
}

Intervals union_of(const HtaRank& rank, std::optional<KernelType> type) {
  Intervals times;
  for (const HtaEvent& each : rank.events) {
    if (each.type == type.value_or(each.type)) times.push_back(each.time_us);
  }
  return merged(std::move(times));
}

std::int64_t total_length(const Intervals& intervals) {
  std::int64_t total = 0;
  for (const Interval& each : intervals) total += each.length();
  return total;
}

// Returns the time in which each set of the first `types` types ran. A set has one bit per type.
// An event that lasts -1 subtracts its bit for that microsecond, as it does in HTA.
std::array<std::int64_t, 8> time_by_running_types(const HtaRank& rank, std::size_t types) {
  std::vector<std::pair<std::int64_t, std::int64_t>> changes;
  for (std::size_t type = 0; type < types; ++type) {
    const std::int64_t bit = std::int64_t{1} << type;
    for (const Interval& each : union_of(rank, static_cast<KernelType>(type))) {
      changes.emplace_back(each.start, bit);
      changes.emplace_back(each.end, -bit);
    }
  }
  std::ranges::sort(changes);
  std::array<std::int64_t, 8> times{};
  std::int64_t running = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    running += changes[i].second;
    if (running > 0 && running < std::ssize(times))
      times[running] += changes[i + 1].first - changes[i].first;
  }
  return times;
}

void write_temporal_breakdown(std::string_view report, const HtaRanks& ranks, sdk::Run& run) {
  const sdk::Table table =
      run.table(report, {rank_column, us_column("idle_time"), us_column("compute_time"),
                         us_column("non_compute_time"), us_column("kernel_time"),
                         percent_column("idle_time_pctg"), percent_column("compute_time_pctg"),
                         percent_column("non_compute_time_pctg")});
  for (const HtaRank& rank : ranks) {
    const Intervals busy = union_of(rank, std::nullopt);
    const std::int64_t whole = busy.back().end - busy.front().start;
    const std::int64_t idle = whole - total_length(busy);
    const std::int64_t compute = total_length(union_of(rank, KernelType::computation));
    const std::int64_t rest = whole - idle - compute;
    run.add_row(table,
                {rank.trace->rank(), idle, compute, rest, whole, fraction(idle, whole, 100, 2),
                 fraction(compute, whole, 100, 2), fraction(rest, whole, 100, 2)});
  }
}

void write_overlap(std::string_view report, const HtaRanks& ranks, sdk::Run& run) {
  const sdk::Table table =
      run.table(report, {rank_column, percent_column("comp_comm_overlap_pctg")});
  for (const HtaRank& rank : ranks) {
    constexpr std::size_t both = 0b11;
    const std::int64_t communication = total_length(union_of(rank, KernelType::communication));
    run.add_row(table, {rank.trace->rank(),
                        fraction(time_by_running_types(rank, 2)[both], communication, 100, 2)});
  }
}

void write_type_breakdown(std::string_view report, const HtaRanks& ranks, sdk::Run& run) {
  const sdk::Table table =
      run.table(report, {{"kernel_type"}, us_column("sum"), percent_column("percentage")});
  std::map<std::size_t, std::int64_t> by_set;
  std::int64_t whole = 0;
  for (const HtaRank& rank : ranks) {
    const auto times = time_by_running_types(rank, type_names.size());
    for (std::size_t set = 0; set < times.size(); ++set) {
      if (times[set] != 0) by_set[set] += times[set];
      whole += times[set];
    }
  }
  std::vector<std::pair<std::size_t, std::int64_t>> rows(by_set.begin(), by_set.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
  for (const auto& [set, time_us] : rows) {
    std::string name;
    for (std::size_t type = 0; type < type_names.size(); ++type) {
      if ((set >> type) % 2 == 1)
        name.append(name.empty() ? "" : " overlapping ").append(type_names[type]);
    }
    run.add_row(table, {name, time_us, fraction(time_us, whole, 100, 1)});
  }
}

struct Durations {
  std::int64_t count = 0, sum = 0, longest = INT64_MIN, shortest = INT64_MAX;
  double squared_deviations = 0;

  double mean() const { return static_cast<double>(sum) / static_cast<double>(count); }
  double sample_deviation() const {
    return count > 1 ? std::sqrt(squared_deviations / static_cast<double>(count - 1)) : 0;
  }
  // Uses Welford's method, which does not lose precision when the durations are alike.
  void add(std::int64_t duration) {
    const auto value = static_cast<double>(duration);
    const double old_mean = count > 0 ? mean() : value;
    ++count;
    sum += duration;
    longest = std::max(longest, duration);
    shortest = std::min(shortest, duration);
    squared_deviations += (value - old_mean) * (value - mean());
  }
};

void write_kernel_breakdown(std::string_view report, const HtaRanks& ranks, sdk::Run& run) {
  const sdk::Table table = run.table(report, {rank_column,
                                              {"kernel_type"},
                                              {"name"},
                                              us_column("sum"),
                                              us_column("max"),
                                              us_column("min"),
                                              {"mean", sdk::Type::real, "us"},
                                              {"stddev", sdk::Type::real, "us"}});
  using Kernel = std::pair<KernelType, TextId>;
  for (const HtaRank& rank : ranks) {
    std::map<Kernel, Durations> kernels;
    for (const HtaEvent& each : rank.events) {
      if (each.type != KernelType::none)
        kernels[{each.type, each.source->name}].add(each.time_us.length());
    }
    std::vector<std::pair<Kernel, Durations>> rows(kernels.begin(), kernels.end());
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.sum; });
    for (const auto& [kernel, times] : rows) {
      run.add_row(table, {rank.trace->rank(), type_names[static_cast<std::size_t>(kernel.first)],
                          rank.trace->texts[kernel.second], times.sum, times.longest,
                          times.shortest, times.mean(), times.sample_deviation()});
    }
  }
}

struct StreamGaps {
  sdk::Figure last_end_us;
  std::int64_t host_wait = 0, kernel_wait = 0, other = 0;

  void add(const HtaEvent& event) {
    if (last_end_us) {
      const std::int64_t gap = event.time_us.start - *last_end_us;
      const bool came_late =
          event.source->has_launch() && rounded_up_us(event.source->launch_ns) > *last_end_us;
      (came_late ? host_wait : (gap < kernel_wait_limit_us ? kernel_wait : other)) += gap;
    }
    last_end_us = event.time_us.end;
  }
};

void write_idle_breakdown(std::string_view report, const HtaRanks& ranks, sdk::Run& run) {
  const sdk::Table table = run.table(report, {rank_column,
                                              {"stream", sdk::Type::integer},
                                              {"idle_category"},
                                              us_column("idle_time"),
                                              {"idle_time_ratio", sdk::Type::real, "ratio"}});
  for (const HtaRank& rank : ranks) {
    std::map<std::int64_t, StreamGaps> streams;
    for (const HtaEvent& each : rank.events) {
      if (each.source->is_device_event()) streams[each.source->stream].add(each);
    }
    for (const auto& [stream, gaps] : streams) {
      const std::int64_t whole = gaps.host_wait + gaps.kernel_wait + gaps.other;
      const std::pair<std::string_view, std::int64_t> parts[] = {
          {"host_wait", gaps.host_wait}, {"kernel_wait", gaps.kernel_wait}, {"other", gaps.other}};
      for (const auto& [category, time_us] : parts) {
        if (time_us == 0) continue;
        run.add_row(
            table, {rank.trace->rank(), stream, category, time_us, fraction(time_us, whole, 1, 2)});
      }
    }
  }
}

struct HtaReport {
  sdk::Report report;
  void (*write)(std::string_view report, const HtaRanks& ranks, sdk::Run& run);
};

constexpr HtaReport hta_tables[] = {
    {{"temporal_breakdown", "How long each rank's device computed and was idle"},
     write_temporal_breakdown},
    {{"comm_comp_overlap", "How much of each rank's communication ran beside computing"},
     write_overlap},
    {{"kernel_type_breakdown", "The devices' time, by the types of kernel that were running"},
     write_type_breakdown},
    {{"kernel_breakdown", "How long each kernel took on each rank"}, write_kernel_breakdown},
    {{"idle_time_breakdown", "What each stream waited for between its kernels"},
     write_idle_breakdown},
};

}  // namespace

std::vector<sdk::Report> hta_reports() {
  std::vector<sdk::Report> reports;
  for (const HtaReport& each : hta_tables) reports.push_back(each.report);
  return reports;
}

void write_hta_reports(const sdk::Call& call, const RankTraces& ranks, sdk::Run& run) {
  std::optional<HtaRanks> selected;
  for (const auto& [report, write] : hta_tables) {
    if (!call.wants_report(report.name)) continue;
    if (!selected) selected = hta_ranks(ranks, call.option(last_step_option).has_value());
    write(report.name, *selected, run);
  }
}

}  // namespace pytorch
