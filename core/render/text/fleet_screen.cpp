// The summary screen of a fleet: what was wasted, what got slower, and which machines to check.
#include <fmt/format.h>

#include "base/human_units.hpp"
#include "model/report_schemas.hpp"
#include "model/table_builder.hpp"
#include "render/text/screen.hpp"
#include "render/text/sentences.hpp"

namespace analyzer {
namespace {

constexpr std::size_t default_list_rows = 5;
constexpr std::size_t most_explained_jobs = 3;

void write_item(std::string_view heading, std::string_view text, const Screen& screen) {
  screen.paragraph(heading, Colour::yellow, 2);
  screen.paragraph(text, Colour::plain, 4);
}

void write_waste(std::span<const Row> rows, const Screen& screen) {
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
  screen.table(std::move(list).finish());
  for (const Row& row : rows.first(std::min(rows.size(), most_explained_jobs))) {
    const std::string how_often =
        row.integer("runs") == 1
            ? ""
            : fmt::format(" in {} of {}, worst", human_count(row.integer("cause_runs")),
                          count_with_noun(row.integer("runs"), "run"));
    write_item(fmt::format("{}: {}{} in {}", row.text("job"), row.text("cause"), how_often,
                           row.text("worst_run")),
               row.text("message"), screen);
    if (is_null(row["advice"])) continue;
    screen.paragraph(fmt::format("Fix: {}", row.text("advice")), Colour::cyan, 4);
  }
}

void write_trends(std::span<const Row> rows, const Screen& screen) {
  for (const Row& row : rows) {
    std::string text = fmt::format("Since {}, {} ago.", row.text("since_run"),
                                   count_with_noun(row.integer("runs_after"), "run"));
    if (!is_null(row["grown_group"]))
      text += fmt::format(" What grew most is {}.", row.text("grown_group"));
    if (!is_null(row["new_finding"]))
      text += fmt::format(" The finding {} is new.", row.text("new_finding"));
    write_item(
        fmt::format("{} ({}): {} slower, from {} to {}", row.text("job"), row.text("plugin"),
                    human_percent(row.number("change")), human_duration(row.number("before_ns")),
                    human_duration(row.number("after_ns"))),
        text, screen);
  }
}

void write_hosts(std::span<const Row> rows, const Screen& screen) {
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
    write_item(fmt::format("{}: {}", row.text("host"), row.text("problem")), join(sentences, " "),
               screen);
  }
}

}  // namespace

void write_fleet_screen(const Result& fleet, const Screen& screen) {
  const auto section = [&](std::string_view report, std::string_view title, auto write_rows) {
    const Table& table = *find_named(fleet.tables, report);
    screen.out.write_trusted("\n" + coloured(title, Colour::bold, screen.style) + "\n");
    if (table.row_count == 0) {
      return screen.paragraph(why_empty(table, fleet.fleet_totals()), Colour::plain, 2);
    }
    std::vector<Row> rows = table.rows();
    rows.resize(std::min(rows.size(), screen.row_limit(default_list_rows)));
    write_rows(rows, screen);
    const auto more = static_cast<std::int64_t>(table.row_count - rows.size());
    if (more > 0)
      screen.footnote(fmt::format("and {} more in --report={}", human_count(more), report));
  };
  for (Colour colour = Colour::bold; const std::string& sentence : fleet_sentences(fleet)) {
    screen.paragraph(sentence, std::exchange(colour, Colour::plain));
  }
  section("waste", "Where the most was lost", write_waste);
  section("trends", "What got slower", write_trends);
  section("hosts", "Machines to check", write_hosts);
  screen.heading("More with --report=NAME: " + join(names_of(fleet_reports())) +
                     ". `analyzer RUN` shows one run, with the reports that a fix names.",
                 Colour::dim);
}

}  // namespace analyzer
