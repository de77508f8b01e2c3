#include "store/query.hpp"

#include <re2/re2.h>
#include <sqlite3.h>

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/unicode.hpp"
#include "store/percentiles.hpp"
#include "store/row_inserter.hpp"
#include "store/schema.hpp"
#include "store/virtual_table.hpp"

namespace analyzer {
namespace {

constexpr const char* only_reads = "a query can only read; -o NAME.db saves a database of your own";

struct Token {
  std::string text;  // in lower case, with its quotes
  std::string name;  // without its quotes; empty for punctuation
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
  // Matches white space or a comment, a bare name, a quoted name or string, or any other byte.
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

// Returns the rest of SQLite's message if the message begins with `start`.
std::optional<std::string> message_after(std::string_view start, const SqlError& error) {
  const std::string_view message = error.what();
  if (!message.starts_with(start)) return std::nullopt;
  return std::string(message.substr(start.size()));
}

[[noreturn]] void throw_query_error(std::string_view sql, const SqlError& error,
                                    std::string message) {
  if (!error.is_of_statement) throw std::runtime_error("the query failed: " + message);
  if (message.ends_with(" may not be modified")) throw UsageError(only_reads);
  if (message.starts_with("near \"") && sdk::lower_case(message).starts_with("near \"group\"")) {
    message += "; the column `group` is group_name in SQL";
  }
  if (message == "integer overflow") message += "; total() adds as reals, and does not overflow";
  if (!error.offset) throw UsageError("the query: " + message);
  const std::string_view before = sql.substr(0, *error.offset);
  throw UsageError(fmt::format("the query, line {}, column {}: {}",
                               std::ranges::count(before, '\n') + 1,
                               before.size() - before.rfind('\n'), message));
}

// Returns whether the text holds anything but white space and comments, valid or not.
bool has_statement(const Database& database, std::string_view sql) {
  try {
    return Statement(database, sql).handle() != nullptr;
  } catch (const SqlError&) {
    return true;
  }
}

Statement only_statement(const Database& database, std::string_view sql) {
  // With ATTACH, a query could create a file.
  sqlite3_limit(database.handle(), SQLITE_LIMIT_ATTACHED, 0);
  Statement statement(database, sql);
  if (!statement.handle() || has_statement(database, statement.rest())) {
    throw UsageError("the query must be one statement");
  }
  if (sqlite3_stmt_readonly(statement.handle()) == 0 || statement.columns().empty()) {
    throw UsageError(only_reads);
  }
  if (sqlite3_bind_parameter_count(statement.handle()) > 0) {
    throw UsageError("the query has a parameter, such as ? or $name, which nothing gives a value");
  }
  return statement;
}

// Returns the unit of the tables' columns of this name, or else the unit that the name ends in.
std::string unit_of(const std::string& name, const std::vector<SqlTable>& tables) {
  // A point in time is not a duration, and the runs' clocks may differ.
  if (name.ends_with("start_ns") || name.ends_with("end_ns")) return "";
  std::optional<std::string> unit;
  for (const SqlTable& table : tables) {
    const Column* column = find_named(table.columns, name);
    if (column) unit = unit.value_or(column->unit) == column->unit ? column->unit : "";
  }
  if (unit) return *unit == unit_of_row ? "" : *unit;
  return name.ends_with("_ns") ? "ns" : (name.ends_with("_bytes") ? "bytes" : "");
}

// Returns the type for a column of the answer that has only nulls: that of the tables' columns of
// its name, so that the answer's types do not depend on the data. SQL has no booleans.
Type type_without_values(const std::string& name, const std::vector<SqlTable>& tables) {
  Type type = Type::integer;
  for (const SqlTable& table : tables) {
    if (const Column* column = find_named(table.columns, name)) type = std::max(type, column->type);
  }
  return type;
}

// A column's type is known only after its last row. So the rows first go into a table with a number
// column and a text column for each, and the answer is copied from there.
Table rows_from(Statement& statement, const std::vector<SqlTable>& tables, TextDecoder& decoder) {
  std::vector<Column> columns, both_forms;
  for (const std::string& name : statement.columns()) {
    columns.push_back({std::string(decoder.decode(name)), Type::null, unit_of(name, tables)});
    both_forms.insert(both_forms.end(), {{name, Type::real}, {name, Type::text}});
  }
  TableBuilder untyped(both_forms);
  std::vector<Value> cells;
  statement.run([&](Cells row) {
    cells.assign(both_forms.size(), {});
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns[i].type = std::max(columns[i].type, type_of(row[i]));
      const auto* text = std::get_if<std::string_view>(&row[i]);
      text ? cells[2 * i + 1] = decoder.decode(*text) : cells[2 * i] = row[i];
    }
    untyped.add(cells);
  });

  for (Column& column : columns) {
    if (column.type == Type::null) column.type = type_without_values(column.name, tables);
  }
  TableBuilder answer(columns, "query");
  Strings digits(columns.size());
  std::move(untyped).finish().for_each_row([&](Row row) {
    cells.clear();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      cells.push_back(is_null(row[2 * i]) ? row[2 * i + 1] : row[2 * i]);
      if (fits_type(cells.back(), columns[i].type)) continue;
      digits[i].clear();
      append_exact(digits[i], cells.back());
      cells.back() = digits[i];
    }
    answer.add(cells);
  });
  return std::move(answer).finish();
}

std::string explain_error(const SqlError& error, const std::vector<SqlTable>& named,
                          const Strings& known_tables) {
  if (const auto table = message_after("no such table: ", error)) {
    if (contains(known_tables, sdk::lower_case(*table)))
      return "no input gives the table " + *table;
    return unknown_word_message("table", *table, known_tables);
  }
  const auto column = message_after("no such column: ", error);
  if (!column || named.empty()) return error.what();
  Strings columns;
  for (const SqlTable& table : named) append_missing(columns, names_of(table.columns));
  std::string name;
  // From version 3.41, SQLite repeats a quoted name with its quotes and adds a hint.
  if (!RE2::FullMatch(*column, R"re((?s)"(.*)" - should this be .*)re", &name))
    name = column->substr(column->rfind('.') + 1);
  if (contains(columns, name)) return error.what();
  return name == "group" ? "the column `group` is group_name in SQL"
                         : unknown_word_message("column", name, columns);
}

}  // namespace

QueryNames names_in(std::string_view sql) {
  // WINDOW is not listed, as it may be an alias. Mistaking a window for a table does no harm.
  const Strings other_clauses{"select", "values", "with", "where", "group", "order", "limit"};
  QueryNames names;
  std::vector<bool> in_from{false};  // for each open bracket
  bool table_follows = false;
  std::string previous;
  for (const auto& [text, name] : tokens_of(sql)) {
    const bool is_table = table_follows && !name.empty() && !contains(other_clauses, text);
    if (!name.empty()) names.identifiers.push_back(name);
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

Query::Query(std::string sql) : sql_(std::move(sql)), names_(names_in(sql_)) {
  const Database empty;
  bool ignored = false;
  add_percentile_functions(empty, ignored);
  try {
    only_statement(empty, sql_);
  } catch (const SqlError& error) {
    if (!message_after("no such table: ", error)) throw_query_error(sql_, error, error.what());
  }
}

Table Query::answer(Result& result, const Strings& known_tables) const {
  std::vector<SqlTable> tables = sql_tables(result, names_.identifiers);
  Strings known = names_of(tables);
  append_missing(known, known_tables);
  const auto is_named = [&](const SqlTable& table) { return contains(names_.tables, table.name); };
  if (!names_.asks_for_schema) std::erase_if(tables, std::not_fn(is_named));

  bool saw_fraction = false;
  const Database database;
  try {
    add_percentile_functions(database, saw_fraction);
    for (const SqlTable& table : tables) {
      // SQLite's catalogue lists only real tables.
      names_.asks_for_schema ? create_table(database, table) : expose_table(database, table);
      if (names_.asks_for_schema && is_named(table)) insert_rows(database, table);
    }
    Statement statement = only_statement(database, sql_);
    TextDecoder decoder;
    Table rows = rows_from(statement, tables, decoder);
    if (const auto warning = decoder.warning("the query's answer"))
      result.warnings.push_back(*warning);
    if (saw_fraction) result.notes.emplace_back("percentile's P goes from 0 to 100, not to 1");
    return rows;
  } catch (const SqlError& error) {
    throw_query_error(sql_, error, explain_error(error, tables, known));
  }
}

}  // namespace analyzer
