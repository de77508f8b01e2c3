#include "mapping/evaluator.hpp"

#include <re2/re2.h>
#include <sqlite3.h>

#include <cstring>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

namespace mapping {
namespace {

// The work and the texts of one row may grow with that row, so a mapping's cost is linear in its
// input. Both limits are far above what any sensible expression needs.
constexpr int steps_between_checks = 1000;
constexpr std::int64_t least_steps = 1'000'000, steps_per_byte = 100;
constexpr std::int64_t least_text_bytes = 64 << 10, text_bytes_per_byte = 8;
constexpr int longest_like_pattern = 200;
constexpr std::int64_t least_heap_bytes = 256 << 20;

// The name is odd so that no subquery finds the table, in which it would see a row that has gone.
constexpr const char* table_name = "the current row";
constexpr std::string_view readable_tables[] = {table_name, "json_each", "json_tree"};
constexpr std::string_view reading_functions[] = {"number", "duration", "timestamp", "size"};
// These give another result each time, or reach outside the database.
constexpr std::string_view forbidden_functions[] = {"load_extension", "fts3_tokenizer", "random",
                                                    "randomblob"};

// "007" and "1.50" stay text, so that no digit is lost. They still compare as numbers.
std::optional<std::int64_t> plain_integer(std::string_view text) {
  const bool may_be = (text[0] >= '1' && text[0] <= '9') || text == "0" ||
                      (text[0] == '-' && !text.starts_with("-0"));
  return may_be ? sdk::whole_number(text) : std::nullopt;
}

Cell cell_of(sqlite3_value* value) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return std::int64_t{sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    default:
      const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
      return std::string_view(text, static_cast<std::size_t>(sqlite3_value_bytes(value)));
  }
}

void give(sqlite3_context* result, const Cell& cell) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) {
    // SQLite copies a text that it does not know to end in NUL, under a lock that all threads
    // share.
    const bool is_terminated = ::strnlen(text->data(), text->size() + 1) == text->size();
    sqlite3_result_text(result, text->data(), is_terminated ? -1 : static_cast<int>(text->size()),
                        SQLITE_STATIC);
  } else if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    sqlite3_result_int64(result, *integer);
  } else if (const auto* real = std::get_if<double>(&cell)) {
    sqlite3_result_double(result, *real);
  } else {
    sqlite3_result_null(result);
  }
}

std::string quoted_name(std::string_view name) {
  return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
}

// Returns the name in "no such column: NAME", or an empty string. From version 3.41, SQLite quotes
// the name and adds a hint.
std::string unknown_column_in(std::string_view message) {
  constexpr std::string_view start = "no such column: ", hint = "\" - should this be";
  if (!message.starts_with(start)) return "";
  message.remove_prefix(start.size());
  const std::size_t hint_at = message.rfind(hint);
  return std::string(hint_at == std::string_view::npos ? message : message.substr(1, hint_at - 1));
}

}  // namespace

// SQLite's callbacks.
struct CurrentRowTable : sqlite3_vtab {
  Evaluator* evaluator = nullptr;

  static int connect(sqlite3* database, void* owner, int /*count*/, const char* const* /*words*/,
                     sqlite3_vtab** table, char** /*error*/) {
    auto* evaluator = static_cast<Evaluator*>(owner);
    // With NUMERIC, the text '1.50' equals 1.5. The column of spaces keeps the table from being
    // empty.
    std::string schema = "CREATE TABLE input(";
    for (const NamedSql& each : evaluator->values_) schema += quoted_name(each.name) + " NUMERIC,";
    for (const InputColumn& each : evaluator->columns_)
      schema += quoted_name(each.name) + " NUMERIC,";
    const int code = sqlite3_declare_vtab(database, (schema + "\"  \")").c_str());
    if (code == SQLITE_OK) *table = new CurrentRowTable{{}, evaluator};
    return code;
  }

  static int column(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int index) {
    Evaluator& evaluator = *static_cast<CurrentRowTable*>(cursor->pVtab)->evaluator;
    try {
      give(result, evaluator.cell_at(static_cast<std::size_t>(index)));
      return SQLITE_OK;
    } catch (...) {
      evaluator.functions.failure = std::current_exception();
      return SQLITE_ERROR;
    }
  }

  static const sqlite3_module& module() {
    static const sqlite3_module callbacks{
        .xConnect = connect,
        .xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; },
        .xDisconnect =
            [](sqlite3_vtab* table) {
              delete static_cast<CurrentRowTable*>(table);
              return SQLITE_OK;
            },
        .xOpen =
            [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
              *cursor = new sqlite3_vtab_cursor{};
              return SQLITE_OK;
            },
        .xClose =
            [](sqlite3_vtab_cursor* cursor) {
              delete cursor;
              return SQLITE_OK;
            },
        .xFilter = [](sqlite3_vtab_cursor*, int, const char*, int,
                      sqlite3_value**) { return SQLITE_OK; },
        .xNext = [](sqlite3_vtab_cursor*) { return SQLITE_OK; },
        .xEof = [](sqlite3_vtab_cursor*) { return 0; },
        .xColumn = column,
        .xRowid = [](sqlite3_vtab_cursor*, sqlite3_int64*) { return SQLITE_ERROR; }};
    return callbacks;
  }

  static int authorize(void* owner, int action, const char* first, const char* second,
                       const char* /*database*/, const char* /*view*/) {
    Evaluator& evaluator = *static_cast<Evaluator*>(owner);
    if (evaluator.is_declaring_ || action == SQLITE_SELECT || action == SQLITE_RECURSIVE)
      return SQLITE_OK;
    if (action == SQLITE_FUNCTION && !sdk::is_one_of(second, forbidden_functions)) {
      if (sdk::is_one_of(second, reading_functions)) evaluator.calls_reader_ = true;
      return SQLITE_OK;
    }
    if (action != SQLITE_READ) return SQLITE_DENY;
    if (first == readable_tables[0]) evaluator.columns_read_.emplace_back(second);
    // For `WITH t AS (...) SELECT count(*) FROM t`, SQLite asks to read t with an empty column
    // name. That reads no data, so it is allowed, except on the pragma tables.
    const bool reads_no_column = *second == 0 && !sdk::contains(first, "pragma_");
    return sdk::is_one_of(first, readable_tables) || reads_no_column ? SQLITE_OK : SQLITE_DENY;
  }

  static int check_progress(void* owner) {
    return (static_cast<Evaluator*>(owner)->steps_left_ -= steps_between_checks) < 0 ? 1 : 0;
  }
};

std::string text_of(const Cell& cell) {
  return std::visit(
      []<class T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "";
        } else {
          return fmt::to_string(value);
        }
      },
      cell);
}

HeapLimit::HeapLimit()
    : earlier_hard_limit_(sqlite3_hard_heap_limit64(-1)),
      earlier_soft_limit_(sqlite3_soft_heap_limit64(-1)) {
  sqlite3_hard_heap_limit64(least_heap_bytes +
                            static_cast<std::int64_t>(sdk::limits().record_bytes));
}

HeapLimit::~HeapLimit() {
  sqlite3_hard_heap_limit64(earlier_hard_limit_);
  sqlite3_soft_heap_limit64(earlier_soft_limit_);
}

void Evaluator::Closer::operator()(sqlite3* database) const { sqlite3_close(database); }
void Evaluator::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Evaluator::Evaluator(const std::vector<const Sql*>& expressions, std::span<const NamedSql> values)
    : values_(values) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(":memory:", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  if (code != SQLITE_OK) throw std::bad_alloc();
  // Otherwise SQLite would take a mistyped "column" for a text.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_exec(opened, "PRAGMA temp_store = MEMORY; SELECT 1 FROM json_each, json_tree", nullptr,
               nullptr, nullptr);
  // One LIKE is one step, but its time grows with its pattern.
  sqlite3_limit(opened, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, longest_like_pattern);
  define_functions(opened, functions);
  functions.has_column = [this](std::string_view name) -> std::optional<bool> {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (sdk::equal_ignoring_case(columns_[i].name, name)) return row_[i].data() != nullptr;
    }
    return std::nullopt;
  };
  sqlite3_set_authorizer(opened, CurrentRowTable::authorize, this);

  std::vector<const Sql*> all;
  for (const NamedSql& each : values) all.push_back(&each.sql);
  std::ranges::copy_if(expressions, std::back_inserter(all),
                       [](const Sql* each) { return !each->text.empty(); });
  // Only SQLite can tell which words are columns, so the table grows until all of them compile.
  declare_table();
  for (const Sql* sql : all) {
    while (!prepare(*sql)) add_missing_column(*sql);
  }
  std::vector<const Sql*> in_progress;
  for (const Sql* sql : all) compile(*sql, in_progress);
  sqlite3_progress_handler(opened, steps_between_checks, CurrentRowTable::check_progress, this);
}

Evaluator::~Evaluator() = default;

// A module without xCreate is a table of its own name. Registering it again replaces that table.
void Evaluator::declare_table() {
  sqlite3_create_module(database_.get(), table_name, &CurrentRowTable::module(), this);
  is_declaring_ = true;
  const int code = sqlite3_exec(database_.get(),
                                ("SELECT 1 FROM " + quoted_name(table_name) + " LIMIT 0").c_str(),
                                nullptr, nullptr, nullptr);
  is_declaring_ = false;
  if (code != SQLITE_OK) {
    throw Mistake(std::string("two values have one name, or there are too many columns: ") +
                  sqlite3_errmsg(database_.get()));
  }
}

// Returns null if SQLite rejects the expression.
Evaluator::StatementPtr Evaluator::prepare(const Sql& sql) {
  const std::string select = "SELECT (" + sql.text + "\n) FROM " + quoted_name(table_name);
  sqlite3_stmt* handle = nullptr;
  const char* rest = nullptr;
  columns_read_.clear();
  calls_reader_ = false;
  sqlite3_prepare_v2(database_.get(), select.c_str(), -1, &handle, &rest);
  StatementPtr statement(handle);
  if (statement && (rest != select.c_str() + select.size() || sqlite3_column_count(handle) != 1))
    throw Mistake(sql.origin, "it must be one expression");
  return statement;
}

void Evaluator::add_missing_column(const Sql& sql) {
  const std::string message = sqlite3_errmsg(database_.get());
  const std::string name = unknown_column_in(message);
  const bool is_known = std::ranges::find(columns_, name, &InputColumn::name) != columns_.end();
  if (!name.empty() && !is_known) {
    columns_.push_back({name, sql.origin});
    return declare_table();
  }
  constexpr std::string_view no_function = "no such function: ";
  if (message.starts_with(no_function))
    throw Mistake(sql.origin, unknown_function_message(message.substr(no_function.size())));
  if (sdk::contains(message, "authorized") || sdk::contains(message, "prohibited"))
    throw Mistake(sql.origin, message + "; a mapping can only compute from the current row");
  const bool may_need_quotes = is_known || sdk::contains(message, "syntax error") ||
                               sdk::contains(message, "unrecognized token");
  throw Mistake(sql.origin,
                message + (may_need_quotes ? "; put a text in 'single quotes', and a column in "
                                             "\"double quotes\" unless its name is one plain word"
                                           : ""));
}

std::optional<std::size_t> Evaluator::index_in_table(std::string_view name) const {
  for (std::size_t i = 0; i < values_.size() + columns_.size(); ++i) {
    const std::string& own =
        i < values_.size() ? values_[i].name : columns_[i - values_.size()].name;
    if (sdk::equal_ignoring_case(own, name)) return i;
  }
  return std::nullopt;
}

// Compiles the expression, after the values that it reads.
void Evaluator::compile(const Sql& sql, std::vector<const Sql*>& in_progress) {
  constexpr std::size_t longest_chain = 100;
  if (statements_.contains(&sql)) return;
  if (std::ranges::count(in_progress, &sql) > 0 || in_progress.size() > longest_chain) {
    throw Mistake(
        sql.origin,
        "this value depends on itself; it must not have the name of a column that it reads");
  }
  in_progress.push_back(&sql);
  static const RE2 window(R"((?i)\)\s*OVER\s*\()");
  if (RE2::PartialMatch(sql.text, window))
    throw Mistake(sql.origin, "an expression sees only its own row, so it cannot use OVER");
  Statement statement{prepare(sql)};
  statement.converts_units = calls_reader_ || sdk::contains(sql.text, "*");
  std::set<std::size_t> inputs;
  for (const std::string& name : std::exchange(columns_read_, {})) {
    const std::optional<std::size_t> index = index_in_table(name);
    if (!index) continue;
    const std::string bare = boost::trim_copy(sql.text);
    if (sdk::equal_ignoring_case(bare, name) || sdk::equal_ignoring_case(bare, quoted_name(name)))
      statement.alias = index;
    if (*index >= values_.size()) {
      inputs.insert(*index - values_.size());
      continue;
    }
    compile(values_[*index].sql, in_progress);
    const Statement& value = statements_.at(&values_[*index].sql);
    inputs.insert(value.inputs.begin(), value.inputs.end());
    statement.converts_units = statement.converts_units || value.converts_units;
  }
  statement.inputs.assign(inputs.begin(), inputs.end());
  statements_.emplace(&sql, std::move(statement));
  in_progress.pop_back();
}

bool Evaluator::reads(const Sql& sql, std::string_view column) const {
  return std::ranges::any_of(statements_.at(&sql).inputs,
                             [&](std::size_t each) { return columns_[each].name == column; });
}

void Evaluator::start_run(decltype(FunctionContext::option) option) {
  functions.option = std::move(option);
  // Until it is reset, a statement keeps the result of a subquery that reads no column.
  for (auto& [sql, statement] : statements_) sqlite3_reset(statement.handle.get());
}

void Evaluator::start_file(table::Notation notation) {
  functions.values = table::ValueReader(notation);
  for (auto& [sql, statement] : statements_) statement.cache = {};
}

void Evaluator::set_row(Row row) {
  row_ = row;
  ++row_number_;
  std::int64_t bytes = 0;
  row_layout_ = 0;
  for (const std::string_view cell : row) {
    bytes += std::ssize(cell);
    row_layout_ = row_layout_ * 3 + (cell.data() ? 1 : 0);
  }
  steps_left_ = least_steps + bytes * steps_per_byte;
  const std::int64_t longest_text = least_text_bytes + bytes * text_bytes_per_byte;
  sqlite3_limit(database_.get(), SQLITE_LIMIT_LENGTH,
                static_cast<int>(std::min<std::int64_t>(longest_text, INT32_MAX)));
}

Cell Evaluator::cell_at(std::size_t index_in_table) {
  if (index_in_table < values_.size()) return evaluate(values_[index_in_table].sql);
  const std::size_t column = index_in_table - values_.size();
  if (column >= row_.size() || row_[column].empty()) return {};
  const std::optional<std::int64_t> integer = plain_integer(row_[column]);
  return integer ? Cell(*integer) : Cell(row_[column]);
}

Cell Evaluator::run(const Sql& sql) {
  Statement& statement = statements_.at(&sql);
  if (statement.alias) return cell_at(*statement.alias);
  if (statement.row_number == row_number_) return statement.value;
  if (const auto known = statement.cache.find(row_, statement.inputs, row_layout_)) {
    statement.value = *known;
  } else {
    const int code = sqlite3_step(statement.handle.get());
    if (code != SQLITE_ROW) throw_failure(sql, statement, code);
    statement.value = cell_of(sqlite3_column_value(statement.handle.get(), 0));
    statement.cache.keep(statement.value);
  }
  statement.row_number = row_number_;
  return statement.value;
}

bool Evaluator::is_true(const Sql& sql) {
  const Cell value = evaluate(sql);
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    if (sdk::equal_ignoring_case(*text, "true")) return true;
    if (sdk::equal_ignoring_case(*text, "false")) return false;
    throw BadRow(sql.origin, table::BadValue(*text, "is neither true nor false").what());
  }
  return !is_null(value) && value != Cell(std::int64_t{0}) && value != Cell(0.0);
}

void Evaluator::throw_failure(const Sql& sql, Statement& statement, int code) {
  const std::string message = sqlite3_errmsg(database_.get());
  sqlite3_reset(statement.handle.get());
  try {
    if (functions.failure) std::rethrow_exception(std::exchange(functions.failure, nullptr));
  } catch (const table::BadValue& error) {
    throw BadRow(sql.origin, error.what());
  } catch (const std::invalid_argument& error) {
    throw Mistake(sql.origin, error.what());
  }
  if (code == SQLITE_INTERRUPT) {
    throw Mistake(sql.origin,
                  "it takes too many steps for one row. An expression sees only its own row, so "
                  "sum() and the like need a list, as in (SELECT sum(value) FROM json_each(x))");
  }
  if (code == SQLITE_NOMEM) throw Mistake(sql.origin, "it needs too much memory for one row");
  if (code == SQLITE_DONE) throw Mistake(sql.origin, "it must be one expression");
  throw BadRow(sql.origin, message);
}

}  // namespace mapping
