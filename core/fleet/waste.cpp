#include "fleet/waste.hpp"

#include <map>

#include "reports/price.hpp"

namespace analyzer::fleet {
namespace {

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

}  // namespace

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

}  // namespace analyzer::fleet
