#include "render/text/screen.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "model/table_builder.hpp"
#include "model/well_known.hpp"
#include "render/text/findings_text.hpp"
#include "render/text/human_cells.hpp"
#include "render/text/summary_sentences.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {
namespace {

// Together these keep a healthy run within 24 lines, or about 30 if it has a breakdown too. A
// finding takes about 5, so with any there are fewer groups, and no longest tasks.
constexpr std::size_t default_groups = 7;
constexpr std::size_t groups_below_findings = 5;
constexpr std::size_t default_findings = 3;
constexpr std::size_t default_others = 3;

std::string bar(double share) {
  constexpr long cells = 10;
  constexpr std::string_view eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long filled = std::lround(std::clamp(share, 0.0, 1.0) * cells * 8);
  std::string drawn;
  for (long i = 0; i < filled / 8; ++i) drawn += "█";
  return drawn.append(eighths[filled % 8]);
}

Value name_of(const Row& group) {
  return is_null(group["group"]) ? Value(std::string_view("(no group)")) : group["group"];
}

// It has a column of its own, so that a long one is shortened and the name is not.
Value label_of(const Row& group) {
  return group.text("label") == group.text("group") ? Value() : group["label"];
}

// Leaves out the columns that say nothing here.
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

using LinesByKind = std::map<std::string_view, std::vector<Row>>;

// Of jobs within queries, say, the screen has room for the outer kind alone.
bool lies_in_another_kind(const Row& costliest, const LinesByKind& by_kind) {
  const auto is_parent = [&](const Row& line) {
    return line.text("group") == costliest.text("parent");
  };
  return std::ranges::any_of(by_kind, [&](const auto& kind) {
    return kind.first != costliest.text("kind") && std::ranges::any_of(kind.second, is_parent);
  });
}

// Whether some groups' tasks asked for more cores than others', so that time alone would mislead.
bool cores_differ(const Table* groups) {
  constexpr double least_ratio = 1.01;
  // A shorter time is distorted by its rounding.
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

// As many of the names as fit in a few lines.
std::string more_reports(Strings names, std::size_t width) {
  constexpr std::ptrdiff_t most_lines = 3;
  for (std::size_t left_out = 0;; ++left_out, names.pop_back()) {
    std::string text = "More with --report=NAME: " + join(names);
    if (left_out > 0) text += fmt::format(" and {} more in --list-reports", left_out);
    if (names.size() < 2 || std::ranges::count(wrap(text, width), '\n') <= most_lines) return text;
  }
}

class Screen {
 public:
  Screen(const RunResult& run, std::optional<std::size_t> rows, const Style& style, Output& out)
      : run_(run),
        rows_(rows),
        style_(style),
        width_(style.width.value_or(default_width)),
        out_(out),
        findings_(find_named(run.reports, "findings")),
        by_cores_(cores_differ(find_named(run.reports, "groups"))) {
    if (findings_) warnings_ = findings_->rows();
    std::erase_if(warnings_, [](const Row& each) { return each.text("severity") == "info"; });
  }

  void draw() {
    LinesByKind by_kind;
    for_each_row("breakdown", [&](const Row& line) {
      const bool took_no_time = number_of(line["total_ns"]) == 0.0;
      if (!took_no_time) by_kind[line.text("kind")].push_back(line);
    });
    for_each_row("overview", [&](const Row& overview) {
      draw_overview(overview);
      if (const auto queries = by_kind.find(well_known::query); queries != by_kind.end()) {
        draw_kind("query", queries->second, overview);
      }
      draw_findings();
      draw_groups(overview);
      for (const auto& [kind, lines] : by_kind) {
        // That one group holds all is no news.
        if (kind == well_known::query || lines.size() < 2 ||
            lies_in_another_kind(lines.front(), by_kind))
          continue;
        draw_kind(kind, lines, overview);
      }
    });
    if (warnings_.empty()) draw_slowest();
    out_.write_trusted("\n");
    paragraph(more_reports(run_.available_reports, std::max(width_, default_width)), Colour::dim);
  }

 private:
  template <class Visit>
  void for_each_row(std::string_view report, Visit visit) const {
    if (const Table* table = find_named(run_.reports, report)) {
      table->for_each_row(visit);
    }
  }

  void paragraph(std::string_view text, Colour ink = Colour::plain, std::size_t indent = 0) {
    write_paragraph(text, style_, out_, ink, indent);
  }

  // The bars, and then the figures that matter least, give way to text that would be cut too short.
  void section(std::string_view title, const std::vector<Column>& columns,
               const std::vector<std::vector<Value>>& rows) {
    if (rows.empty()) return;
    constexpr std::pair<const char*, std::size_t> yields_below[] = {
        {"", 24}, {"median", 16}, {"longest", 16}};
    Strings left_out;
    Table table = table_of(columns, rows, left_out);
    for (const auto& [column, least_text] : yields_below) {
      if (fits_legibly(table, run_.info.clock, width_, least_text)) break;
      left_out.emplace_back(column);
      table = table_of(columns, rows, left_out);
    }
    out_.write_trusted("\n");
    paragraph(title, Colour::bold);
    write_text_table(table, run_.info.clock, Overflow::shorten_text, style_, out_);
  }

  // Gives a cell its own copy of a text.
  Value keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  void draw_overview(const Row& overview) {
    const RunInfo& info = run_.info;
    const std::string plugin = " (" + info.plugin + ")";
    const std::string title =
        printable(run_.label.find(info.name) != std::string::npos ? run_.label
                                                                  : info.name + ": " + run_.label);
    paragraph(failure_sentence(info, info.slice.where.empty() ? overview["wall_ns"] : Value()),
              Colour::red);
    out_.write_trusted(
        coloured(elide(title, width_ - std::min(width_, plugin.size())), Colour::bold, style_) +
        plugin + "\n");
    paragraph(slice_sentence(info.slice), Colour::yellow);
    paragraph(outcome_sentence(info, overview) + health_sentence(overview),
              info.outcome == Outcome::succeeded ? Colour::green : Colour::plain);
    if (!info.complete) {
      paragraph("The input is incomplete, so the figures are partial.", Colour::yellow);
    }
    paragraph(task_sentence(info, overview));
    if (info.tasks_nest) paragraph("Tasks nest, and each counts in full.");
    paragraph(cpu_sentence(overview));
    if (const Table* parts = find_named(run_.reports, "parts")) {
      for (const std::string& sentence : parts_sentences(*parts)) paragraph(sentence);
    }
    paragraph(price_sentence(overview));
  }

  std::string health_sentence(const Row& overview) const {
    const std::string health = healthy_sentence(run_, overview);
    if (health.empty()) return "";
    const auto notes = static_cast<std::int64_t>(findings_->row_count);
    return fmt::format(
        " {}{}.", health,
        notes > 0 ? "; --report=findings has " + count_with_noun(notes, "note") : "");
  }

  void draw_findings() {
    if (warnings_.empty()) return;
    const std::size_t shown = std::min(warnings_.size(), rows_.value_or(default_findings));
    out_.write_trusted("\n");
    paragraph("Findings", Colour::bold);
    for (std::size_t i = 0; i < shown; ++i) write_finding(warnings_[i], style_, out_);
    if (findings_->row_count == shown) return;
    paragraph(fmt::format("and {} more in --report=findings", findings_->row_count - shown),
              Colour::dim, 2);
  }

  void draw_groups(const Row& overview) {
    const char* weight = by_cores_ ? "core_ns" : "total_ns";
    const double whole_ns = overview.number(weight);
    std::vector<std::vector<Value>> rows;
    std::int64_t others = 0;
    double others_ns = 0;
    for_each_row("groups", [&](const Row& group) {
      if (rows.size() ==
          rows_.value_or(warnings_.empty() ? default_groups : groups_below_findings)) {
        ++others;
        others_ns += group.number(weight);
        return;
      }
      const double share = whole_ns > 0 ? group.number(weight) / whole_ns : 0;
      rows.push_back({name_of(group), label_of(group), group["count"],
                      overview.integer("failed") > 0 ? group["failed"] : Value(), group["total_ns"],
                      by_cores_ ? group["core_ns"] : Value(), whole_ns > 0 ? Value(share) : Value(),
                      keep(bar(share)), group["price"], group["median_ns"], group["max_ns"]});
    });
    section(by_cores_ ? "Where the core time went" : "Where the time went",
            {{"group"},
             {"label"},
             count_column("tasks"),
             count_column("failed"),
             time_column("time"),
             time_column("core time"),
             ratio_column("share"),
             {"", Type::text, bar_unit},
             price_column(),
             time_column("median"),
             time_column("longest")},
            rows);
    if (others > 0) {
      paragraph(fmt::format("and {} with {}{}", count_with_noun(others, "more group"),
                            human_duration(others_ns), by_cores_ ? " of core time" : ""),
                Colour::dim, 2);
    }
  }

  void draw_kind(std::string_view kind, const std::vector<Row>& lines, const Row& overview) {
    std::vector<std::vector<Value>> rows;
    for (const Row& line : lines) {
      if (rows.size() == rows_.value_or(default_others)) break;
      const Value core_ns = by_cores_ ? line["core_ns"] : Value();
      const Value share = is_null(core_ns)
                              ? line["share"]
                              : Value(line.number("core_ns") / overview.number("core_ns"));
      rows.push_back({name_of(line), label_of(line), line["span_ns"], line["total_ns"], core_ns,
                      share, keep(bar(number_of(share).value_or(0))), line["price"]});
    }
    const std::string name = kind.empty() ? "group" : printable(kind);
    const std::string of =
        rows.size() < lines.size() ? fmt::format(" ({} of {})", rows.size(), lines.size()) : "";
    section((kind == well_known::query ? "Costliest queries" : "By " + name) + of,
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
    for_each_row("slowest", [&](const Row& task) {
      if (rows.size() == rows_.value_or(default_others)) return;
      rows.push_back({task.text("name").empty() ? task["group"] : task["name"], task["duration_ns"],
                      task["times_median"], task.text("status") == "ok" ? Value() : task["status"],
                      task["resource"]});
    });
    section(
        "Longest tasks",
        {{"task"}, time_column("time"), {"vs median", Type::real, "times"}, {"status"}, {"ran on"}},
        rows);
  }

  const RunResult& run_;
  std::optional<std::size_t> rows_;
  const Style& style_;
  std::size_t width_;
  Output& out_;
  std::deque<std::string> texts_;
  const Table* findings_;
  bool by_cores_;
  std::vector<Row> warnings_;  // those findings that are more than `info`
};

}  // namespace

void write_run_screens(const Result& result, Style style, Output& out) {
  style.width = style.width.value_or(default_width);
  for (const RunResult& run : result.runs) {
    if (&run != result.runs.data()) out.write_trusted("\n");
    Screen(run, style.summary_rows, style, out).draw();
  }
}

}  // namespace analyzer
