#include "spark/log/accumulables.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "spark/text.hpp"

namespace spark {
namespace {

struct Renaming {
  std::string_view old_name;
  std::string_view new_name;
};

constexpr std::array renamings{
    Renaming{"number of files", "number of files read"},
    Renaming{"bytes of written output", "written output"},
    Renaming{"metadata time (ms)", "metadata time"},
    Renaming{"time to build (ms)", "time to build"},
    Renaming{"time to broadcast (ms)", "time to broadcast"},
    Renaming{"total time to update rows", "time to update"},
    Renaming{"total time to remove rows", "time to remove"},
    Renaming{"aggregate time", "time in aggregation build"},
    Renaming{"time in aggregation build total", "time in aggregation build"},
    Renaming{"time to build hash map total", "time to build hash map"},
    Renaming{"number of tasks fall-backed to sort-based aggregation",
             "number of sort fallback tasks"},
};

// In old logs, each of these names is followed by one of the legends below.
constexpr std::array renamings_with_legend{
    Renaming{"aggregate time total", "time in aggregation build"},
    Renaming{"spill size total", "spill size"},
    Renaming{"peak memory total", "peak memory"},
    Renaming{"duration total", "duration"},
    Renaming{"data size total", "data size"},
    Renaming{"sort time total", "sort time"},
    Renaming{"scan time total", "scan time"},
    Renaming{"avg hash probe", "avg hash probe bucket list iters"},
};

constexpr std::array<std::string_view, 3> legends{" (min, med, max)",
                                                  " (min, med, max (stageId: taskId))",
                                                  " (min, med, max (stageId (attemptId): taskId))"};

template <class Renamings>
std::optional<std::string_view> renamed(const Renamings& known, std::string_view name) {
  const auto found = std::ranges::find(known, name, &Renaming::old_name);
  return found == known.end() ? std::nullopt : std::optional(found->new_name);
}

// Parses H:MM:SS.fff into milliseconds. The hours and the decimals may have more digits.
std::optional<std::int64_t> timer_ms(std::string_view text) {
  constexpr std::size_t max_hour_digits = 9;
  constexpr std::string_view shape = ":59:59.9";  // with the greatest digit in each place
  const std::size_t colon = text.find_first_not_of("0123456789");
  if (colon == 0 || colon > max_hour_digits || text.size() - colon < shape.size()) return {};
  const std::string_view rest = text.substr(colon);
  for (std::size_t i = 0; i < rest.size(); ++i) {
    const char greatest = shape[std::min(i, shape.size() - 1)];
    const bool is_digit = greatest == '5' || greatest == '9';
    if (rest[i] > greatest || rest[i] < (is_digit ? '0' : greatest)) return {};
  }
  const auto number = [](std::string_view digits) { return whole_number(digits).value_or(0); };
  const std::int64_t minutes = number(text.substr(0, colon)) * 60 + number(rest.substr(1, 2));
  const std::int64_t seconds = minutes * 60 + number(rest.substr(4, 2));
  return seconds * 1000 + number((std::string(rest.substr(7)) + "00").substr(0, 3));
}

std::optional<std::int64_t> exact_bytes(std::string_view text) {
  constexpr std::string_view end = " bytes)";
  const std::size_t bracket = text.rfind('(');
  if (!text.ends_with(end) || bracket == std::string_view::npos) return std::nullopt;
  text.remove_suffix(end.size());
  return whole_number(text.substr(bracket + 1));
}

}  // namespace

std::int64_t accumulator_value(const analyzer::json::Value& value) {
  if (value.known_decimals == 0) return value.known_digits;
  const std::string_view text = value.text;
  if (const auto number = whole_number(text)) return *number;
  if (value.kind == analyzer::json::Kind::number) {
    // A JSON tool may have written 6 as 6.0, or a large integer with an exponent.
    const std::int64_t nearest = value.integer().value_or(0);
    return value.real() == static_cast<double>(nearest) ? nearest : 0;
  }
  if (const auto ms = timer_ms(text)) return *ms;
  return exact_bytes(text).value_or(0);
}

std::string_view current_metric_name(std::string_view name) {
  for (const std::string_view legend : legends) {
    if (!name.ends_with(legend)) continue;
    return renamed(renamings_with_legend, name.substr(0, name.size() - legend.size()))
        .value_or(name);
  }
  return renamed(renamings, name).value_or(name);
}

}  // namespace spark
