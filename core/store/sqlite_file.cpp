#include "store/sqlite_file.hpp"

#include <unistd.h>

#include <map>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "store/report_restorer.hpp"
#include "store/row_inserter.hpp"
#include "store/saved_model.hpp"

namespace analyzer {
namespace {

// A saved database's header holds these two numbers. The first reads "ANLZ" as text.
constexpr std::int64_t sql_application_id = 0x414e4c5a;
constexpr std::size_t sql_schema_version = 1;

std::string text_of(const Value& cell) {
  return std::string(optional_of<std::string_view>(cell).value_or(""));
}

std::size_t count_of(const Value& cell) {
  return std::max<std::int64_t>(0, optional_of<std::int64_t>(cell).value_or(0));
}

class DatabaseLoader {
 public:
  DatabaseLoader(std::string_view bytes, const std::string& path)
      : database_(Database::reading(bytes)), path_(path) {}

  Result load(const ReportFilter& wanted, bool with_model) && {
    Statement(database_, "PRAGMA user_version").run([&](Cells row) {
      if (count_of(row[0]) <= sql_schema_version) return;
      throw std::runtime_error(fmt::format(
          "{}: a later analyzer saved it, in version {} of the format", path_, count_of(row[0])));
    });
    read_runs();
    read_catalogue();
    for (const auto& [label, run] : run_indices_) {
      if (result_.runs[run].reports.empty())
        throw std::invalid_argument("the table reports lacks the run " + label);
    }
    read_texts();
    for (auto& [table, reports] : by_table_) {
      std::erase_if(reports, [&](const auto& entry) {
        return !wanted(result_.runs[entry.first].info, entry.second.report);
      });
      if (!reports.empty()) read_reports(table, reports);
    }
    if (with_model) read_models();
    if (const auto warning = decoder_.warning(path_)) result_.warnings.push_back(*warning);
    return std::move(result_);
  }

 private:
  using ReportsByRun = std::map<std::size_t, SavedReport>;

  void select(std::string_view columns, std::string_view table,
              const std::function<void(Cells)>& visit) {
    const std::string sql = fmt::format("SELECT {} FROM {} ORDER BY _rowid_", columns, table);
    std::vector<Value> cells;
    Statement(database_, sql).run([&](Cells row) {
      cells.assign(row.begin(), row.end());
      for (Value& cell : cells) {
        if (auto* text = std::get_if<std::string_view>(&cell)) *text = decoder_.decode(*text);
      }
      visit(cells);
    });
  }

  // Skips the rows of any run that someone has deleted from `runs`.
  void select_by_run(const std::string& columns, std::string_view table,
                     const std::function<void(std::size_t run, Cells)>& visit) {
    select("run, " + columns, table, [&](Cells row) {
      const auto run = run_indices_.find(optional_of<std::string_view>(row[0]).value_or(""));
      if (run != run_indices_.end()) visit(run->second, row.subspan(1));
    });
  }

  void read_runs() {
    select("run, input, plugin, name, complete, outcome, cause, clock, tasks_nest, group_by",
           "runs", [&](Cells row) {
             run_indices_[text_of(row[0])] = result_.runs.size();
             RunInfo& info = result_.runs.emplace_back().info;
             info = {.plugin = text_of(row[2]),
                     .input = text_of(row[1]),
                     .name = text_of(row[3]),
                     .complete = count_of(row[4]) != 0,
                     .outcome = enumerator_named(text_of(row[5]), Outcome::failed),
                     .cause = text_of(row[6]),
                     .clock = enumerator_named(text_of(row[7]), Clock::per_resource),
                     .tasks_nest = count_of(row[8]) != 0};
             if (!is_null(row[9])) info.slice.group_by = text_of(row[9]);
           });
    select_by_run("condition", "conditions", [&](std::size_t run, Cells row) {
      result_.runs[run].info.slice.where.push_back(text_of(row[0]));
    });
  }

  void read_catalogue() {
    select_by_run("report, table_name, title, of_plugin, row_count, rows_left_out", "reports",
                  [&](std::size_t run, Cells row) {
                    Table report{.name = text_of(row[0]),
                                 .title = text_of(row[2]),
                                 .row_count = count_of(row[4]),
                                 .rows_left_out = count_of(row[5]),
                                 .of_plugin = count_of(row[3]) != 0};
                    result_.runs[run].reports.push_back(report);
                    by_table_[text_of(row[1])][run] = {std::move(report)};
                  });
    select_by_run(
        "table_name, column_name, report_column, type, unit", "report_columns",
        [&](std::size_t run, Cells row) {
          ReportsByRun& reports = by_table_[text_of(row[0])];
          if (!reports.contains(run)) return;
          reports[run].sql_columns.push_back(is_null(row[1]) ? "" : sql_name(text_of(row[1])));
          reports[run].report.columns.push_back(
              {text_of(row[2]), enumerator_named(text_of(row[3]), Type::text), text_of(row[4])});
        });
  }

  void read_texts() {
    select_by_run("message", "warnings", [&](std::size_t run, Cells row) {
      result_.runs[run].warnings.push_back(text_of(row[0]));
    });
    select("input, message", "errors", [&](Cells row) {
      result_.errors.push_back({text_of(row[0]), text_of(row[1])});
    });
    select_by_run("name, value", "attributes", [&](std::size_t run, Cells row) {
      result_.runs[run].info.attributes[text_of(row[0])] = text_of(row[1]);
    });
    select_by_run("name, value", "settings", [&](std::size_t run, Cells row) {
      result_.runs[run].info.settings[text_of(row[0])] = text_of(row[1]);
    });
  }

  // A run whose rows of `model` are missing or damaged is left without a model.
  void read_models() {
    std::map<std::size_t, TableBuilder> models;
    try {
      select_by_run(join(names_of(model_columns())), "model", [&](std::size_t run, Cells row) {
        models.try_emplace(run, model_columns(), "model").first->second.add(row);
      });
    } catch (const SqlError&) {
      return;
    }
    for (auto& [run, rows] : models) result_.runs[run].model = std::move(rows).finish();
  }

  // Reads the rows of all runs in one pass, as the table has no index.
  void read_reports(const std::string& table, const ReportsByRun& reports) {
    Strings selected;
    std::map<std::size_t, ReportRestorer> restorers;
    for (const auto& [run, saved] : reports) {
      if (saved.sql_columns.empty()) throw std::invalid_argument(table + " has no columns");
      restorers.try_emplace(run, saved, selected);
    }
    std::string damage;
    try {
      select_by_run(join(selected), sql_name(table), [&](std::size_t run, Cells row) {
        if (const auto found = restorers.find(run); found != restorers.end())
          found->second.add(row);
      });
    } catch (const SqlError& error) {
      damage = error.what();
    } catch (const std::invalid_argument& error) {
      damage = error.what();
    }
    for (auto& [run, restorer] : restorers) {
      finish_report(result_.runs[run], table, reports.at(run), std::move(restorer.rows), damage);
    }
  }

  void finish_report(RunResult& run, const std::string& table, const SavedReport& saved,
                     TableBuilder rows, const std::string& damage) {
    Table& report = *find_named(run.reports, saved.report.name);
    report = std::move(rows).finish();
    report.of_plugin = saved.report.of_plugin;
    report.rows_left_out = saved.report.rows_left_out;
    if (report.row_count == saved.report.row_count) return;
    run.info.complete = false;
    run.warnings.push_back(fmt::format(
        "{}: the table {} gives {} rows of the {} that were saved: {}", path_, table,
        report.row_count, saved.report.row_count, damage.empty() ? "it was changed" : damage));
  }

  Database database_;
  const std::string& path_;
  TextDecoder decoder_;
  Result result_;
  std::map<std::string, std::size_t, std::less<>> run_indices_;  // by label
  std::map<std::string, ReportsByRun> by_table_;
};

// Returns the size of the whole file, from the page size and page count in SQLite's header.
std::uint64_t size_in_header(std::string_view bytes) {
  const auto* header = reinterpret_cast<const unsigned char*>(bytes.data());
  const std::uint64_t page_bytes = boost::endian::load_big_u16(header + 16);  // 1 means 64 KiB
  return (page_bytes == 1 ? 65536 : page_bytes) * boost::endian::load_big_u32(header + 28);
}

void fill_database(const Database& database, const Result& result) {
  const std::vector<SqlTable> tables = sql_tables(result);
  // Large pages are faster to fill, but each table takes at least one.
  constexpr std::size_t rows_worth_large_pages = 50'000;
  std::size_t rows = 0;
  for (const SqlTable& table : tables) rows += table.row_count();
  if (rows >= rows_worth_large_pages) database.execute("PRAGMA page_size = 65536");
  // Rows are only appended, so a larger cache would just take memory.
  database.execute("PRAGMA cache_size = -1024");
  if (!result.runs.empty())
    database.execute(fmt::format("PRAGMA application_id = {}", sql_application_id));
  database.execute(fmt::format("PRAGMA user_version = {}", sql_schema_version));
  for (const SqlTable& table : tables) create_table(database, table);
  for (const SqlTable& table : tables) insert_rows(database, table);
}

}  // namespace

void save_database(const Result& result, const std::string& path) {
  fill_database(Database(path), result);
}

// SQLite writes only to a file that it can name, so the database is built in one and then copied.
void save_database(const Result& result, const ByteSink& write) {
  std::string path;
  const FileDescriptor file = temporary_file(path);
  try {
    const Database database = [&] {
      const std::unique_ptr<const char, int (*)(const char*)> unlink_after_opening(path.c_str(),
                                                                                   ::unlink);
      return Database(path);
    }();
    fill_database(database, result);
  } catch (const SqlError& error) {
    throw std::runtime_error(fmt::format("cannot build the database{}: {}",
                                         error.is_of_statement ? "" : " in $TMPDIR", error.what()));
  }
  std::string buffer(1 << 20, 0);
  while (const std::size_t count = file.read_some(buffer)) write({buffer.data(), count});
}

bool is_saved_database(std::string_view head) {
  constexpr std::size_t application_id_at = 68;
  return head.starts_with("SQLite format 3") && head.size() > application_id_at &&
         head.substr(application_id_at).starts_with("ANLZ");
}

Result load_database(std::string_view bytes, const std::string& path, const ReportFilter& wanted,
                     bool with_model) {
  constexpr std::size_t journal_kind_at = 18;
  if (bytes[journal_kind_at] == 2) {
    throw std::runtime_error(path + ": the saved result was put into WAL mode, so part of it may " +
                             "lie in another file. Undo that with PRAGMA journal_mode = DELETE");
  }
  Result result = DatabaseLoader(bytes, path).load(wanted, with_model);
  // Warn here too, since the lost pages may belong to a table that was not read.
  if (const std::uint64_t whole = size_in_header(bytes); bytes.size() < whole) {
    result.warnings.push_back(
        fmt::format("{}: the database is truncated at byte {} of {}", path, bytes.size(), whole));
  }
  return result;
}

}  // namespace analyzer
