// Joins a table's lines into rows, and checks each row against the heading.
#include <analyzer/sdk/text.hpp>
#include <analyzer/table.hpp>

#include "table/decimal.hpp"
#include "table/heading.hpp"
#include "table/line_queue.hpp"

namespace analyzer::table {
namespace {

// A title and its notes take fewer lines than this.
constexpr std::size_t most_lines_to_heading = 40;
// A quote that stays open for longer is taken to be part of its cell's text.
constexpr std::size_t most_lines_in_quotes = 1000;
constexpr std::string_view total_words[] = {"total", "totals", "grand total"};

}  // namespace

class Reader::State {
 public:
  template <class Source>
  State(Source source, const Layout& layout) : lines_(std::move(source)) {
    std::vector<std::string_view> first_lines;
    while (first_lines.size() < most_lines_to_heading) {
      const auto line = lines_.peek(first_lines.size());
      if (!line) break;
      first_lines.push_back(*line);
    }
    heading = find_heading(first_lines, layout);
    lines_.skip(heading.lines_taken);
    for (const std::string& name : heading.names) {
      const auto is_it = [&](const std::string& each) {
        return heading_key(each) == heading_key(name);
      };
      is_multiline_.push_back(std::ranges::any_of(layout.multiline_columns, is_it));
      const bool takes_rest = !layout.rest_of_line.empty() && is_it(layout.rest_of_line);
      heading.cutter.most_cells = takes_rest ? width() : 0;
    }
  }

  bool next() {
    while (const auto line = width() > 0 ? lines_.next() : std::nullopt) {
      line_number = lines_.number();
      if (is_ruler(*line)) continue;
      cut_row(*line);
      // A spreadsheet pads every row to the width of the widest.
      while (cells->size() > width() && cells->back().empty()) cells->pop_back();
      if (is_no_row() || is_final_total()) continue;
      problem.clear();
      if (cells->empty()) {
        problem = "its cells are not aligned with the heading";
      } else if (cells->size() != width()) {
        // Appending reuses the memory, and a damaged file may have millions of such rows.
        problem.append("it has ").append(std::to_string(cells->size()));
        problem.append(cells->size() == 1 ? " cell" : " cells").append(", and the heading has ");
        problem.append(std::to_string(width()));
      }
      return true;
    }
    return false;
  }

  Heading heading;
  std::vector<std::string_view>* cells = &no_cells_;
  std::string problem;
  std::int64_t line_number = 0;

 private:
  std::size_t width() const { return heading.names.size(); }

  void cut_row(std::string_view line) {
    is_blank_ = trimmed(line).empty();
    cells = &heading.cutter.cut(line);
    const bool has_broken_off = !cells->empty() && cells->size() < width() && !is_blank_ &&
                                is_multiline_[cells->size() - 1];
    const bool has_open_quote = heading.cutter.has_open_quote();
    if (!has_open_quote && !has_broken_off && !starts_with_total()) return;
    // Looking ahead overwrites the line.
    joined_ = line;
    if (has_open_quote) {
      join_quoted_lines();
    } else if (has_broken_off) {
      join_unquoted_lines();
    }
    cells = &heading.cutter.cut(joined_);
  }

  // Joins lines until the quotes are balanced, if that gives a row of the right width.
  void join_quoted_lines() {
    std::string longer = joined_;
    auto quotes = std::ranges::count(longer, '"');
    for (std::size_t i = 0; i < most_lines_in_quotes; ++i) {
      const auto line = lines_.peek(i);
      if (!line) return;
      longer.append("\n").append(*line);
      quotes += std::ranges::count(*line, '"');
      if (quotes % 2 != 0) continue;
      if (heading.cutter.cut(longer).size() != width() || heading.cutter.has_open_quote()) return;
      joined_ = std::move(longer);
      return lines_.skip(i + 1);
    }
  }

  // Joins lines for as long as the row ends in a column that may span lines.
  void join_unquoted_lines() {
    for (std::size_t count = cells->size(); count < width() && is_multiline_[count - 1];) {
      const auto line = lines_.peek(0);
      if (!line) return;
      count += std::max<std::size_t>(heading.cutter.cut(*line).size(), 1) - 1;
      if (count > width()) return;
      joined_.append("\n").append(*lines_.next());
    }
  }

  bool starts_with_total() const {
    const auto is_first_cell = [&](std::string_view word) {
      return sdk::equal_ignoring_case(cells->front(), word);
    };
    return !cells->empty() && std::ranges::any_of(total_words, is_first_cell);
  }

  // A spreadsheet's row of sums would be read as one huge task.
  bool is_final_total() {
    if (!starts_with_total()) return false;
    for (std::size_t i = 0; const auto below = lines_.peek(i); ++i) {
      if (below->find_first_not_of(" \t,;|\"") != std::string_view::npos) return false;
    }
    return true;
  }

  bool is_no_row() const {
    const auto is_empty = [](std::string_view cell) { return cell.empty(); };
    const bool continues_last_cell = cells->size() == 1 && width() > 1 && is_multiline_.back();
    return is_blank_ || (!cells->empty() && std::ranges::all_of(*cells, is_empty)) ||
           std::ranges::equal(*cells, heading.names) || continues_last_cell;
  }

  LineQueue lines_;
  std::vector<bool> is_multiline_;  // by column
  std::string joined_;
  bool is_blank_ = false;
  std::vector<std::string_view> no_cells_;
};

Reader::Reader(sdk::Stream stream, const Layout& layout)
    : state_(std::make_unique<State>(std::move(stream), layout)) {}
Reader::Reader(std::string_view text, const Layout& layout)
    : state_(std::make_unique<State>(text, layout)) {}
Reader::~Reader() = default;

const std::vector<std::string>& Reader::headings() const { return state_->heading.names; }

std::optional<std::size_t> Reader::column(std::string_view heading) const {
  const auto found = std::ranges::find(headings(), heading_key(heading), heading_key);
  return found == headings().end() ? std::nullopt : std::optional(found - headings().begin());
}

bool Reader::next() { return state_->next(); }
const std::string& Reader::problem() const { return state_->problem; }
std::span<const std::string_view> Reader::cells() const { return *state_->cells; }
sdk::Place Reader::place() const { return {state_->line_number}; }

}  // namespace analyzer::table
