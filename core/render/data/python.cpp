// The format `python`: all that the Python package needs of a result, from one pass over the input.
//
// Python takes several times longer to parse a large table as JSON than we take to analyse the log,
// so the tables travel as arrays, which pandas can use as they are. The stream is a series of
// records, each a line of JSON and then the bytes that the line announces:
//
//   {"document": "html", "bytes": N}             then N bytes of UTF-8
//   {"report": NAME, "title": ..., "rows": R}    then nothing; the report's columns follow
//   {"column": NAME, "kind": KIND, "unit": ...}  then R values of 8 bytes, and R bytes that are 1
//                                                where the value is null
//
// A value is a double if KIND is `real`, and otherwise an integer. For `duration` and `timestamp`
// it counts nanoseconds. For `text` and `mixed` it is an index into the line's `dictionary`.
// sdk/python/analyzer/_stream.py reads this, and the two files always change together.
#include <cmath>
#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/parallel.hpp"
#include "model/json_writer.hpp"
#include "render/formats.hpp"

namespace analyzer {
namespace {

constexpr std::size_t notebook_width = 100;

// Returns the nanoseconds in one unit of time, or 0 for any other unit.
std::int64_t nanoseconds_in(std::string_view unit) {
  if (unit.starts_with("epoch_")) unit.remove_prefix(unit.find('_') + 1);
  if (unit == "ns") return 1;
  if (unit == "us") return 1'000;
  if (unit == "ms") return 1'000'000;
  return unit == "s" ? 1'000'000'000 : 0;
}

// Returns nothing if the time does not fit in 64 bits. The lowest integer is pandas' null.
std::optional<std::int64_t> in_nanoseconds(const Value& cell, std::int64_t factor) {
  if (const auto integer = optional_of<std::int64_t>(cell)) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(*integer, factor, &product) || product == null_number) return {};
    return product;
  }
  const long double product = static_cast<long double>(number_of(cell).value_or(NAN)) * factor;
  return std::abs(product) < 0x1p63L - 1 ? std::optional<std::int64_t>(std::llroundl(product))
                                         : std::nullopt;
}

// Returns the bits of the cell as a double, or nothing if a double cannot hold it exactly.
std::optional<std::int64_t> as_exact_real(const Value& cell) {
  const double real = number_of(cell).value_or(0);
  const auto integer = optional_of<std::int64_t>(cell);
  if (integer && (real >= 0x1p63 || static_cast<std::int64_t>(real) != *integer)) return {};
  return std::bit_cast<std::int64_t>(real);
}

class ColumnEncoder {
 public:
  ColumnEncoder(const Table& table, Clock clock)
      : table_(table), clock_(clock), values_(table.row_count), nulls_(table.row_count, 0) {}

  void write(std::size_t index, Output& out) {
    index_ = index;
    const Column& column = table_.columns[index];
    // The columns of a query may share a name, but those of a row or a frame may not.
    std::string name = column.name;
    while (!names_.insert(name).second) name += '_';
    std::string line;
    JsonWriter json(line);
    json.begin_object().member("column", name).member("unit", column.unit);
    json.key("dictionary").begin_array();
    const std::string_view kind = encode(column, json);
    json.end().member("kind", kind).end();
    out.write(line + '\n');
    out.write({reinterpret_cast<const char*>(values_.data()), values_.size() * sizeof values_[0]});
    out.write(nulls_);
  }

 private:
  // Encodes the column as the most telling kind that holds all its values, and returns that kind.
  std::string_view encode(const Column& column, JsonWriter& dictionary) {
    if (column.type == Type::text) {
      boost::unordered_flat_map<std::string_view, std::int64_t> codes;
      fill([&](const Value& cell) {
        const auto [entry, is_new] = codes.emplace(std::get<std::string_view>(cell), codes.size());
        if (is_new) dictionary.value(cell);
        return std::optional(entry->second);
      });
      return "text";
    }
    if (column.type == Type::boolean) {
      fill([](const Value& cell) { return std::optional<std::int64_t>(cell == Value(true)); });
      return "boolean";
    }
    // The answer to a query gives no unit to its points in time.
    const bool is_moment = column.name.ends_with("start_ns") ||
                           (column.name.ends_with("end_ns") && column.unit.empty());
    const std::int64_t factor = is_moment ? 1 : nanoseconds_in(column.unit);
    if (factor > 0 && fill([&](const Value& cell) { return in_nanoseconds(cell, factor); })) {
      const bool is_date =
          is_moment ? clock_ != Clock::relative : column.unit.starts_with("epoch_");
      return is_date ? "timestamp" : "duration";
    }
    if (column.type != Type::real) {
      fill([](const Value& cell) { return optional_of<std::int64_t>(cell); });
      return "integer";
    }
    if (fill(as_exact_real)) return "real";
    fill([&, next = std::int64_t{0}](const Value& cell) mutable {
      dictionary.value(cell);
      return std::optional(next++);
    });
    return "mixed";
  }

  // Converts each cell that is not null. Returns false as soon as one cannot be converted.
  template <class Convert>
  bool fill(Convert convert) {
    Value cell;
    for (const RowGroup& group : table_.row_groups) {
      const ColumnReader reader(table_, group, index_);
      for (std::size_t i = 0; i < group.row_count; ++i) {
        reader.read(i, cell);
        const std::optional<std::int64_t> value = is_null(cell) ? 0 : convert(cell);
        if (!value) return false;
        values_.at(group.first_row + i) = *value;
        nulls_[group.first_row + i] = is_null(cell) ? 1 : 0;
      }
    }
    return true;
  }

  const Table& table_;
  Clock clock_;
  std::set<std::string> names_;
  std::size_t index_ = 0;
  std::vector<std::int64_t> values_;
  std::string nulls_;
};

void write_as_arrays(const std::vector<Table>& tables, Clock clock, Output& out) {
  for (const Table& table : tables) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().member("report", table.name).member("title", table.title);
    json.member("rows", static_cast<std::int64_t>(table.row_count)).end();
    out.write(line + '\n');
    ColumnEncoder encoder(table, clock);
    for (std::size_t i = 0; i < table.columns.size(); ++i) encoder.write(i, out);
  }
}

void write_document(std::string_view name, std::string_view text, Output& out) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().member("document", name);
  json.member("bytes", static_cast<std::int64_t>(text.size())).end();
  out.write(line + '\n');
  out.write(text);
}

std::string rendered(std::string_view format, const Result& result, const Style& style) {
  std::string text;
  Output memory(&text);
  find_named(formats(), format)->render(result, style, memory);
  return text;
}

// Returns the result as `-o NAME.json` saves it, which is enough for `compare` and `tune`.
Result with_saved_reports(Result result) {
  const Strings saved = split(find_named(formats(), "json")->default_reports, ',');
  for (RunResult& run : result.runs) {
    std::erase_if(run.reports,
                  [&](const Table& each) { return each.of_plugin || !contains(saved, each.name); });
  }
  return result;
}

}  // namespace

void render_python(const Result& result, const Style& style, Output& out) {
  if (!result.runs.empty())
    write_document("json", rendered("json", with_saved_reports(result), style), out);
  const RunResult* run = result.runs.size() == 1 ? result.runs.data() : nullptr;
  // A query's answer has no page. Of several runs, the package needs only the names, for its error.
  if (!run && !result.is_fleet())
    return write_as_arrays(result.tables, result.clock_of_tables, out);

  // For a large run, the page and the arrays take about equally long.
  std::string page;
  parallel_for(2, style.threads, [&](std::size_t part) {
    if (part == 0) {
      page = rendered("html", result, style);
    } else if (run) {
      write_as_arrays(run->reports, run->info.clock, out);
    } else {
      write_as_arrays(result.tables, result.clock_of_tables, out);
    }
  });
  write_document("html", page, out);
  write_document("text", rendered("text", result, {.width = notebook_width, .is_summary = true}),
                 out);
  write_document("settings", run ? run->settings_file : "", out);
}

}  // namespace analyzer
