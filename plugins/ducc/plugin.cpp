// The entry points of the DUCC plugin.
#include "ducc/advice.hpp"
#include "ducc/classic.hpp"
#include "ducc/gaps.hpp"
#include "ducc/model.hpp"
#include "ducc/order.hpp"
#include "ducc/reports.hpp"
#include "ducc/selection.hpp"

namespace ducc {
namespace {

int probe(const sdk::Entry& entry) {
  if (entry.is_folder()) {
    return JobFolder(entry).is_of_one_job() ? ANALYZER_CONFIDENCE_CERTAIN
                                            : ANALYZER_CONFIDENCE_NONE;
  }
  if (!File(entry).problem) return ANALYZER_CONFIDENCE_LIKELY;
  // Claim a bad file that has one of DUCC's names, so that the user learns what is wrong with it.
  const bool by_name = is_named_like_statistics(entry) || is_named_like_history(entry);
  return by_name ? ANALYZER_CONFIDENCE_WEAK : ANALYZER_CONFIDENCE_NONE;
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  Options options(call);
  sdk::Run run = call.open_run();
  Job job = read_job(call, unit, options, run);
  warn_of_gaps(job, unit.front(), options, run);
  // The folder's name gives the id. describe_run() replaces it if there is a history file.
  const std::string_view id = job_id_in(unit.front().name());
  if (unit.front().is_folder() && sdk::whole_number(id)) run.set_attribute("run_id", id);
  describe_run(job, run);
  if (call.wants_events()) add_to_model(job, unit.front(), run);

  if (options.summary) sort_summary(job.summary, options.sort_key);
  if (options.workitems) sort_work_items(job.items, options.sort_key);
  options.classic ? write_classic(job, options, run) : write_tables(job, options, run);
}

sdk::Plugin describe() {
  return {
      .name = "ducc",
      .version = ANALYZER_VERSION,
      .vendor = "analyzer",
      .summary = "Apache UIMA DUCC job statistics; replaces DuccPerfStats",
      .usage =
          "INPUT is a job's folder in the log directory, any one of its work-item or summary "
          "files, its history file ($DUCC_HOME/history/jobs/ID.dwj), or a folder of many. "
          "--format=classic prints what ducc_perf_stats does.",
      .has_classic = true,
      .options = declared_options(),
      .reports = declared_reports(),
      .probe = probe,
      .parse = parse,
      .locate = select_jobs,
      .advise = advise,
      .owns = belongs_to_job,
  };
}

}  // namespace
}  // namespace ducc

ANALYZER_PLUGIN(ducc::describe)
