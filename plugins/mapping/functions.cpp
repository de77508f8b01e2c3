// The SQL functions that mappings get on top of SQLite's own. Each gives null if its first argument
// is null. They throw BadValue for a bad cell, and std::invalid_argument for a mistake in the call.
#include <re2/re2.h>
#include <sqlite3.h>

#include <fmt/format.h>

#include "mapping/evaluator.hpp"

namespace mapping {
namespace {

class Call {
 public:
  Call(sqlite3_context* result, int count, sqlite3_value** arguments)
      : result_(result), arguments_(arguments, static_cast<std::size_t>(count)) {}

  FunctionContext& context() const {
    return *static_cast<FunctionContext*>(sqlite3_user_data(result_));
  }
  bool has(std::size_t index) const {
    return index < arguments_.size() && sqlite3_value_type(arguments_[index]) != SQLITE_NULL;
  }
  std::string_view text(std::size_t index) const {
    const auto* data = reinterpret_cast<const char*>(sqlite3_value_text(arguments_[index]));
    return {data, static_cast<std::size_t>(sqlite3_value_bytes(arguments_[index]))};
  }
  // Returns the reader for the first argument. A number that SQL has computed is not in the file's
  // notation.
  table::ValueReader& reader() {
    if (sqlite3_value_type(arguments_[0]) != SQLITE_FLOAT) return context().values;
    return reader_of_computed_.emplace(table::Notation{.has_decimal_comma = false});
  }

  // Returns nullopt if the second argument is left out.
  template <class Convert>
  std::optional<std::int64_t> unit(Convert convert, std::string_view examples) const {
    if (!has(1)) return std::nullopt;
    if (const auto found = convert(text(1))) return found;
    throw std::invalid_argument(
        fmt::format("unknown unit '{}'; choose from {}", text(1), examples));
  }
  std::optional<std::int64_t> time_unit() const {
    return unit(table::nanoseconds_in, "ns, us, ms, s, min, h, d");
  }

  // SQLite keeps the compiled expression for as long as the argument stays the same.
  std::shared_ptr<const RE2> pattern(int index) const {
    using Kept = std::shared_ptr<const RE2>;
    if (const auto* kept = static_cast<Kept*>(sqlite3_get_auxdata(result_, index))) return *kept;
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    auto compiled = std::make_shared<const RE2>(std::string(text(index)), options);
    if (!compiled->ok()) {
      throw std::invalid_argument(
          fmt::format("'{}' is not a regular expression: {}", text(index), compiled->error()));
    }
    sqlite3_set_auxdata(result_, index, new Kept(compiled),
                        [](void* kept) { delete static_cast<Kept*>(kept); });
    return compiled;
  }

  void give(std::optional<std::int64_t> integer) const {
    if (integer) sqlite3_result_int64(result_, *integer);
  }
  void give_real(std::optional<double> real) const {
    if (real) sqlite3_result_double(result_, *real);
  }
  // An empty text is null, as an empty cell is.
  void give_text(std::string_view text) const {
    if (!text.empty())
      sqlite3_result_text64(result_, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  }

 private:
  sqlite3_context* result_;
  std::span<sqlite3_value*> arguments_;
  std::optional<table::ValueReader> reader_of_computed_;
};

re2::StringPiece piece_of(std::string_view text) { return {text.data(), text.size()}; }

void number(Call& call) { call.give_real(call.reader().number(call.text(0))); }

void duration(Call& call) {
  table::ValueReader& reader = call.reader();
  call.give(reader.duration_ns(call.text(0), call.time_unit()));
}

void timestamp(Call& call) {
  table::ValueReader& reader = call.reader();
  call.give(reader.timestamp_ns(call.text(0), call.time_unit()));
}

void size(Call& call) {
  const std::string_view base_text = call.has(2) ? call.text(2) : "1024";
  if (base_text != "1024" && base_text != "1000")
    throw std::invalid_argument("the third argument of size() must be 1000 or 1024");
  const int base = base_text == "1000" ? 1000 : 1024;
  const auto unit = call.unit([&](std::string_view name) { return table::bytes_in(name, base); },
                              "B, KB, MB, GB, TB, KiB, MiB, GiB, TiB");
  table::ValueReader& reader = call.reader();
  call.give(reader.size_bytes(call.text(0), unit.value_or(1), base));
}

void capture(Call& call) {
  if (!call.has(1)) return;
  const auto pattern = call.pattern(1);
  const int wanted = pattern->NumberOfCapturingGroups() > 0 ? 1 : 0;
  const re2::StringPiece text = piece_of(call.text(0));
  std::array<re2::StringPiece, 2> found;
  if (pattern->Match(text, 0, text.size(), RE2::UNANCHORED, found.data(), wanted + 1))
    call.give_text({found.at(wanted).data(), found.at(wanted).size()});
}

// SQLite turns `text REGEXP pattern` into regexp(pattern, text).
void regexp(Call& call) {
  if (call.has(1)) call.give(RE2::PartialMatch(piece_of(call.text(1)), *call.pattern(0)) ? 1 : 0);
}

void substitute(Call& call) {
  if (!call.has(1) || !call.has(2)) return;
  constexpr std::size_t longest_replacement = 100;  // so that a result cannot grow without bound
  if (call.text(2).size() > longest_replacement)
    throw std::invalid_argument("the third argument of substitute() is too long");
  std::string text(call.text(0));
  RE2::GlobalReplace(&text, *call.pattern(1), piece_of(call.text(2)));
  call.give_text(text);
}

void before(Call& call) { call.give_text(call.text(0).substr(0, call.text(0).find(call.text(1)))); }

void after(Call& call) {
  const std::size_t at = call.text(0).find(call.text(1));
  if (at != std::string_view::npos) call.give_text(call.text(0).substr(at + call.text(1).size()));
}

void has_column(Call& call) {
  const std::optional<bool> is_there = call.context().has_column(call.text(0));
  if (!is_there)
    throw std::invalid_argument(fmt::format("no expression reads a column '{}'", call.text(0)));
  call.give(*is_there ? 1 : 0);
}

void option(Call& call) {
  if (call.context().option) call.give_text(call.context().option(call.text(0)).value_or(""));
}

void quoted(Call& call) { call.give_text(sdk::in_quotes(call.text(0))); }

template <void (*Function)(Call&)>
void guarded(sqlite3_context* result, int count, sqlite3_value** arguments) {
  Call call(result, count, arguments);
  try {
    if (call.has(0)) Function(call);
  } catch (...) {
    call.context().failure = std::current_exception();
    sqlite3_result_error_code(result, SQLITE_ERROR);
  }
}

struct Definition {
  const char* name;
  int least_arguments, most_arguments;
  void (*function)(sqlite3_context*, int, sqlite3_value**);
};

constexpr Definition definitions[] = {
    {"number", 1, 1, guarded<number>},         {"duration", 1, 2, guarded<duration>},
    {"timestamp", 1, 2, guarded<timestamp>},   {"size", 1, 3, guarded<size>},
    {"capture", 2, 2, guarded<capture>},       {"regexp", 2, 2, guarded<regexp>},
    {"substitute", 3, 3, guarded<substitute>}, {"before", 2, 2, guarded<before>},
    {"after", 2, 2, guarded<after>},           {"has_column", 1, 1, guarded<has_column>},
    {"option", 1, 1, guarded<option>},         {"quoted", 1, 1, guarded<quoted>}};

}  // namespace

// None is declared deterministic, or SQLite would keep has_column()'s answer for the next file.
void define_functions(sqlite3* database, FunctionContext& context) {
  for (const Definition& each : definitions) {
    for (int count = each.least_arguments; count <= each.most_arguments; ++count) {
      sqlite3_create_function(database, each.name, count, SQLITE_UTF8, &context, each.function,
                              nullptr, nullptr);
    }
  }
}

std::string unknown_function_message(std::string_view name) {
  Strings names;
  for (const Definition& each : definitions) names.emplace_back(each.name);
  const bool is_near = !sdk::nearest_word(name, names).empty();
  return sdk::unknown_word_message("function", name, names) + (is_near ? "" : ", or SQLite's own");
}

}  // namespace mapping
