#include "store/percentiles.hpp"

#include <sqlite3.h>

#include <cmath>

namespace analyzer {
namespace {

// On x86-64 and 64-bit Arm, a long double holds every integer and every real exactly.
struct Sample {
  std::vector<long double> values;
  bool has_reals = false;
  double percent = 50;
  std::optional<long double> result;  // cached, as a window asks again for each row
};

// SQLite keeps a zeroed pointer for each use of an aggregate.
Sample*& sample_of(sqlite3_context* context) {
  void* memory = sqlite3_aggregate_context(context, sizeof(void*));
  if (!memory) throw std::bad_alloc();
  return *static_cast<Sample**>(memory);
}

std::optional<long double> numeric_argument(sqlite3_value* value) {
  switch (sqlite3_value_numeric_type(value)) {
    case SQLITE_NULL:
      return std::nullopt;
    case SQLITE_INTEGER:
      return sqlite3_value_int64(value);
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    default:
      throw std::invalid_argument("median and percentile take numbers, and got a text");
  }
}

void add_value(sqlite3_context* context, int count, sqlite3_value** arguments) {
  Sample*& sample = sample_of(context);
  const bool is_first = sample == nullptr;
  if (is_first) sample = new Sample;
  if (count == 2) {
    const auto percent = static_cast<double>(numeric_argument(arguments[1]).value_or(-1));
    if (percent < 0 || percent > 100 || (!is_first && percent != sample->percent)) {
      throw std::invalid_argument("percentile(X, P) takes one P, from 0 to 100");
    }
    sample->percent = percent;
    if (percent > 0 && percent < 1) *static_cast<bool*>(sqlite3_user_data(context)) = true;
  }
  if (const auto number = numeric_argument(arguments[0])) {
    sample->values.push_back(*number);
    sample->has_reals = sample->has_reals || sqlite3_value_type(arguments[0]) == SQLITE_FLOAT;
    sample->result.reset();
  }
}

void remove_value(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  Sample& sample = *sample_of(context);
  const auto found = std::ranges::find(sample.values, numeric_argument(arguments[0]));
  if (found == sample.values.end()) return;
  *found = sample.values.back();
  sample.values.pop_back();
  sample.result.reset();
}

void return_percentile(sqlite3_context* context) {
  Sample* sample = sample_of(context);
  if (!sample || sample->values.empty()) return;
  if (!sample->result) {
    // A percent such as 99.9 is inexact as a double, and must not push a whole rank up by one.
    constexpr double slack = 1e-7;
    const double rank =
        std::ceil(sample->percent * static_cast<double>(sample->values.size()) / 100 - slack);
    const auto element = sample->values.begin() + std::max(std::lround(rank), 1L) - 1;
    std::ranges::nth_element(sample->values, element);
    sample->result = *element;
  }
  sample->has_reals ? sqlite3_result_double(context, static_cast<double>(*sample->result))
                    : sqlite3_result_int64(context, static_cast<sqlite3_int64>(*sample->result));
}

void return_and_free(sqlite3_context* context) {
  const std::unique_ptr<Sample> owner(sample_of(context));
  return_percentile(context);
}

// No exception may pass through SQLite.
template <auto Function, class... Arguments>
void guarded_step(sqlite3_context* context, Arguments... arguments) {
  try {
    Function(context, arguments...);
  } catch (const std::exception& error) {
    sqlite3_result_error(context, error.what(), -1);
  }
}

}  // namespace

void add_percentile_functions(const Database& database, bool& saw_fraction) {
  for (const auto& [name, arguments] : {std::pair("median", 1), std::pair("percentile", 2)}) {
    if (sqlite3_create_window_function(
            database.handle(), name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC, &saw_fraction,
            guarded_step<add_value>, guarded_step<return_and_free>, guarded_step<return_percentile>,
            guarded_step<remove_value>, nullptr) != SQLITE_OK) {
      throw SqlError(database.handle());
    }
  }
}

}  // namespace analyzer
