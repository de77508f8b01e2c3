#include "table/cutter.hpp"

#include <boost/spirit/home/x3.hpp>

#include "table/decimal.hpp"

namespace analyzer::table {

std::vector<std::size_t> word_starts(std::string_view line) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] != ' ' && (at == 0 || line[at - 1] == ' ')) starts.push_back(at);
  }
  return starts;
}

std::vector<std::string_view>& Cutter::cut(std::string_view line) {
  cells_.clear();
  if (!unquoted_.empty()) unquoted_.clear();
  has_open_quote_ = false;
  if (!separator.empty()) {
    cut_at_separators(line);
    return cells_;
  }
  if (!starts.empty()) cut_at_starts(line);
  if (starts.empty() || (cells_.empty() && may_shift)) cut_at_spaces(line);
  return cells_;
}

// Many programs quote nothing, so a quote counts only if it encloses the whole cell. That rules out
// Boost.Tokenizer's reader of CSV, which drops every quote, even a doubled one.
bool Cutter::take_quoted_cell(std::string_view& rest) {
  namespace x3 = boost::spirit::x3;
  const auto content = *(~x3::char_('"') | (x3::lit('"') >> x3::char_('"')));
  const char* at = rest.data();
  const char* const end = at + rest.size();
  std::string cell;
  if (!x3::parse(at, end, *x3::lit(' ') >> '"' >> content, cell)) return false;
  has_open_quote_ = has_open_quote_ || at == end;
  if (!x3::parse(at, end, '"' >> *x3::lit(' '))) return false;
  const std::string_view after(at, end);
  if (!after.empty() && !after.starts_with(separator)) return false;
  cells_.push_back(trimmed(unquoted_.emplace_back(std::move(cell))));
  rest = after;
  return true;
}

void Cutter::cut_at_separators(std::string_view rest) {
  const bool has_quotes = rest.find('"') != std::string_view::npos;
  while (true) {
    if (!has_quotes || !take_quoted_cell(rest)) {
      const std::size_t end =
          separator.size() == 1 ? rest.find(separator[0]) : rest.find(separator);
      const std::string_view cell = is_at_last_cell() ? rest : rest.substr(0, end);
      cells_.push_back(trimmed(cell));
      rest.remove_prefix(cell.size());
    }
    if (rest.empty()) return;
    rest.remove_prefix(separator.size());
  }
}

void Cutter::cut_at_starts(std::string_view line) {
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t start = std::min(starts[i], line.size());
    if (has_gaps && start > 0 && start < line.size() && line[start - 1] != ' ')
      return cells_.clear();
    const std::size_t width = i + 1 < starts.size() ? starts[i + 1] - starts[i] : line.size();
    cells_.push_back(trimmed(line.substr(start, width)));
  }
}

void Cutter::cut_at_spaces(std::string_view rest) {
  for (rest = trimmed(rest); !rest.empty(); rest = trimmed(rest)) {
    const bool takes_rest = is_at_last_cell();
    cells_.push_back(take_while(rest, [&](char each) { return takes_rest || each != ' '; }));
  }
}

}  // namespace analyzer::table
