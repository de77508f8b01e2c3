#include "spark/options.hpp"

#include <array>
#include <chrono>

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {
namespace {

// A flag for a feature of NVIDIA's tool that this plugin does not support.
struct UnsupportedFlag {
  std::string_view name;
  std::string_view value_name;
  std::string_view instead;
};

constexpr std::string_view pictures_hint =
    "-o NAME.html draws the timeline and the plans on one page.";
constexpr std::string_view tuning_hint =
    "Use `analyzer tune LOG`, which writes the settings to change as a properties file.";
constexpr std::array unsupported_flags{
    UnsupportedFlag{"compare", "",
                    "Use `analyzer compare BASE NEW`, or --combined for one set of tables."},
    UnsupportedFlag{"generate-timeline", "", pictures_hint},
    UnsupportedFlag{"generate-dot", "", pictures_hint},
    UnsupportedFlag{"auto-tuner", "", tuning_hint},
    UnsupportedFlag{"worker-info", "PATH", tuning_hint},
    UnsupportedFlag{"driverlog", "PATH",
                    "Name the event log instead: reports and findings come from that."},
};

std::int64_t read_rows(std::string_view text) {
  const auto rows = whole_number(text);
  if (rows >= 0) return *rows;
  throw sdk::UsageError(fmt::format("--num-output-rows: '{}' is no whole number from 0 up", text));
}

Options::ByAge read_criteria(std::string_view text) {
  const auto count = whole_number(text.substr(0, text.find('-')));
  const auto order = text_after(text, "-");
  if (count < 1 || (order != "newest-filesystem" && order != "oldest-filesystem")) {
    throw sdk::UsageError(fmt::format(
        "--filter-criteria: '{}' is not like 10-newest-filesystem or 10-oldest-filesystem", text));
  }
  return {static_cast<std::size_t>(*count), order == "newest-filesystem"};
}

// Parses a period such as "3d", and returns the time that long ago in milliseconds since 1970.
std::int64_t read_period(std::string_view text) {
  using namespace std::chrono;
  constexpr std::int64_t most = 100'000'000;
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::int64_t count = whole_number(text.substr(0, digits)).value_or(0);
  const std::string_view unit = text.substr(digits);
  if (count < 1 || count > most || !is_one_of(unit, std::array{"min", "h", "d", "", "w", "m"})) {
    throw sdk::UsageError(fmt::format(
        "--start-app-time: '{}' is no period such as 3d; the units are min, h, d, w and m", text));
  }
  const auto now = floor<milliseconds>(system_clock::now());
  milliseconds period = days(count);
  if (unit == "min") period = minutes(count);
  if (unit == "h") period = hours(count);
  if (unit == "w") period = weeks(count);
  if (unit == "m") {
    constexpr std::int64_t months_to_before_spark = 12'000;
    const sys_days today = floor<days>(now);
    const auto then = year_month_day(today) - months(std::min(count, months_to_before_spark));
    period = today - (then.ok() ? sys_days(then) : sys_days(then.year() / then.month() / last));
  }
  return (now - period).time_since_epoch().count();
}

}  // namespace

std::vector<sdk::Option> declared_options() {
  std::vector<sdk::Option> options{
      {"combined", "", "", "",
       "Write one set of the profiler's tables for all applications, numbered by appIndex in the "
       "order of the inputs. With --output-directory, the files go to the folder combined.",
       ANALYZER_OPTION_OWN_OUTPUT_ONLY},
      {"csv", "", "", "",
       "Print the profiler's CSV for the reports that --report names. With --output-directory, "
       "write a CSV file for each table that has rows.",
       ANALYZER_OPTION_IMPLIES_CLASSIC},
      {"output-directory", "", "DIR", "",
       "Write profile.log and the profiler's other files to DIR/rapids_4_spark_profile/<appId>/, "
       "and print only what --report names. Two logs of the same application attempt are an error.",
       ANALYZER_OPTION_IMPLIES_CLASSIC | ANALYZER_OPTION_OUTPUT_PATH},
      {"print-plans", "", "", "",
       "Print each query's physical plan. With --output-directory, write the plans to "
       "planDescriptions.log.",
       ANALYZER_OPTION_IMPLIES_CLASSIC},
      {"output-sql-ids-aligned", "", "", "",
       "End profile.log with the SQL ids that are not Delta Lake's own.",
       ANALYZER_OPTION_OWN_OUTPUT_ONLY},
      {"num-output-rows", "", "N", "",
       "Set the N in profile.log's note \"only showing top N rows\". The default is 1000. As in "
       "the profiler, all rows are still shown.",
       ANALYZER_OPTION_OWN_OUTPUT_ONLY},
      {"match-event-logs", "", "TEXT", "",
       "Read only the logs whose file or folder name contains TEXT."},
      {"no-recursion", "", "", "",
       "Do not look in the subfolders of an INPUT. A rolling log counts as a subfolder."},
      {"filter-criteria", "", "N-newest-filesystem", "",
       "Read only the N logs that changed last, or with N-oldest-filesystem the N that changed "
       "first. This applies after --match-event-logs and before --start-app-time."},
      {"start-app-time", "", "PERIOD", "",
       "Read only the applications that started within this period, such as 3d. The units are min, "
       "h, d (the default), w and m (months)."},
  };
  for (const char* name : {"num-threads", "timeout", "platform"}) {
    options.push_back({.name = name, .value_name = "VALUE", .flags = ANALYZER_OPTION_IGNORED});
  }
  // NAMES_INPUT makes the host call the plugin even without an INPUT, so the user sees the refusal.
  for (const UnsupportedFlag& each : unsupported_flags) {
    options.push_back({.name = each.name,
                       .value_name = each.value_name,
                       .help = "This option of the profiler is not supported, and exits with 2.",
                       .flags = ANALYZER_OPTION_NAMES_INPUT});
  }
  return options;
}

Options read_options(const sdk::Call& call) {
  const auto given = [&](std::string_view name) { return call.option(name).has_value(); };
  for (const UnsupportedFlag& each : unsupported_flags) {
    if (!given(each.name)) continue;
    throw sdk::UsageError(fmt::format("--{} is a part of NVIDIA's tool that is not supported. {}",
                                      each.name, each.instead));
  }
  Options options{.csv = given("csv"),
                  .combined = given("combined"),
                  .aligned_ids = given("output-sql-ids-aligned"),
                  .print_plans = given("print-plans"),
                  .writes_folder = given("output-directory"),
                  .recursive = !given("no-recursion")};
  if (const auto text = call.option("num-output-rows")) options.rows_shown = read_rows(*text);
  if (const auto text = call.option("match-event-logs")) options.name_part = *text;
  if (const auto text = call.option("filter-criteria")) options.by_age = read_criteria(*text);
  if (const auto text = call.option("start-app-time")) {
    options.started_since_ms = read_period(*text);
  }
  return options;
}

}  // namespace spark
