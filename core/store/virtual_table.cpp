// An "eponymous" virtual table: registering the module is enough to make its name a table.
//
// SQLite builds no automatic index for a virtual table, so a join would scan the inner table once
// for each outer row. This module therefore offers indices of its own.
#include "store/virtual_table.hpp"

#include <sqlite3.h>

#include <charconv>
#include <deque>
#include <numeric>

#include "store/sql_cells.hpp"

namespace analyzer {
namespace {

struct IndexEntry {
  std::uint64_t key;
  Position position;
};
using Index = std::vector<IndexEntry>;  // sorted by key, and then in the order of the rows

// How to read a table. SQLite passes on best_index()'s choice as a number.
struct Plan {
  std::vector<int> lookup_columns;    // return only the rows that equal given values in these
  std::optional<int> group_column{};  // return the rows in the order of this text column
  std::optional<Index> index{};       // built when the plan is first used
};

// Values that SQL may find equal, such as 5, 5.0 and '5', get the same hash. SQLite checks the rows
// that a lookup returns, so a collision does no harm.
std::uint64_t hash_of(const Value& value) {
  double number = number_of(value).value_or(value == Value(true) ? 1 : 0);
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    const std::string_view digits =
        text->substr(std::min(text->find_first_not_of(" +"), text->size()));
    const auto parsed = std::from_chars(digits.begin(), digits.end(), number);
    if (parsed.ec != std::errc() ||
        digits.find_first_not_of(' ', parsed.ptr - digits.begin()) != std::string_view::npos) {
      return std::hash<std::string_view>()(*text);
    }
  }
  return std::hash<double>()(number);
}

// A null equals nothing, so it must not share the hash of 0.
std::uint64_t combined(std::uint64_t key, const Value& value) {
  return key * 0x9e3779b97f4a7c15U + (is_null(value) ? 1 : hash_of(value));
}

struct VirtualTable : sqlite3_vtab {
  explicit VirtualTable(const SqlTable& sql)
      : sqlite3_vtab{}, table(sql), segments(segments_of(sql)) {}

  template <class Visit>
  void for_each_position(Visit visit) const {
    for (Position at; at.segment < segments.size(); at = {at.segment + 1, 0}) {
      for (; at.row < segments[at.segment].group->row_count; ++at.row) visit(at);
    }
  }

  Index index_for_lookups(const std::vector<int>& columns) const {
    Index index;
    SqlCells cells(table, segments);
    Value cell;
    for_each_position([&](Position at) {
      std::uint64_t key = 0;
      for (const int column : columns) {
        cells.read(at, column, cell);
        key = combined(key, cell);
      }
      index.push_back({key, at});
    });
    std::ranges::stable_sort(index, {}, &IndexEntry::key);
    return index;
  }

  // Returns the text that each row has in the column.
  std::vector<Name> interned(int column, Names& texts) const {
    std::vector<Name> of_rows;
    of_rows.reserve(row_count);
    SqlCells cells(table, segments);
    std::optional<InterningReader> interning;
    Value cell;
    for_each_position([&](Position at) {
      const Segment& segment = segments[at.segment];
      if (at.row == 0) interning.emplace(segment.part->rows, *segment.group, texts);
      if (const ColumnReader* reader = cells.reader_of(at.segment, column))
        return of_rows.push_back(interning->name_of(*reader, at.row));
      cells.read(at, column, cell);
      of_rows.push_back(is_null(cell) ? no_name : texts.intern(std::get<std::string_view>(cell)));
    });
    return of_rows;
  }

  // Puts the groups in the order that SQLite's own sort would give them, by counting their rows.
  Index index_for_grouping(int column) const {
    Names texts;
    const std::vector<Name> of_rows = interned(column, texts);
    std::vector<Name> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Name name) { return texts.value(name); });
    std::vector<std::size_t> places(texts.size());
    for (const Name name : of_rows) ++places[name];
    std::size_t rows_before = 0;
    for (const Name name : order) {
      const std::size_t rows = std::exchange(places[name], rows_before);
      rows_before += rows;
    }
    Index index(of_rows.size());
    auto name = of_rows.begin();
    for_each_position([&](Position at) { index[places[*name++]++].position = at; });
    return index;
  }

  const SqlTable& table;
  const std::vector<Segment> segments;
  const std::int64_t row_count = static_cast<std::int64_t>(table.row_count());
  std::deque<Plan> plans;
};

struct Cursor : sqlite3_vtab_cursor {
  explicit Cursor(const VirtualTable& read)
      : sqlite3_vtab_cursor{}, cells(read.table, read.segments) {}

  VirtualTable& table() const { return *static_cast<VirtualTable*>(pVtab); }

  void advance() {
    if (!entries) {
      const Segment& segment = table().segments[position.segment];
      if (++position.row < segment.group->row_count) return;
      position = {position.segment + 1, 0};
      segment.part->rows.note_read(segment.group->first_row, segment.group->row_count);
    } else if (entries->empty()) {
      position = {static_cast<std::uint32_t>(table().segments.size()), 0};
    } else {
      position = entries->front().position;
      entries = entries->subspan(1);
    }
  }

  SqlCells cells;
  Position position;
  std::optional<std::span<const IndexEntry>> entries;  // the rest of the index, if one is in use
};

// No exception may pass through SQLite.
template <class Work>
int status_of(Work work) noexcept {
  try {
    work();
    return SQLITE_OK;
  } catch (const std::bad_alloc&) {
    return SQLITE_NOMEM;
  } catch (const std::exception&) {
    return SQLITE_CORRUPT_VTAB;
  }
}

int connect(sqlite3* database, void* data, int /*count*/, const char* const* /*arguments*/,
            sqlite3_vtab** made, char** error) {
  const auto& table = *static_cast<const SqlTable*>(data);
  const int status =
      sqlite3_declare_vtab(database, ("CREATE TABLE x" + column_definitions(table)).c_str());
  if (status == SQLITE_OK) return status_of([&] { *made = new VirtualTable(table); });
  *error = sqlite3_mprintf("%s", sqlite3_errmsg(database));
  return status;
}

// Returns whether the constraint compares a column with a value that changes, as in a join. For a
// constant, one scan is cheaper than an index, and it keeps the rows in order.
bool is_join(sqlite3_index_info* info, int i) {
  const auto& constraint = info->aConstraint[i];
  sqlite3_value* constant = nullptr;
  return constraint.usable && constraint.op == SQLITE_INDEX_CONSTRAINT_EQ &&
         constraint.iColumn >= 0 && sqlite3_vtab_in(info, i, -1) == 0 &&
         sqlite3_vtab_rhs_value(info, i, &constant) != SQLITE_OK &&
         sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0;
}

int best_index(sqlite3_vtab* base, sqlite3_index_info* info) {
  auto& table = *static_cast<VirtualTable*>(base);
  Plan plan;
  for (int i = 0; i < info->nConstraint; ++i) {
    if (!is_join(info, i)) continue;
    plan.lookup_columns.push_back(info->aConstraint[i].iColumn);
    info->aConstraintUsage[i].argvIndex = static_cast<int>(plan.lookup_columns.size());
  }
  // Grouping by one text column is the commonest query, and our index is faster than SQLite's sort.
  const int first = info->nOrderBy == 1 && !info->aOrderBy[0].desc ? info->aOrderBy[0].iColumn : -1;
  if (plan.lookup_columns.empty() && first >= 0 && sqlite3_vtab_distinct(info) == 1 &&
      table.table.columns[first].type == Type::text) {
    plan.group_column = first;
    info->orderByConsumed = 1;
  }
  // Many rows share one `run`, so a lookup by that alone narrows the table hardly at all.
  const auto is_selective = [&](int column) { return table.table.columns[column].name != "run"; };
  const std::int64_t all_rows = table.row_count + 1;
  info->estimatedRows = std::ranges::any_of(plan.lookup_columns, is_selective)
                            ? std::min<std::int64_t>(all_rows, 10)
                            : all_rows;
  info->estimatedCost =
      static_cast<double>(info->estimatedRows) * (plan.lookup_columns.empty() ? 1 : 0.9);
  info->idxNum = static_cast<int>(table.plans.size());
  return status_of([&] { table.plans.push_back(std::move(plan)); });
}

int start_scan(sqlite3_vtab_cursor* base, int plan_number, const char* /*unused*/, int count,
               sqlite3_value** arguments) {
  return status_of([&] {
    auto& cursor = *static_cast<Cursor*>(base);
    Plan& plan = cursor.table().plans[plan_number];
    cursor.position = {};
    cursor.entries.reset();
    if (count == 0 && !plan.group_column) return;
    if (!plan.index) {
      plan.index = plan.group_column ? cursor.table().index_for_grouping(*plan.group_column)
                                     : cursor.table().index_for_lookups(plan.lookup_columns);
    }
    cursor.entries = *plan.index;
    if (count > 0) {
      IndexEntry wanted{};
      bool has_null = false;
      for (sqlite3_value* argument : std::span(arguments, count)) {
        wanted.key = combined(wanted.key, value_of(argument));
        has_null = has_null || is_null(value_of(argument));
      }
      const auto [first, last] = std::equal_range(plan.index->begin(), plan.index->end(), wanted,
                                                  [](auto& a, auto& b) { return a.key < b.key; });
      cursor.entries = std::span(first, has_null ? first : last);
    }
    cursor.advance();
  });
}

int read_cell(sqlite3_vtab_cursor* base, sqlite3_context* context, int column) {
  return status_of([&] {
    auto& cursor = *static_cast<Cursor*>(base);
    Value value;
    cursor.cells.read(cursor.position, column, value);
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      sqlite3_result_text64(
          context, text->empty() ? "" : text->data(), text->size(),
          cursor.cells.is_other_columns(column) ? SQLITE_TRANSIENT : SQLITE_STATIC, SQLITE_UTF8);
    } else if (const auto* real = std::get_if<double>(&value)) {
      sqlite3_result_double(context, *real);
    } else if (!is_null(value)) {
      sqlite3_result_int64(context,
                           optional_of<std::int64_t>(value).value_or(value == Value(true)));
    }
  });
}

constexpr sqlite3_module table_module{
    .xConnect = connect,
    .xBestIndex = best_index,
    .xDisconnect =
        [](sqlite3_vtab* table) {
          return status_of([&] { delete static_cast<VirtualTable*>(table); });
        },
    .xOpen =
        [](sqlite3_vtab* table, sqlite3_vtab_cursor** made) {
          return status_of([&] { *made = new Cursor(*static_cast<VirtualTable*>(table)); });
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          return status_of([&] { delete static_cast<Cursor*>(cursor); });
        },
    .xFilter = start_scan,
    .xNext =
        [](sqlite3_vtab_cursor* cursor) {
          return status_of([&] { static_cast<Cursor*>(cursor)->advance(); });
        },
    .xEof = [](sqlite3_vtab_cursor* base) -> int {
      const auto& cursor = *static_cast<Cursor*>(base);
      return cursor.position.segment == cursor.table().segments.size();
    },
    .xColumn = read_cell,
    .xRowid =
        [](sqlite3_vtab_cursor* base, sqlite3_int64* rowid) {
          const auto& cursor = *static_cast<Cursor*>(base);
          *rowid =
              cursor.table().segments[cursor.position.segment].first_rowid + cursor.position.row;
          return SQLITE_OK;
        },
};

}  // namespace

void expose_table(const Database& database, const SqlTable& table) {
  if (sqlite3_create_module(database.handle(), table.name.c_str(), &table_module,
                            const_cast<SqlTable*>(&table)) != SQLITE_OK) {
    throw SqlError(database.handle());
  }
}

}  // namespace analyzer
