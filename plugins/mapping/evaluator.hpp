// Evaluates a mapping's SQL expressions on one row at a time.
//
// The expressions select from a virtual table that never ends, and whose every row is the current
// one. Each step of a statement therefore evaluates it anew, without the cost of restarting it. The
// database has no file, and refuses everything but reading that table and calling pure functions.
#pragma once

#include <exception>
#include <functional>

#include "mapping/mapping.hpp"
#include "mapping/result_cache.hpp"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_context;

namespace mapping {

// An expression cannot be evaluated on this row, though it may be on others.
class BadRow : public std::runtime_error {
 public:
  BadRow(const Origin& origin, const std::string& problem)
      : std::runtime_error(origin.key + ": " + problem), line(origin.line) {}

  std::int64_t line;  // of the expression, in the mapping
};

// A column that some expression reads.
struct InputColumn {
  std::string name;
  Origin first_use;
};

// What the SQL functions need to know.
struct FunctionContext {
  table::ValueReader values;
  std::function<std::optional<std::string_view>(std::string_view name)> option;
  // Says whether the input has this column. Only columns that some expression reads are tracked, so
  // it returns nullopt for any other.
  std::function<std::optional<bool>(std::string_view name)> has_column;
  std::exception_ptr failure;  // carries an exception past SQLite
};

// Limits SQLite's memory in this process for as long as it lives.
class HeapLimit {
 public:
  HeapLimit();
  HeapLimit(const HeapLimit&) = delete;
  ~HeapLimit();

 private:
  std::int64_t earlier_hard_limit_, earlier_soft_limit_;
};

class Evaluator {
 public:
  // Compiles the expressions, which may also read the named `values`. All must outlive this object.
  // Throws Mistake.
  explicit Evaluator(const std::vector<const Sql*>& expressions,
                     std::span<const NamedSql> values = {});
  Evaluator(const Evaluator&) = delete;
  ~Evaluator();

  const std::vector<InputColumn>& columns() const { return columns_; }
  // Returns whether the expression reads the column, itself or through a value.
  bool reads(const Sql& sql, std::string_view column) const;
  // Returns whether the expression calls duration() or the like, or multiplies. If not, a number
  // that it gives is still in the input's unit.
  bool converts_units(const Sql& sql) const { return statements_.at(&sql).converts_units; }

  // Starts on a run with these options, and forgets all that the last run left behind.
  void start_run(decltype(FunctionContext::option) option);
  // Starts on a file, whose numbers and dates may be written in another way than the last one's.
  void start_file(table::Notation notation);
  // The cells must stay valid while this row is evaluated, and the byte after each must be
  // readable, as it is in a std::string. An empty cell is null.
  void set_row(Row row);
  // Returns null for an expression that the mapping leaves out. Throws BadRow or Mistake.
  Cell evaluate(const Sql& sql) { return sql.text.empty() ? Cell() : run(sql); }
  bool is_true(const Sql& sql);

  FunctionContext functions;

 private:
  friend struct CurrentRowTable;
  struct Closer {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using StatementPtr = std::unique_ptr<sqlite3_stmt, Closer>;
  struct Statement {
    StatementPtr handle;
    std::vector<std::size_t> inputs;   // the indices of the columns that it depends on
    std::optional<std::size_t> alias;  // its index in the table, if it is only a name
    bool converts_units = false;
    ResultCache cache;
    std::uint64_t row_number = 0;  // the row that `value` belongs to
    Cell value;
  };

  void declare_table();
  StatementPtr prepare(const Sql& sql);
  void add_missing_column(const Sql& sql);
  void compile(const Sql& sql, std::vector<const Sql*>& in_progress);
  std::optional<std::size_t> index_in_table(std::string_view name) const;
  Cell run(const Sql& sql);
  Cell cell_at(std::size_t index_in_table);
  [[noreturn]] void throw_failure(const Sql& sql, Statement& statement, int code);

  std::span<const NamedSql> values_;  // the table's first columns
  std::vector<InputColumn> columns_;
  std::unique_ptr<sqlite3, Closer> database_;
  boost::unordered_flat_map<const Sql*, Statement> statements_;
  bool is_declaring_ = false;
  // These two are about the statement that is being prepared.
  Strings columns_read_;
  bool calls_reader_ = false;
  Row row_;
  std::uint64_t row_number_ = 0;
  std::uint64_t row_layout_ = 0;  // a hash of which columns the row has
  std::int64_t steps_left_ = 0;
};

// Defines duration(), size(), capture() and the other functions that SQLite lacks.
void define_functions(sqlite3* database, FunctionContext& context);
// Says that there is no such function, and names the nearest of ours.
std::string unknown_function_message(std::string_view name);

}  // namespace mapping
