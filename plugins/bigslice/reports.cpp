#include "bigslice/reports.hpp"

#include <algorithm>

#include <analyzer/unicode.hpp>
#include <fmt/format.h>

namespace bigslice {
namespace {

using sdk::Type;
using Cells = std::vector<std::string_view>;

// Formats as HH:MM:SS. The seconds are truncated, not rounded.
std::string clock_time(sdk::Figure ns) {
  const std::int64_t seconds = ns.value_or(0) / 1'000'000'000;
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

// slicetrace counts bytes, so it may cut a character in two.
std::string shortened(const std::string& arguments) {
  constexpr std::size_t most_bytes = 80;
  return arguments.size() > most_bytes ? arguments.substr(0, most_bytes) + "(truncated)"
                                       : arguments;
}

// Counts as Go does: one for each code point, and one for each byte of invalid UTF-8.
std::size_t width_of(std::string_view cell) {
  std::size_t width = 0;
  for (; !cell.empty(); ++width) analyzer::unicode::take_character(cell);
  return width;
}

// Right-aligns cells that end in a tab, as Go's tabwriter does. A column spans an unbroken run of
// lines that have a cell in it, which matters when an argument holds tabs or line feeds.
std::string aligned(std::string_view text) {
  constexpr std::size_t padding = 4;
  std::vector<Cells> lines;
  for (const std::string_view line : sdk::split(text, '\n')) {
    lines.push_back(sdk::split(line, '\t'));
  }
  const auto has_cell = [&](std::size_t line, std::size_t column) {
    return line < lines.size() && column + 1 < lines[line].size();
  };

  std::string result;
  std::vector<std::size_t> widths;  // of the previous line's columns
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::size_t columns = lines[line].size() - 1;
    for (std::size_t column = widths.size(); column < columns; ++column) {
      std::size_t& width = widths.emplace_back();
      for (std::size_t below = line; has_cell(below, column); ++below) {
        width = std::max(width, width_of(lines[below][column]) + padding);
      }
    }
    widths.resize(columns);
    for (std::size_t column = 0; column < columns; ++column) {
      result.append(widths[column] - width_of(lines[line][column]), ' ')
          .append(lines[line][column]);
    }
    result.append(lines[line].back()).append("\n");
  }
  return result;
}

template <class... Cell>
void add_row(std::string& table, const Cell&... cells) {
  (table.append(fmt::format("{}\t", cells)), ...);
  table += '\n';
}

}  // namespace

std::string classic_layout(const Session& session) {
  std::string layout;
  for (const auto& [index, invocation] : session.invocations()) {
    std::string summary;
    std::string slice;
    std::string io;
    std::string quartile;
    add_row(summary, "location", invocation.location);
    add_row(summary, "args", shortened(sdk::masked(invocation.arguments)));
    add_row(slice, "op", "shards", "start", "duration");
    add_row(io, "op", "total", "read", "write");
    add_row(quartile, "op", "min", "q1", "q2", "q3", "max");
    for (const Op* op : session.ops_of(index)) {
      const auto [min, q1, q2, q3, max] = op->quartiles();
      add_row(slice, op->name, op->shards, clock_time(op->start_ns), clock_time(op->elapsed_ns()));
      add_row(io, op->name, clock_time(op->total_ns), clock_time(op->read_ns),
              clock_time(op->write_ns));
      add_row(quartile, op->name, clock_time(min), clock_time(q1), clock_time(q2), clock_time(q3),
              clock_time(max));
    }
    layout += fmt::format(
        "# inv{0}:summary\n{1}# inv{0}:slice\n{2}# inv{0}:task:io\n{3}# inv{0}:task:quartile\n{4}",
        index, aligned(summary), aligned(slice), aligned(io), aligned(quartile));
  }
  return layout;
}

void write_invocations(const Session& session, sdk::Run& run) {
  const sdk::Table table = run.table(
      "invocations",
      {{"invocation", Type::integer}, {"exclusive", Type::integer}, {"location"}, {"args"}});
  for (const auto& [index, invocation] : session.invocations()) {
    const sdk::Figure exclusive = invocation.exclusive;
    run.add_row(table, {index, exclusive, invocation.location, invocation.arguments});
  }
}

void write_ops(const Session& session, sdk::Run& run) {
  std::vector<sdk::Column> columns{{"invocation", Type::integer}, {"op"}};
  for (const char* name : {"shards", "tasks", "failed"}) {
    columns.push_back({name, Type::integer, "count"});
  }
  for (const char* name : {"start_ns", "duration_ns", "total_ns", "read_ns", "write_ns", "min_ns",
                           "q1_ns", "q2_ns", "q3_ns", "max_ns"}) {
    columns.push_back({name, Type::integer, "ns"});
  }
  const sdk::Table table = run.table("ops", columns);
  for (const auto& [index, invocation] : session.invocations()) {
    for (const Op* op : session.ops_of(index)) {
      const auto [min, q1, q2, q3, max] = op->quartiles();
      run.add_row(
          table, {index, op->name, op->shards, op->tasks, op->failed, op->start_ns,
                  op->elapsed_ns(), op->total_ns, op->read_ns, op->write_ns, min, q1, q2, q3, max});
    }
  }
}

}  // namespace bigslice
