#include "store/query_names.hpp"

#include <re2/re2.h>

#include <analyzer/sdk/text.hpp>

namespace analyzer {
namespace {

struct Token {
  std::string text;  // in lower case, with its quotes
  std::string name;  // without them; empty for punctuation
};

std::string unquoted(std::string_view quoted) {
  std::string name;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    name += quoted[at];
    if (quoted[at] == quoted.back()) ++at;
  }
  return name;
}

std::vector<Token> tokens_of(std::string_view sql) {
  // A blank or comment, a bare name, a name or text in quotes, or any other byte.
  const RE2 pattern(R"((?s)\s+|--[^\n]*|/\*.*?(?:\*/|$)|([\w$\x80-\xff]+))"
                    R"(|("(?:[^"]|"")*"|'(?:[^']|'')*'|`(?:[^`]|``)*`|\[[^\]]*\])|(.))",
                    RE2::Latin1);
  std::vector<Token> tokens;
  re2::StringPiece rest(sql.data(), sql.size());
  for (std::string bare, quoted, other; RE2::Consume(&rest, pattern, &bare, &quoted, &other);) {
    const std::string text = sdk::lower_case(bare + quoted + other);
    if (!text.empty())
      tokens.push_back({text, quoted.empty() ? sdk::lower_case(bare) : unquoted(text)});
  }
  return tokens;
}

}  // namespace

QueryNames names_in(std::string_view sql) {
  // WINDOW may be an alias. A window that passes for a table costs nothing.
  const Strings other_clauses{"select", "values", "with", "where", "group", "order", "limit"};
  QueryNames names;
  std::vector<bool> in_from{false};  // for each open bracket
  bool table_follows = false;
  std::string previous;
  for (const auto& [text, name] : tokens_of(sql)) {
    const bool is_table = table_follows && !name.empty() && !contains(other_clauses, text);
    if (is_table) names.tables.push_back(name);
    if (text == "(") in_from.push_back(table_follows && previous != "in");
    if (text == ")" && in_from.size() > 1) in_from.pop_back();
    const bool starts_from = text == "from" && previous != "distinct";
    if (starts_from || contains(other_clauses, text)) in_from.back() = starts_from;
    table_follows = starts_from || text == "join" || text == "in" ||
                    ((text == "," || text == "(") && in_from.back()) ||
                    (text == "." && !names.tables.empty() && names.tables.back() == "main");
    names.asks_for_schema =
        names.asks_for_schema || (text == "pragma" && previous.empty()) ||
        (is_table && (name.starts_with("sqlite_") || name.starts_with("pragma_") ||
                      name == "reports" || name == "report_columns"));
    previous = text;
  }
  return names;
}

}  // namespace analyzer
