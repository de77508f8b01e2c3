#include "fleet/merge.hpp"

#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "compare/matching.hpp"
#include "fleet/trends.hpp"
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

// Keeps the most complete copy of each run (the first in a tie), and turns the rest into errors.
void reject_copies(const std::vector<Record*>& records) {
  const auto completeness = [](const Record* record) {
    const auto& run = std::get<RunSummary>(record->content);
    return std::tuple(run.tasks, run.complete, run.outcome != Outcome::unknown, run.wall_ns);
  };
  std::unordered_map<std::string, const Record*> most_complete;
  std::vector<std::pair<Record*, const Record* const*>> identified;
  for (Record* record : records) {
    const auto* run = std::get_if<RunSummary>(&record->content);
    if (!run || run->identity.empty()) continue;
    const Record*& kept = most_complete.try_emplace(run->identity, record).first->second;
    if (completeness(record) > completeness(kept)) kept = record;
    identified.emplace_back(record, &kept);
  }
  for (const auto& [record, kept] : identified) {
    if (record == *kept) continue;
    record->content = Error{ErrorKind::unclaimed,
                            fmt::format("{}: it is a copy of the run in {}, which is counted there",
                                        record->input, (*kept)->input)};
  }
}

// Moves the runs out of the records. Further runs of one input are labelled "#2" and so on.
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

// One kind of finding, over all the runs of a job.
struct Cause {
  Int128 lost_ns = 0;
  std::int64_t runs = 0;
  const FleetRun* worst_run = nullptr;
  const Loss* worst = nullptr;
};

struct Waste {
  const Job* job;
  Int128 slot_ns = 0, lost_ns = 0;
  Cause cause;  // the costliest
};

Waste waste_of(const Job& job) {
  Waste waste{&job};
  std::map<std::string_view, Cause> causes;
  for (const FleetRun* run : job.runs) {
    waste.slot_ns += run->summary.slot_ns.value_or(0);
    waste.lost_ns += lost_slot_ns(run->summary).value_or(0);
    for (const Loss& loss : run->summary.losses) {
      Cause& cause = causes[loss.kind];
      cause.lost_ns += loss.slot_ns.value_or(0);
      ++cause.runs;
      if (cause.worst && loss.slot_ns < cause.worst->slot_ns) continue;
      cause.worst = &loss;
      cause.worst_run = run;
    }
  }
  for (const auto& [kind, cause] : causes) {
    if (!waste.cause.worst || cause.lost_ns > waste.cause.lost_ns) waste.cause = cause;
  }
  return waste;
}

// Lists the jobs that lost any slot time, worst first.
Table waste_report(const std::vector<Job>& jobs, const ReportOptions& options) {
  std::vector<Waste> ranked;
  for (const Job& job : jobs) {
    if (const Waste waste = waste_of(job); waste.lost_ns > 0) ranked.push_back(waste);
  }
  std::ranges::stable_sort(ranked, std::greater(), &Waste::lost_ns);
  TableBuilder table = start_report("waste", options.price);
  for (const auto& [job, slot_ns, lost_ns, cause] : ranked) {
    table.add({job->name, job->plugin, std::ssize(job->runs), hours_of(slot_ns), hours_of(lost_ns),
               ratio(lost_ns, slot_ns), cause.worst->kind, cause.runs, hours_of(cause.lost_ns),
               cause.worst_run->label, cause.worst->message, text_or_null(cause.worst->advice)},
              price_of(options, lost_ns));
  }
  return std::move(table).finish();
}

// Lists unreadable inputs before unclaimed files, of which there may be many.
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
  run->hosts = std::vector<HostShare>();  // frees most of a large run's summary
}

bool Merge::add(Record record) {
  if (!ids_.insert(record.id).second) return false;
  if (auto* run = std::get_if<RunSummary>(&record.content)) {
    for (GroupTime& group : run->groups) group.key = without_random_ids(std::move(group.key));
    // A run with an identity may turn out to be a copy, so finish() adds its hosts.
    if (run->identity.empty()) add_hosts(record);
  }
  records_.push_back(std::move(record));
  return true;
}

Result Merge::finish(std::optional<double> price, double min_change,
                     const std::function<void(const Record&)>& on_record) && {
  const std::vector<Record*> records = in_order(records_);
  reject_copies(records);
  for (Record* record : records) {
    add_hosts(*record);
    if (on_record) on_record(*record);
  }
  const std::vector<FleetRun> runs = take_runs(records);
  const std::vector<Job> jobs = jobs_of(runs);
  Trends trends = trends_of(jobs, min_change);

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
