#include "hccl/step_times.hpp"

#include <charconv>
#include <cmath>

#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include "hccl/step_table.hpp"

namespace hccl {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* communication_heading = "Communication(Not Overlapped)";
constexpr const char* no_step_rows = "it holds no step times";

bool is_blank_row(std::string_view line) {
  return line.find_first_not_of(", \t") == std::string_view::npos;
}

// Splits a CSV line. No cell contains a quote or a line end, and a backslash is not an escape.
Cells cells_of(std::string_view line) {
  using Separator = boost::escaped_list_separator<char>;
  const boost::tokenizer<Separator, std::string_view::const_iterator> cells(
      line, Separator("", ",", "\""));
  Cells trimmed(cells.begin(), cells.end());
  for (std::string& cell : trimmed) boost::trim_if(cell, [](char each) { return each == ' '; });
  return trimmed;
}

class StepRow {
 public:
  StepRow(const StepFile& file, const Cells& header, Cells cells, sdk::Place place)
      : file_(file), header_(header), cells_(std::move(cells)), place_(place) {}

  // Returns nullopt for a merged file's row that sums up a pipeline stage. Throws if it is damaged.
  std::optional<StepTime> read(bool was_whole) const {
    // The columns that we read never come last, so a row with all its cells needs no line end.
    if (cells_.size() != header_.size()) {
      throw file_.entry.error(
          was_whole ? fmt::format("it has {} cells for {} columns", cells_.size(), header_.size())
                    : "it is cut off",
          place_);
    }
    if (!file_.rank && cell("Type") == "stage") return std::nullopt;
    if (!file_.rank && cell("Type") != "rank") throw invalid_cell("Type");
    // A profile without a schedule has no step numbers.
    return StepTime{cell("Step").empty() ? 0 : number("Step"),
                    file_.rank ? *file_.rank : number("Index"),
                    time_us("Computing"),
                    time_us(communication_heading),
                    time_us("Free"),
                    time_us("Overlapped"),
                    time_us("Bubble")};
  }

 private:
  std::string_view cell(std::string_view column) const {
    const auto found = std::ranges::find(header_, column);
    return found == header_.end() ? std::string_view() : cells_[found - header_.begin()];
  }

  sdk::Error invalid_cell(std::string_view column) const {
    return file_.entry.error(fmt::format("its {} is '{}'", column, cell(column)), place_);
  }

  std::optional<double> time_us(std::string_view column) const {
    const std::string_view text = cell(column);
    if (text.empty()) return std::nullopt;
    double figure = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), figure);
    if (error != std::errc() || end != text.end()) throw invalid_cell(column);
    return std::isfinite(figure) ? std::optional(figure) : std::nullopt;
  }

  // A spreadsheet may have saved 13 as 13.0.
  std::int64_t number(std::string_view column) const {
    std::string_view text = cell(column);
    if (text.ends_with(".0")) text.remove_suffix(2);
    const auto found = sdk::whole_number(text);
    if (found < 0) throw invalid_cell(column);
    return *found;
  }

  const StepFile& file_;
  const Cells& header_;
  Cells cells_;
  sdk::Place place_;
};

Cells header_of(const StepFile& file, sdk::Lines& lines) {
  auto line = lines.next();
  while (line && line->find_first_not_of(" \t") == std::string_view::npos) line = lines.next();
  if (!line) throw file.entry.error("it is empty");
  Cells header = cells_of(*line);
  Cells needed{"Computing", communication_heading, "Free"};
  if (!file.rank) needed.insert(needed.end(), {"Type", "Index"});
  for (const std::string& column : needed) {
    if (sdk::is_one_of(column, header)) continue;
    throw file.entry.error(fmt::format("it has no column '{}' between commas", column),
                           lines.place());
  }
  return header;
}

// Returns the number of rows, or nullopt if there was a warning about the file.
std::optional<std::int64_t> read_step_file(const StepFile& file, sdk::Sink& warnings,
                                           const std::function<void(const StepTime&)>& take) {
  try {
    if (file.is_database) return read_step_table(file, warnings, take);
    sdk::Lines lines(file.entry.open_text());
    const Cells header = header_of(file, lines);
    std::int64_t rows = 0;
    bool is_undamaged = true;
    while (const auto line = lines.next()) {
      if (is_blank_row(*line)) continue;
      ++rows;
      std::optional<StepTime> time;
      try {
        time = StepRow(file, header, cells_of(*line), lines.place()).read(lines.was_whole());
      } catch (const sdk::Error& error) {
        is_undamaged = false;
        warnings.warn(
            {file.entry, error.place(), "skipped a row of step times", error.what(), true});
      }
      if (time) take(*time);
    }
    if (rows == 0) warnings.warn({.file = file.entry, .cause = no_step_rows});
    if (rows > 0 && is_undamaged) return rows;
  } catch (const sdk::Error& error) {
    warnings.warn(sdk::loss_of(file.entry, error));
  }
  return std::nullopt;
}

}  // namespace

StepHeader step_header_in(std::string_view head) {
  const std::size_t start = std::min(head.find_first_not_of(" \t\r\n"), head.size());
  const std::string_view line = head.substr(start, head.find_first_of("\r\n", start) - start);
  // Any separator is accepted here, so that reading the file can name a wrong one.
  if (line.starts_with('{') || line.starts_with('[') || !sdk::contains(line, "Computing") ||
      !sdk::contains(line, communication_heading)) {
    return StepHeader::none;
  }
  const bool names_ranks = sdk::contains(line, "Type") || sdk::contains(line, "Index");
  return names_ranks ? StepHeader::merged : StepHeader::of_rank;
}

std::optional<sdk::Error> lack_of_step_rows(const StepFile& file) try {
  sdk::Lines lines(file.entry.open_text());
  header_of(file, lines);
  while (const auto line = lines.next()) {
    if (!is_blank_row(*line)) return std::nullopt;
  }
  return file.entry.error(no_step_rows);
} catch (const sdk::Error& unreadable) {
  return unreadable;
}

void read_step_times(const std::vector<StepFile>& files, sdk::Sink& warnings,
                     const std::function<void(const StepTime&)>& take) {
  std::vector<std::optional<std::int64_t>> rows;
  for (const StepFile& file : files) rows.push_back(read_step_file(file, warnings, take));
  if (files.empty()) return;
  // A file that is cut between two rows can be detected only by comparing it with the other ranks'.
  const auto most = std::ranges::max(rows);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!rows[i] || rows[i] == most) continue;
    const std::string detail = fmt::format("{} of {}", *rows[i], *most);
    warnings.warn({files[i].entry, {}, "it has fewer steps than another rank's", detail, true});
  }
}

}  // namespace hccl
