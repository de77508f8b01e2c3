#include "toil/classic.hpp"

#include <algorithm>
#include <cmath>

#include <analyzer/unicode.hpp>
#include <fmt/format.h>

#include "toil/python.hpp"

namespace toil {
namespace {

// Like Python's int(), rounds toward zero and never returns -0.
double whole(double value) { return std::trunc(value) + 0.0; }

// Formats a duration such as "2h5m30". The caller appends the last unit, "s" or "core·s".
std::string pretty_time(double time_s) {
  constexpr double minute = 60;
  constexpr double hour = 60 * minute;
  constexpr double day = 24 * hour;
  constexpr double week = 7 * day;
  const double all = whole(time_s);
  double rest = all;
  std::string text;
  const auto take = [&](double size, std::string_view unit) {
    const double count = std::floor(rest / size);
    rest = std::fmod(rest, size);
    text += fmt::format("{:.0f}{}{}", count, unit, size >= day && count > 1 ? "s" : "");
  };
  if (all >= week) take(week, "week");
  if (all >= 25 * hour) take(day, "day");
  if (all >= 2 * hour) take(hour, "h");
  if (all >= 2 * minute) take(minute, "m");
  return fmt::format("{}{:.0f}", text, rest);
}

std::string size_cell(double kib, bool pretty) {
  constexpr std::array units{"Mi", "Gi", "Ti", "Pi"};
  double size = whole(kib);
  if (!pretty || size < 1024) return fmt::format("{:.0f}Ki", size);
  std::size_t unit = 0;
  for (size /= 1024; size >= 1024 && unit + 1 < units.size(); size /= 1024) ++unit;
  return fmt::format("{:.1f}{}", size, units[unit]);
}

std::string cell(const Aggregate& aggregate, Category category, Field field, bool pretty) {
  const double value = aggregate.figures[category][field].value_or(0);
  if (category == memory) return size_cell(value, pretty);
  if (category == disk) return size_cell(value / 1024, pretty);
  return pretty ? pretty_time(value) + "s" : fmt::format("{:.2f}", value);
}

std::string count_cell(std::optional<double> count) {
  return fmt::format("{:7.5g}", count.value_or(0));
}

std::string title_of(Category category, bool pretty) {
  constexpr std::array plain{"Real Time (s)", "CPU Time (core·s)", "CPU Wait (core·s)",
                             "Memory (B)", "Disk (B)"};
  constexpr std::array with_units{"Real Time", "CPU Time (core)", "CPU Wait (core)", "Memory (B)",
                                  "Disk (B)"};
  return pretty ? with_units[category] : plain[category];
}

std::string header(const Summary& summary, bool pretty) {
  const Settings& settings = summary.settings;
  const auto cores_cell = [](const std::optional<std::string>& setting) -> std::string {
    if (const auto number = number_in(setting)) return fmt::format("{:g}", *number);
    return setting == no_limit ? "unlimited" : "unknown";
  };
  const auto time_cell = [&](double time_s, std::string_view unit) {
    return pretty ? pretty_time(time_s).append(unit) : fmt::format("{:.2f} {}", time_s, unit);
  };
  const auto memory_bytes = number_in(settings.default_memory);
  return fmt::format(
      "Batch System: {}\nDefault Cores: {}  Default Memory: {}\nMax Cores: {}\n"
      "Local CPU Time: {}  Overall Runtime: {}\n",
      settings.batch_system.value_or("unknown"), cores_cell(settings.default_cores),
      memory_bytes ? size_cell(*memory_bytes / 1024, pretty) + "B" : "unknown",
      cores_cell(settings.max_cores), time_cell(summary.total_clock_s, "core·s"),
      time_cell(summary.total_run_time_s, "s"));
}

// Formats the three-line block of each aggregate. All blocks share the same column widths.
class Blocks {
 public:
  Blocks(const Summary& summary, const Options& options) : options_(options) {
    for (auto& widths : widths_) widths.fill(narrowest_column);
    widen_for(summary.workers);
    widen_for(summary.jobs);
    for (const Aggregate& type : summary.job_types) widen_for(type);
    heading_ = heading();
  }

  std::string block(const Aggregate& aggregate) const {
    std::string text = heading_ + "  " + count_cell(aggregate.count);
    for (const Category category : options_.categories) {
      text += " | ";
      for (const auto& [name, field] : shown_fields) {
        text += fmt::format("{:>{}}", cell(aggregate, category, field, options_.pretty),
                            widths_[category][field]);
      }
    }
    text += "\n";
    if (const std::int64_t excess = aggregate.excess_cpu.value_or(0); excess > 0) {
      text += fmt::format(" ({} used more CPU than requested!)\n", excess);
    }
    return text;
  }

 private:
  static constexpr std::size_t narrowest_column = 8;

  void widen_for(const Aggregate& aggregate) {
    for (const Category category : options_.categories) {
      for (const Field field : fields) {
        std::size_t& width = widths_[category][field];
        width = std::max(width, cell(aggregate, category, field, options_.pretty).size() + 1);
      }
    }
  }

  // fmt pads by characters, as Python does.
  std::string heading() const {
    std::string titles =
        fmt::format("  {:>7}", options_.sort_category == "count" ? "Count*" : "Count");
    std::string names = fmt::format("  {:>7}", "n");
    for (const Category category : options_.categories) {
      const bool sorted = options_.sort_category == category_names[category];
      std::size_t span = 0;
      names += " | ";
      for (const auto& [name, field] : shown_fields) {
        const std::string_view mark = sorted && field == options_.sort_field ? "*" : "";
        names += fmt::format("{:>{}}", std::string(name).append(mark), widths_[category][field]);
        span += widths_[category][field];
      }
      titles +=
          fmt::format(" | {:>{}}", title_of(category, options_.pretty) + (sorted ? "*" : ""), span);
    }
    return titles + " \n" + names + " \n";
  }

  const Options& options_;
  std::array<std::array<std::size_t, fields.size()>, shown_categories.size()> widths_{};
  std::string heading_;
};

// Python's json.dumps() of a string: quoted, and ASCII only.
std::string python_json_string(std::string_view text) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  std::string quoted = "\"";
  while (!text.empty()) {
    const char first = text.front();
    std::uint32_t code = analyzer::unicode::take_character(text);
    if (const std::size_t at = special.find(first); at != std::string_view::npos) {
      quoted += {'\\', letters[at]};
    } else if (code >= ' ' && code <= '~') {
      quoted += first;
    } else if (code < 0x10000) {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      code -= 0x10000;
      quoted += fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + (code >> 10), 0xdc00 + (code & 0x3ff));
    }
  }
  return quoted + '"';
}

// Pairs of a key and its value, which is already formatted as JSON.
using Members = std::vector<std::pair<std::string, std::string>>;

std::string json_object(const Members& members, std::size_t depth) {
  constexpr std::size_t indent = 4;
  std::string text;
  for (const auto& [key, value] : members) {
    text += fmt::format("{}\n{:{}}{}: {}", text.empty() ? "{" : ",", "", indent * (depth + 1),
                        python_json_string(key), value);
  }
  return members.empty() ? "{}" : fmt::format("{}\n{}}}", text, std::string(indent * depth, ' '));
}

std::string json_setting(const std::optional<std::string>& text) {
  return text ? python_json_string(*text) : "null";
}

Members members_of(const Aggregate& aggregate) {
  Members members{{"total_number", python_float(aggregate.count)},
                  {"name", python_json_string(aggregate.name)}};
  for (const Category category : categories) {
    for (const Field field : fields) {
      members.emplace_back(figure_key(field, category_names[category]),
                           python_float(aggregate.figures[category][field].value_or(0)));
    }
  }
  members.emplace_back("excess_cpu", std::to_string(aggregate.excess_cpu.value_or(0)));
  return members;
}

}  // namespace

std::string text_layout(const Summary& summary, const Options& options) {
  const Blocks blocks(summary, options);
  std::string text = header(summary, options.pretty) + "Worker\n" + blocks.block(summary.workers);
  text += "Job\n Worker Jobs  |     min    med    ave    max\n              | ";
  for (const Field field : {min, median, average, max}) {
    text += count_cell(summary.jobs_per_worker[field]);
  }
  text += "\n" + blocks.block(summary.jobs);
  for (const Aggregate* type : sorted_job_types(summary, options)) {
    text += fmt::format(" {}\n    Total Cores: {}\n{}", type->name,
                        python_float(type->figures[cores][total].value_or(0)), blocks.block(*type));
  }
  return text;
}

std::string raw_layout(const Summary& summary) {
  Members jobs = members_of(summary.jobs);
  for (const Field field : {median, average, min, max}) {
    const double value = summary.jobs_per_worker[field].value_or(0);
    jobs.emplace_back(figure_key(field, per_worker_suffix),
                      field == average ? python_float(value) : fmt::format("{:.0f}", value));
  }
  Members types;
  for (const Aggregate& type : summary.job_types) {
    types.emplace_back(type.name, json_object(members_of(type), 2));
  }
  return json_object({{"total_run_time", python_float(summary.total_run_time_s)},
                      {"total_clock", python_float(summary.total_clock_s)},
                      {"batch_system", json_setting(summary.settings.batch_system)},
                      {"default_memory", json_setting(summary.settings.default_memory)},
                      {"default_cores", json_setting(summary.settings.default_cores)},
                      {"max_cores", json_setting(summary.settings.max_cores)},
                      {"worker", json_object(members_of(summary.workers), 1)},
                      {"jobs", json_object(jobs, 1)},
                      {"job_types", json_object(types, 1)},
                      {"name", python_json_string("collatedStatsTag")}},
                     0);
}

}  // namespace toil
