#include "json/splitter.hpp"

#include "json/scan.hpp"

namespace analyzer::json {
namespace {

// Returns where the last string begins. This relies on every quote inside it being escaped.
std::size_t start_of_last_string(std::string_view text) {
  std::size_t quote = text.rfind('"');
  while (quote != std::string_view::npos && quote > 0) {
    quote = text.rfind('"', quote - 1);
    if (quote == std::string_view::npos || quote == 0 || text[quote - 1] != '\\') return quote;
  }
  return std::string_view::npos;
}

}  // namespace

std::string Splitter::opening() const {
  std::string text;
  for (const std::string& each : open_) text += each;
  if (after_value_) text += text.ends_with('{') ? R"("":"")" : R"("")";
  return text;
}

std::optional<std::size_t> Splitter::cut(std::string_view text) {
  Nesting nesting = nesting_of(text);
  if (nesting.settled == 0 || (nesting.closed > 0 && nesting.closed >= open_.size())) return {};
  open_.resize(open_.size() - nesting.closed);
  if (open_.size() > whole_depth_) return {};
  if (open_.size() + nesting.opened.size() > whole_depth_) {
    nesting.opened.resize(whole_depth_ + 1 - open_.size());
    nesting.settled = nesting.opened.back() + 1;
  }
  for (const std::size_t bracket : nesting.opened) {
    const bool has_key = !open_.empty() && open_.back().ends_with('{');
    const std::size_t start = has_key ? start_of_last_string(text.substr(0, bracket)) : bracket;
    if (start == std::string_view::npos) return {};
    open_.emplace_back(text.substr(start, bracket + 1 - start));
  }
  if (open_.empty()) return {};
  after_value_ = nesting.opened.empty() || nesting.opened.back() + 1 != nesting.settled;
  return nesting.settled;
}

}  // namespace analyzer::json
