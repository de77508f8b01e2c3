#include "spark/model/plan_expressions.hpp"

#include <array>

#include <analyzer/sdk/secrets.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/text.hpp"

namespace spark {
namespace {

// The optimiser infers these tests from a join or from another predicate. The last is what remains
// of dynamic pruning that Spark decided against.
constexpr std::array inferred_tests{"isnotnull(", "gpuisnotnull(", "might_contain(",
                                    "dynamicpruningexpression(true)"};

int depth_change(char each) {
  if (each == '(' || each == '[') return 1;
  return each == ')' || each == ']' ? -1 : 0;
}

// Returns the position of the bracket that closes the text's first character, or the text's size.
std::size_t closing_bracket(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += depth_change(text[i]);
    if (depth <= 0) return i;
  }
  return text.size();
}

std::string_view without_outer_parentheses(std::string_view text) {
  const bool is_enclosed = text.starts_with('(') && closing_bracket(text) + 1 == text.size();
  return is_enclosed ? text.substr(1, text.size() - 2) : text;
}

// A test that was cut short may hide others, so it does not count as inferred.
bool is_inferred(std::string_view test) {
  if (!starts_with_any(lower_case(test), inferred_tests)) return false;
  const std::string_view arguments = test.substr(test.find('('));
  return closing_bracket(arguments) + 1 == arguments.size();
}

}  // namespace

std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  const auto end_part = [&](std::size_t end) {
    const std::size_t first = text.find_first_not_of(' ', start);
    if (first < end) parts.push_back(text.substr(first, end - first));
    start = end + separator.size();
  };
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += depth_change(text[i]);
    if (depth <= 0 && i >= start && text.substr(i).starts_with(separator)) end_part(i);
  }
  end_part(text.size());
  return parts;
}

std::vector<std::string_view> items_of_first_list(std::string_view text) {
  const std::size_t start = text.find('[');
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start);
  return split_outside_brackets(text.substr(1, closing_bracket(text) - 1), ",");
}

std::string written_condition(const std::vector<std::string_view>& predicates) {
  // Each level of nesting is read again, so a generated condition of megabytes must be cut short.
  constexpr std::size_t max_bytes = 2048;
  // A secret can be recognised only before the text is cut or split.
  std::vector<std::string> masked;
  for (const std::string_view each : predicates)
    masked.push_back(analyzer::sdk::masked(each.substr(0, 2 * max_bytes)));
  std::vector<std::string_view> waiting(masked.rbegin(), masked.rend()), written;
  while (!waiting.empty()) {
    const std::string_view test = without_outer_parentheses(waiting.back().substr(0, max_bytes));
    waiting.pop_back();
    const std::vector<std::string_view> parts = split_outside_brackets(test, " AND ");
    const std::vector<std::string_view> terms =
        parts.size() > 1 ? parts : split_outside_brackets(test, " && ");  // as Spark 2 writes it
    if (terms.size() > 1) {
      waiting.insert(waiting.end(), terms.rbegin(), terms.rend());
    } else if (!is_inferred(test)) {
      written.push_back(test);
    }
  }
  // Among other tests, an OR needs its parentheses back.
  std::vector<std::string> tests;
  for (const std::string_view test : written) {
    const bool is_or = split_outside_brackets(test, " OR ").size() > 1;
    tests.push_back(is_or && written.size() > 1 ? fmt::format("({})", test) : std::string(test));
  }
  return plan_label_of(fmt::format("{}", fmt::join(tests, " AND ")));
}

}  // namespace spark
