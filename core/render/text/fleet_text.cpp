#include "render/text/fleet_text.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "model/report_schemas.hpp"
#include "model/table_builder.hpp"
#include "render/text/findings_text.hpp"
#include "render/text/human_cells.hpp"

namespace analyzer {
namespace {

constexpr std::size_t default_list_rows = 5;
constexpr std::size_t most_explained_jobs = 3;

std::string human_hours(double hours) { return human_duration(hours * ns_per_hour); }

class FleetScreen {
 public:
  FleetScreen(const Result& report, std::size_t rows, Style style, Output& out)
      : fleet_(report), rows_(rows), style_(style), out_(out) {
    style_.width = style.width.value_or(default_width);
  }

  void write() {
    for (Colour ink = Colour::bold; const std::string& sentence : fleet_sentences(fleet_)) {
      write_paragraph(sentence, style_, out_, std::exchange(ink, Colour::plain));
    }
    section("waste", "Where the most was lost", &FleetScreen::write_waste);
    section("trends", "What got slower", &FleetScreen::write_trends);
    section("hosts", "Machines to check", &FleetScreen::write_hosts);
    out_.write_trusted("\n");
    write_paragraph("More with --report=NAME: " + join(names_of(fleet_reports())) +
                        ". `analyzer RUN` shows one run, with the reports that a fix names.",
                    style_, out_, Colour::dim);
  }

 private:
  using Rows = std::vector<Row>;

  void section(std::string_view name, std::string_view title,
               void (FleetScreen::*write_rows)(const Rows&)) {
    const Table& table = *find_named(fleet_.tables, name);
    out_.write_trusted("\n" + coloured(title, Colour::bold, style_) + "\n");
    if (table.row_count == 0)
      return write_paragraph(why_empty(table, fleet_.fleet_totals()), style_, out_, Colour::plain,
                             2);
    Rows rows = table.rows();
    rows.resize(std::min(rows.size(), rows_));
    (this->*write_rows)(rows);
    if (rows.size() == table.row_count) return;
    write_paragraph(
        fmt::format("and {} more in --report={}",
                    human_count(static_cast<std::int64_t>(table.row_count - rows.size())), name),
        style_, out_, Colour::dim, 2);
  }

  void write_waste(const Rows& rows) {
    TableBuilder list({{"job"},
                       {"plugin"},
                       count_column("runs"),
                       time_column("slot time"),
                       time_column("lost"),
                       ratio_column("share"),
                       {"cause"}});
    const auto ns_of = [](double hours) {
      return static_cast<std::int64_t>(std::min(hours * ns_per_hour, 9e18));
    };
    for (const Row& row : rows) {
      list.add({row["job"], row["plugin"], row["runs"], ns_of(row.number("slot_hours")),
                ns_of(row.number("lost_slot_hours")), row["share"], row["cause"]});
    }
    write_text_table(std::move(list).finish(), Clock::relative, Overflow::shorten_text, style_,
                     out_);
    for (const Row& row : std::span(rows).first(std::min(rows.size(), most_explained_jobs))) {
      const std::string how_often =
          row.integer("runs") == 1
              ? ""
              : fmt::format(" in {} of {}, worst", human_count(row.integer("cause_runs")),
                            count_with_noun(row.integer("runs"), "run"));
      item(fmt::format("{}: {}{} in {}", row.text("job"), row.text("cause"), how_often,
                       row.text("worst_run")),
           std::string(row.text("message")));
      if (is_null(row["advice"])) continue;
      write_paragraph("Fix: " + printable(row.text("advice")), style_, out_, Colour::cyan, 4);
    }
  }

  void write_trends(const Rows& rows) {
    for (const Row& row : rows) {
      std::string text = fmt::format("Since {}, {} ago.", row.text("since_run"),
                                     count_with_noun(row.integer("runs_after"), "run"));
      if (!is_null(row["grown_group"]))
        text += fmt::format(" What grew most is {}.", row.text("grown_group"));
      if (!is_null(row["new_finding"]))
        text += fmt::format(" The finding {} is new.", row.text("new_finding"));
      item(fmt::format("{} ({}): {} slower, from {} to {}", row.text("job"), row.text("plugin"),
                       human_percent(row.number("change")), human_duration(row.number("before_ns")),
                       human_duration(row.number("after_ns"))),
           text);
    }
  }

  void write_hosts(const Rows& rows) {
    for (const Row& row : rows) {
      Strings sentences;
      if (row.text("problem") != "failing") {
        sentences.push_back(
            fmt::format("In {} of {} its tasks took {:.1f} times as long as elsewhere.",
                        human_count(row.integer("slow_runs")),
                        count_with_noun(row.integer("runs"), "run"), row.number("times_peers")));
      }
      if (row.text("problem") != "slow") {
        sentences.push_back(fmt::format("{} of its {} failed, where its peers' rate makes {:.1f}.",
                                        human_count(row.integer("failed")),
                                        count_with_noun(row.integer("tasks"), "task"),
                                        row.number("expected_failed")));
      }
      sentences.push_back(fmt::format("Last in {}.", row.text("last_bad_run")));
      item(fmt::format("{}: {}", row.text("host"), row.text("problem")), join(sentences, " "));
    }
  }

  void item(const std::string& heading, const std::string& text) {
    write_paragraph(printable(heading), style_, out_, Colour::yellow, 2);
    write_paragraph(printable(text), style_, out_, Colour::plain, 4);
  }

  const Result& fleet_;
  std::size_t rows_;
  Style style_;
  Output& out_;
};

}  // namespace

Strings fleet_sentences(const Result& fleet) {
  const Row totals = fleet.fleet_totals();
  Strings plugins;
  for (const Row& each : find_named(fleet.fleet_facts, "plugins")->rows()) {
    plugins.push_back(human_count(each.integer("runs")) + " " + printable(each.text("plugin")));
  }
  Strings sentences{fmt::format("{} of {}{}.", count_with_noun(totals.integer("runs"), "run"),
                                count_with_noun(totals.integer("jobs"), "job"),
                                totals.integer("failed_runs") > 0
                                    ? "; " + human_count(totals.integer("failed_runs")) + " failed"
                                    : "")};
  if (!plugins.empty()) sentences.push_back("By format: " + join(plugins) + ".");
  if (totals.number("slot_hours") > 0) {
    const std::string worth =
        is_null(totals["price"])
            ? ""
            : ", worth " + human_price(totals.number("lost_slot_hours") * totals.number("price"));
    sentences.push_back(fmt::format(
        "They took {} of slot time, and lost about {} of it ({}){}.",
        human_hours(totals.number("slot_hours")), human_hours(totals.number("lost_slot_hours")),
        human_percent(totals.number("lost_slot_hours") / totals.number("slot_hours")), worth));
  }
  if (totals.integer("incomplete_runs") > 0)
    sentences.push_back(count_with_noun(totals.integer("incomplete_runs"), "run") +
                        " could be read only in part.");
  if (totals.integer("unreadable") > 0)
    sentences.push_back(count_with_noun(totals.integer("unreadable"), "input") +
                        " could not be read.");
  if (totals.integer("unclaimed") > 0)
    sentences.push_back(count_with_noun(totals.integer("unclaimed"), "file") +
                        " belonged to no run.");
  return sentences;
}

std::string why_empty(const Table& table, const Row& totals) {
  if (table.rows_left_out > 0) return "--limit leaves no rows.";
  if (table.name == "waste") return "No run has a finding that cost slot time.";
  if (table.name == "trends") {
    return totals.integer("recurring_jobs") == 0
               ? "No job has enough whole runs to tell."
               : fmt::format("Nothing, among {}.",
                             count_with_noun(totals.integer("recurring_jobs"), "recurring job"));
  }
  if (table.name == "hosts") {
    return totals.integer("hosts") == 0
               ? "No run names its machines."
               : fmt::format("None, among {}.",
                             count_with_noun(totals.integer("hosts"), "machine"));
  }
  return "None.";
}

void write_fleet_screen(const Result& fleet, const Style& style, Output& out) {
  FleetScreen(fleet, style.summary_rows.value_or(default_list_rows), style, out).write();
}

}  // namespace analyzer
