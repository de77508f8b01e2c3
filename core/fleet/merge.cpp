#include "fleet/merge.hpp"

#include <unordered_map>

#include <fmt/format.h>

#include "compare/stable_keys.hpp"
#include "fleet/trends.hpp"
#include "fleet/waste.hpp"
#include "reports/price.hpp"

namespace analyzer::fleet {
namespace {

std::vector<Record*> in_order(std::deque<Record>& records) {
  std::vector<Record*> ordered;
  ordered.reserve(records.size());
  for (Record& record : records) ordered.push_back(&record);
  std::ranges::sort(ordered, [](const Record* a, const Record* b) {
    if (a->input != b->input) return natural_less(a->input, b->input);
    return std::tie(a->number, a->id) < std::tie(b->number, b->id);
  });
  return ordered;
}

// Keeps the fullest copy of each run, or the first of equal ones, and turns the others into errors.
void set_copies_aside(const std::vector<Record*>& records) {
  const auto fullness = [](const Record* record) {
    const auto& run = std::get<RunSummary>(record->content);
    return std::tuple(run.tasks, run.complete, run.outcome != Outcome::unknown, run.wall_ns);
  };
  std::unordered_map<std::string, const Record*> fullest;
  std::vector<std::pair<Record*, const Record* const*>> identified;
  for (Record* record : records) {
    const auto* run = std::get_if<RunSummary>(&record->content);
    if (!run || run->identity.empty()) continue;
    const Record*& kept = fullest.try_emplace(run->identity, record).first->second;
    if (fullness(record) > fullness(kept)) kept = record;
    identified.emplace_back(record, &kept);
  }
  for (const auto& [record, kept] : identified) {
    if (record == *kept) continue;
    record->content = Error{ErrorKind::unclaimed,
                            fmt::format("{}: it is a copy of the run in {}, which is counted there",
                                        record->input, (*kept)->input)};
  }
}

// Runs of one input get "#2" and so on.
std::vector<FleetRun> take_runs(const std::vector<Record*>& records) {
  std::vector<FleetRun> runs;
  runs.reserve(records.size());
  std::unordered_set<std::string_view> labels;
  std::map<std::string_view, int> repeats;
  for (Record* record : records) {
    auto* summary = std::get_if<RunSummary>(&record->content);
    if (!summary) continue;
    std::string label = record->input;
    while (labels.contains(label))
      label = fmt::format("{}#{}", record->input, 1 + ++repeats[record->input]);
    runs.push_back({std::move(label), record->plugin, std::move(*summary)});
    labels.insert(runs.back().label);
  }
  return runs;
}

Value hours_or_null(Amount ns) { return ns ? Value(hours_of(ns)) : Value(); }

Table runs_report(const std::vector<FleetRun>& runs, const std::vector<Job>& jobs,
                  const ReportOptions& options) {
  std::vector<std::string_view> job_names(runs.size());
  for (const Job& job : jobs) {
    for (const FleetRun* run : job.runs) job_names[run - runs.data()] = job.name;
  }
  TableBuilder table = start_report("runs", options.price);
  for (const FleetRun& each : runs) {
    const RunSummary& run = each.summary;
    const auto worst = std::ranges::max_element(run.losses, {}, &Loss::severity);
    table.add(
        {each.label, each.plugin, run.name, job_names[&each - runs.data()], name_of(run.outcome),
         run.complete, or_null(run.start_ns), or_null(run.wall_ns), or_null(run.tasks),
         or_null(run.failed), hours_or_null(run.slot_ns), hours_or_null(lost_slot_ns(run)),
         run.losses.empty() ? Value() : run.losses.front().kind,
         run.losses.empty() ? Value() : name_of(worst->severity), text_or_null(run.cause),
         run.warnings, text_or_null(run.warning)},
        price_of(options, run.slot_ns));
  }
  return std::move(table).finish();
}

// What could not be read comes first, as the stray files may be many.
Table errors_report(const std::vector<Record*>& records) {
  TableBuilder table = start_report("errors");
  for (const bool unclaimed : {false, true}) {
    for (const Record* record : records) {
      const auto* error = std::get_if<Error>(&record->content);
      if (!error || (error->kind == ErrorKind::unclaimed) != unclaimed) continue;
      table.add({record->input, name_of(error->kind), text_or_null(record->plugin), error->reason});
    }
  }
  return std::move(table).finish();
}

// Returns the tables `totals` and `plugins` of Result::fleet_facts.
std::vector<Table> totals_of(const std::vector<FleetRun>& runs, const std::vector<Record*>& records,
                             std::vector<std::pair<const char*, Value>> totals) {
  std::map<std::string, std::int64_t> by_plugin;
  std::int64_t failed = 0, incomplete = 0, unreadable = 0, unclaimed = 0;
  Int128 slot_ns = 0, lost_ns = 0;
  for (const auto& [label, plugin, run] : runs) {
    ++by_plugin[plugin];
    failed += run.outcome == Outcome::failed ? 1 : 0;
    incomplete += run.complete ? 0 : 1;
    slot_ns += run.slot_ns.value_or(0);
    lost_ns += lost_slot_ns(run).value_or(0);
  }
  for (const Record* record : records) {
    if (const auto* error = std::get_if<Error>(&record->content))
      ++(error->kind == ErrorKind::unclaimed ? unclaimed : unreadable);
  }
  totals.insert(totals.end(), {{"runs", std::ssize(runs)},
                               {"failed_runs", failed},
                               {"incomplete_runs", incomplete},
                               {"unreadable", unreadable},
                               {"unclaimed", unclaimed},
                               {"slot_hours", hours_of(slot_ns)},
                               {"lost_slot_hours", hours_of(lost_ns)}});

  TableBuilder plugins({{"plugin"}, count_column("runs")}, "plugins");
  for (const auto& [name, count] : by_plugin) plugins.add({name, count});
  std::vector<Column> columns;
  std::vector<Value> cells;
  for (const auto& [name, value] : totals) {
    columns.push_back({name, Type::real});
    cells.push_back(value);
  }
  TableBuilder row(columns, "totals");
  row.add(cells);
  return {std::move(row).finish(), std::move(plugins).finish()};
}

}  // namespace

void Merge::add_hosts(Record& record) {
  auto* run = std::get_if<RunSummary>(&record.content);
  if (!run) return;
  hosts_.add(record.input, *run);
  run->hosts = std::vector<HostShare>();  // most of a large run's summary
}

void Merge::add(Record record) {
  if (!ids_.insert(record.id).second) return;
  if (auto* run = std::get_if<RunSummary>(&record.content)) {
    for (GroupTime& group : run->groups) group.key = without_random_ids(std::move(group.key));
    // A run with an identity may turn out to be a copy, so finish() adds its hosts.
    if (run->identity.empty()) add_hosts(record);
  }
  records_.push_back(std::move(record));
}

Result Merge::finish(std::optional<double> price, double least_change,
                     const std::function<void(const Record&)>& on_record) && {
  const std::vector<Record*> records = in_order(records_);
  set_copies_aside(records);
  for (Record* record : records) {
    add_hosts(*record);
    if (on_record) on_record(*record);
  }
  const std::vector<FleetRun> runs = take_runs(records);
  const std::vector<Job> jobs = jobs_of(runs);
  Trends trends = trends_of(jobs, least_change);

  Result result{
      .tables = {runs_report(runs, jobs, {.price = price}), waste_report(jobs, {.price = price}),
                 trends.report, hosts_.report(), errors_report(records)},
      .fleet_facts = totals_of(runs, records,
                               {{"jobs", std::ssize(jobs)},
                                {"recurring_jobs", trends.recurring_jobs},
                                {"hosts", static_cast<std::int64_t>(hosts_.count())},
                                {"price", or_null(price)}})};
  result.fleet_facts.push_back(trends.wall_times);
  return result;
}

}  // namespace analyzer::fleet
