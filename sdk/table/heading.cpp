#include "table/heading.hpp"

#include <analyzer/sdk/text.hpp>

#include "table/decimal.hpp"

namespace analyzer::table {
namespace {

bool is_filled(std::string_view cell) { return !cell.empty(); }

Cutter separated_by(std::string_view separator) {
  Cutter cutter;
  cutter.separator = separator;
  return cutter;
}

Cutter of_widths(const std::vector<std::size_t>& widths) {
  Cutter cutter;
  for (std::size_t start = 0; const std::size_t width : widths) {
    cutter.starts.push_back(start);
    start += width;
  }
  return cutter;
}

// The first column starts with the line, whatever its alignment.
Cutter aligned_with(std::string_view line, bool may_shift) {
  Cutter cutter;
  cutter.starts = word_starts(line);
  cutter.starts.front() = 0;
  cutter.has_gaps = true;
  cutter.may_shift = may_shift;
  return cutter;
}

// Some programs let users choose any separator, such as "^|^". It follows the first word.
std::string_view text_after_first_word(std::string_view line) {
  const auto is_of_word = [](char each) {
    return is_letter(each) || is_digit(each) || each == '_';
  };
  if (take_while(line, is_of_word).empty()) return "";
  return take_while(line,
                    [&](char each) { return !is_of_word(each) && each != ' ' && each != '"'; });
}

// Returns the ways in which a heading might be cut. Of two that are as good, the first wins.
std::vector<Cutter> cutters_for(std::string_view line, std::string_view next_line,
                                const Layout& layout) {
  if (!layout.widths.empty()) return {of_widths(layout.widths)};
  if (layout.separator == " ") return {Cutter()};
  if (!layout.separator.empty()) return {separated_by(layout.separator)};
  std::vector<Cutter> cutters;
  for (const std::string_view each : {"\t", "|", ";", ","}) {
    if (sdk::contains(line, each)) cutters.push_back(separated_by(each));
  }
  const bool has_separator = !cutters.empty();
  if (const std::string_view odd = text_after_first_word(line); !odd.empty() && layout.is_heading)
    cutters.push_back(separated_by(odd));
  if (is_ruler(next_line) && sdk::contains(trimmed(next_line), " ")) {
    cutters.push_back(aligned_with(next_line, false));
  } else if (sdk::contains(trimmed(line), "  ") && !has_separator) {
    cutters.push_back(aligned_with(line, true));
  } else if (!has_separator && (layout.is_heading || !layout.columns.empty())) {
    cutters.emplace_back();
  }
  return cutters;
}

bool looks_like_heading(const Heading& heading, std::span<const std::string_view> below) {
  const auto is_figure = [](const std::string& each) { return !each.empty() && is_digit(each[0]); };
  const auto filled = std::ranges::count_if(heading.names, is_filled);
  if (filled < 2 || filled * 2 < std::ssize(heading.names)) return false;
  if (std::ranges::count_if(heading.names, is_figure) * 4 > filled) return false;
  const auto row = std::ranges::find_if(
      below, [](std::string_view each) { return !trimmed(each).empty() && !is_ruler(each); });
  return row == below.end() || Cutter(heading.cutter).cut(*row).size() == heading.names.size();
}

Heading for_table_without_heading(std::span<const std::string_view> lines, const Layout& layout) {
  for (const std::string_view line : lines) {
    for (Cutter& cutter : cutters_for(line, "", layout)) {
      cutter.most_cells = layout.rest_of_line.empty() ? 0 : layout.columns.size();
      if (cutter.may_shift) cutter.starts.clear();
      if (cutter.cut(line).size() == layout.columns.size()) return {layout.columns, 0, cutter};
    }
  }
  return {};
}

}  // namespace

std::string heading_key(std::string_view heading) {
  std::string key = sdk::lower_case(heading);
  std::erase_if(key, [](char each) { return each == ' ' || each == '_' || each == '-'; });
  // A record can have both "id" and "_id".
  return heading.starts_with('_') ? '_' + key : key;
}

bool is_ruler(std::string_view line) {
  return line.find_first_not_of("-= |+:") == std::string_view::npos &&
         (sdk::contains(line, "--") || sdk::contains(line, "=="));
}

Heading find_heading(std::span<const std::string_view> lines, const Layout& layout) {
  if (!layout.columns.empty()) return for_table_without_heading(lines, layout);
  Heading best;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto below = lines.subspan(i + 1);
    for (Cutter& cutter : cutters_for(lines[i], below.empty() ? "" : below.front(), layout)) {
      const std::vector<std::string_view>& cells = cutter.cut(lines[i]);
      Heading found{{cells.begin(), cells.end()}, i + 1, cutter};
      const bool is_wider = std::ranges::count_if(found.names, is_filled) >
                            std::ranges::count_if(best.names, is_filled);
      if (is_wider &&
          (layout.is_heading ? layout.is_heading(found.names) : looks_like_heading(found, below)))
        best = std::move(found);
    }
    if (layout.is_heading && !best.names.empty()) break;
  }
  return best;
}

}  // namespace analyzer::table
