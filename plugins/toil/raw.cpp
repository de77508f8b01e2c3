// Implements raw_layout() from classic.hpp: the JSON that `toil stats --raw` prints.
#include <fmt/format.h>

#include "toil/classic.hpp"
#include "toil/python.hpp"

namespace toil {
namespace {

// Pairs of a key and its value, which is already formatted as JSON.
using Members = std::vector<std::pair<std::string, std::string>>;

std::string object(const Members& members, std::size_t depth) {
  constexpr std::size_t indent = 4;
  std::string text;
  for (const auto& [key, value] : members) {
    text += fmt::format("{}\n{:{}}{}: {}", text.empty() ? "{" : ",", "", indent * (depth + 1),
                        python_json_string(key), value);
  }
  return members.empty() ? "{}" : fmt::format("{}\n{}}}", text, std::string(indent * depth, ' '));
}

std::string setting(const std::optional<std::string>& text) {
  return text ? python_json_string(*text) : "null";
}

Members members_of(const Aggregate& aggregate) {
  Members members{{"total_number", python_float(aggregate.count)},
                  {"name", python_json_string(aggregate.name)}};
  for (const Category category : categories) {
    for (const Field field : fields) {
      members.emplace_back(figure_key(field, category_names[category]),
                           python_float(aggregate.figures[category][field].value_or(0)));
    }
  }
  members.emplace_back("excess_cpu", std::to_string(aggregate.excess_cpu.value_or(0)));
  return members;
}

}  // namespace

std::string raw_layout(const Summary& summary) {
  Members jobs = members_of(summary.jobs);
  for (const Field field : {median, average, min, max}) {
    const double value = summary.jobs_per_worker[field].value_or(0);
    jobs.emplace_back(figure_key(field, per_worker_suffix),
                      field == average ? python_float(value) : fmt::format("{:.0f}", value));
  }
  Members types;
  for (const Aggregate& type : summary.job_types) {
    types.emplace_back(type.name, object(members_of(type), 2));
  }
  return object({{"total_run_time", python_float(summary.total_run_time_s)},
                 {"total_clock", python_float(summary.total_clock_s)},
                 {"batch_system", setting(summary.settings.batch_system)},
                 {"default_memory", setting(summary.settings.default_memory)},
                 {"default_cores", setting(summary.settings.default_cores)},
                 {"max_cores", setting(summary.settings.max_cores)},
                 {"worker", object(members_of(summary.workers), 1)},
                 {"jobs", object(jobs, 1)},
                 {"job_types", object(types, 1)},
                 {"name", python_json_string("collatedStatsTag")}},
                0);
}

}  // namespace toil
