// Chooses the rows and columns of the summary screen's tables.
#include "render/text/run_tables.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "model/table_builder.hpp"
#include "model/terms.hpp"
#include "model/well_known.hpp"
#include "render/text/sentences.hpp"
#include "render/text/shortening.hpp"

namespace analyzer {
namespace {

constexpr std::size_t default_others = 3;

Value group_name(const Row& group) {
  return is_null(group["group"]) ? Value(std::string_view("(no group)")) : spoken_name(group);
}

// The label has its own column, so that a long label is shortened and the name is not.
Value group_label(const Row& group) {
  return group.text("label") == spoken_name(group) ? Value() : group["label"];
}

// Builds a table without the columns that are all null or are named in `left_out`.
Table table_of(const std::vector<Column>& columns, const std::vector<std::vector<Value>>& rows,
               const Strings& left_out) {
  std::vector<std::size_t> kept;
  std::vector<Column> kept_columns;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return is_null(row[i]); })) continue;
    if (contains(left_out, columns[i].name)) continue;
    kept.push_back(i);
    kept_columns.push_back(columns[i]);
  }
  TableBuilder table(kept_columns);
  for (const auto& row : rows) {
    std::vector<Value> cells;
    for (const std::size_t i : kept) cells.push_back(row[i]);
    table.add(cells);
  }
  return std::move(table).finish();
}

using RowsByKind = std::map<std::string_view, std::vector<Row>>;

// Returns whether a kind lies within another, as jobs do in queries. Only the outer kind is shown.
bool is_nested_kind(const Row& costliest, const RowsByKind& by_kind) {
  const auto is_parent = [&](const Row& member) {
    return member.text("group") == costliest.text("parent");
  };
  return std::ranges::any_of(by_kind, [&](const auto& kind) {
    return kind.first != costliest.text("kind") && std::ranges::any_of(kind.second, is_parent);
  });
}

// Returns whether the groups' tasks differ in their number of cores, so that time alone misleads.
bool cores_differ(const Table* groups) {
  constexpr double least_ratio = 1.01;
  // Shorter times are too distorted by rounding to be compared.
  constexpr double least_ns = 1000;
  if (!groups) return false;
  const std::size_t total_at = groups->column_at("total_ns"),
                    core_at = groups->column_at("core_ns");
  double fewest = HUGE_VAL, most = 0;
  bool all_known = true;
  groups->for_each_row([&](Row row) {
    const auto total_ns = number_of(row[total_at]), core_ns = number_of(row[core_at]);
    all_known = all_known && (core_ns || !total_ns);
    if (total_ns < least_ns || !core_ns) return;
    fewest = std::min(fewest, *core_ns / *total_ns);
    most = std::max(most, *core_ns / *total_ns);
  });
  return all_known && most > fewest * least_ratio;
}

// Shows "3" for "stage 3" in a column that is headed "stage", if all the names begin that way.
void drop_common_noun(std::vector<std::vector<Value>>& rows, const std::string& noun) {
  const auto name_in = [](const std::vector<Value>& row) {
    return optional_of<std::string_view>(row.front()).value_or("");
  };
  const auto has_noun = [&](const auto& row) { return name_in(row).starts_with(noun + " "); };
  if (!std::ranges::all_of(rows, has_noun)) return;
  for (std::vector<Value>& row : rows) row.front() = name_in(row).substr(noun.size() + 1);
}

Column size_column(std::string name) { return {std::move(name), Type::real, "bytes"}; }

// Returns a group's input, shuffle and spill from its row of `workload`. A size of 0 is null, so
// that a column without any data is left out.
std::array<Value, 3> data_sizes(const Row& workload) {
  const auto unless_zero = [](double bytes) { return bytes > 0 ? Value(bytes) : Value(); };
  return {
      unless_zero(workload.number(is_null(workload["input_bytes"]) ? "bytes_read" : "input_bytes")),
      unless_zero(workload.number("shuffle_read_bytes") + workload.number("shuffle_write_bytes")),
      unless_zero(workload.number("spilled_bytes"))};
}

// Returns the report's row for each of the groups, by name, or else a row of nulls.
std::map<std::string_view, Row> rows_about(std::span<const Row> groups, const Table* report) {
  std::map<std::string_view, Row> found;
  for (const Row& group : groups) found.try_emplace(group.text("group"));
  if (!report) return found;
  const std::size_t group_at = report->column_at("group");
  report->for_each_row([&](Row row) {
    const auto own = found.find(optional_of<std::string_view>(row[group_at]).value_or(""));
    if (own != found.end()) own->second = row;
  });
  return found;
}

// Returns the sum of a column, or 0 if the report or the column is missing.
double sum_of(const Table* report, std::string_view column) {
  const auto position = report ? report->find_column(column) : std::nullopt;
  double sum = 0;
  if (position)
    report->for_each_row([&](Row row) { sum += number_of(row[*position]).value_or(0); });
  return sum;
}

class RunTables {
 public:
  RunTables(const RunResult& run, const Screen& screen) : run_(run), screen_(screen) {}

  void draw(std::size_t usual_rows) {
    const std::vector<Row> groups = rows_of("groups");
    // --limit asks for lists, so it also brings those that the screen has no room for otherwise.
    const bool wants_all = screen_.style.summary_rows.has_value();
    // If all the tasks are in one group, only a breakdown can say where their time went.
    const bool has_one_group = groups.size() == 1;
    draw_groups(groups, screen_.row_limit(usual_rows));

    RowsByKind by_kind;
    for (const Row& group : rows_of("breakdown")) {
      const bool took_no_time = number_of(group["total_ns"]) == 0.0;
      if (!took_no_time) by_kind[group.text("kind")].push_back(group);
    }
    for (const auto& [kind, members] : by_kind) {
      if (is_nested_kind(members.front(), by_kind)) continue;
      // Omit a kind whose single group holds all the time.
      // A profile's tasks are only its collectives, so its kernels are always shown.
      const bool is_wanted = has_one_group || wants_all || kind == well_known::kernel;
      const bool is_news = kind == well_known::query ? wants_all : members.size() > 1 && is_wanted;
      if (is_news) draw_kind(kind, members);
    }
    if (wants_all) draw_slowest();
  }

 private:
  std::vector<Row> rows_of(std::string_view report) const {
    const Table* table = run_.report(report);
    return table ? table->rows() : std::vector<Row>();
  }

  void section(std::string_view title, const std::vector<Column>& columns,
               std::vector<std::vector<Value>> rows) {
    write_section(title, columns, std::move(rows), run_.info.clock, screen_);
  }

  // Keeps a text alive for a cell, since a Value does not own its text.
  Value keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  void draw_groups(const std::vector<Row>& groups, std::size_t limit) {
    const bool by_self_time = has_self_times(run_);
    const char* weight = by_self_time ? "self_ns" : (by_cores_ ? "core_ns" : "total_ns");
    // The overview's total is null if it exceeds 64 bits, as a cluster's month of core time can.
    const double whole_ns =
        std::max(sum_of(run_.report("groups"), weight), overview_.number(weight));
    const auto shown = std::span(groups).first(std::min(limit, groups.size()));
    // The columns "CPU used" and "memory used" appear only for independent jobs, or if the tasks
    // request memory. Otherwise the summary's sentence on CPU time says enough.
    const Table* efficiency = run_.report("efficiency");
    const bool shows_efficiency =
        efficiency && efficiency->row_count > 0 &&
        (run_.info.has_independent_tasks() || !is_null(efficiency->row(0)["memory_efficiency"]));
    auto efficiencies = rows_about(shown, shows_efficiency ? efficiency : nullptr);
    // Row 0 of `efficiency` is the whole run's total, and has no group name. Do not mistake it for
    // the row of the tasks that have no group.
    if (Row& unnamed = efficiencies[""]; unnamed.size() > 0 && unnamed.number() == 0) unnamed = {};
    auto workloads = rows_about(shown, run_.report("workload"));
    std::vector<std::vector<Value>> rows;
    for (const Row& group : shown) {
      const double share = whole_ns > 0 ? group.number(weight) / whole_ns : 0;
      const auto [input, shuffle, spill] = data_sizes(workloads[group.text("group")]);
      const Row& used = efficiencies[group.text("group")];
      rows.push_back({group_name(group), group_label(group), group["count"],
                      overview_.integer("failed") > 0 ? group["failed"] : Value(),
                      group["total_ns"], group["self_ns"], by_cores_ ? group["core_ns"] : Value(),
                      whole_ns > 0 ? Value(share) : Value(), keep(bar_of(share)), group["price"],
                      group["median_ns"], group["max_ns"], used["cpu_efficiency"],
                      used["memory_efficiency"], input, shuffle, spill});
    }
    section(fmt::format("{} by {} time{}", capitalised(plural_of(terms_.group)),
                        by_self_time ? "own" : (by_cores_ ? "core" : terms_.task),
                        shown_of(rows.size(), groups.size())),
            {{terms_.group},
             {"label"},
             count_column(plural_of(terms_.task)),
             count_column("failed"),
             time_column("time"),
             time_column("own time"),
             time_column("core time"),
             ratio_column("share"),
             {"", Type::text, bar_unit},
             price_column(),
             time_column("median"),
             time_column("longest"),
             ratio_column("CPU used"),
             ratio_column("memory used"),
             size_column("input"),
             size_column("shuffle"),
             size_column("spill")},
            rows);
  }

  void draw_kind(std::string_view kind, const std::vector<Row>& members) {
    std::vector<std::vector<Value>> rows;
    for (const Row& member : members) {
      if (rows.size() == screen_.row_limit(default_others)) break;
      const Value core_ns = by_cores_ ? member["core_ns"] : Value();
      const Value share = is_null(core_ns)
                              ? member["share"]
                              : Value(member.number("core_ns") / overview_.number("core_ns"));
      rows.push_back({group_name(member), group_label(member),
                      kind == well_known::kernel ? Value() : member["span_ns"], member["total_ns"],
                      core_ns, share, keep(bar_of(number_of(share).value_or(0))), member["price"]});
    }
    const std::string name = kind.empty() ? "group" : printable(kind);
    section((kind == well_known::query ? "Costliest queries" : "By " + name) +
                shown_of(rows.size(), members.size()),
            {{name},
             {"label"},
             time_column("elapsed"),
             time_column("time"),
             time_column("core time"),
             ratio_column("share"),
             {"", Type::text, bar_unit},
             price_column()},
            rows);
  }

  void draw_slowest() {
    std::vector<std::vector<Value>> rows;
    for (const Row& task : rows_of("slowest")) {
      if (rows.size() == screen_.row_limit(default_others)) break;
      rows.push_back({task.text("name").empty() ? task["group"] : task["name"], task["duration_ns"],
                      task["self_ns"], task["times_median"],
                      task.text("status") == "ok" ? Value() : task["status"], task["resource"]});
    }
    section("Longest " + plural_of(terms_.task),
            {{terms_.task},
             time_column("duration"),
             time_column("own time"),
             {"vs median", Type::real, "times"},
             {"status"},
             {"resource"}},
            rows);
  }

  const RunResult& run_;
  const Screen& screen_;
  const Row overview_ = run_.overview();
  const Terms terms_ = terms_of(run_.info);
  const bool by_cores_ =
      cores_differ(run_.report("groups"));  // whether groups are weighed by core time
  std::deque<std::string> texts_;
};

}  // namespace

std::string bar_of(double share, long cells) {
  constexpr std::string_view eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long filled = std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(cells * 8));
  std::string drawn;
  for (long i = 0; i < filled / 8; ++i) drawn += "█";
  return drawn.append(eighths[filled % 8]);
}

std::string shown_of(std::size_t shown, std::size_t all) {
  return shown < all
             ? fmt::format(" ({} of {})", shown, human_count(static_cast<std::int64_t>(all)))
             : "";
}

void write_section(std::string_view title, const std::vector<Column>& columns,
                   std::vector<std::vector<Value>> rows, Clock clock, const Screen& screen) {
  if (rows.empty()) return;
  drop_common_noun(rows, columns.front().name);
  constexpr std::pair<const char*, std::size_t> optional_columns[] = {
      {"", 32}, {"median", 32}, {"longest", 24}, {"time", 16}};
  Strings left_out;
  Table table = table_of(columns, rows, left_out);
  for (const auto& [column, min_text_width] : optional_columns) {
    if (fits_legibly(table, clock, screen.width(), min_text_width)) break;
    left_out.emplace_back(column);
    table = table_of(columns, rows, left_out);
  }
  screen.heading(title);
  screen.table(table, clock);
}

void write_run_tables(const RunResult& run, const Screen& screen, std::size_t rows) {
  RunTables(run, screen).draw(rows);
}

}  // namespace analyzer
