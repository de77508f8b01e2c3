#include "ducc/options.hpp"

#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ducc/order.hpp"

namespace ducc {
namespace {

// If several reports are wanted, the key must be valid for at least one of them.
void check_sort_key(const Options& options) {
  std::vector<std::string_view> keys;
  // DuccPerfStats checks the key for `processes` too, and then ignores it.
  const bool by_item = options.workitems || options.wants_history();
  if (options.summary || !by_item) keys.assign(summary_keys.begin(), summary_keys.end());
  if (by_item || !options.summary) keys.insert(keys.end(), item_keys.begin(), item_keys.end());
  if (options.sort_key.empty() || sdk::is_one_of(options.sort_key, keys)) return;
  throw sdk::UsageError(fmt::format("--sort: '{}' is no key of this report; use one of {}",
                                    options.sort_key, fmt::join(keys, ", ")));
}

}  // namespace

std::vector<sdk::Option> declared_options() {
  return {
      {.name = "job",
       .value_name = "ID",
       .help = "Read the folder ID in the log directory, and this job's history file. With an "
               "INPUT, pick one of its jobs, or give a renamed folder its id.",
       .flags = ANALYZER_OPTION_NAMES_INPUT},
      {.name = "directory",
       .value_name = "DIR",
       .help = "Look for the folder of --job in DIR. The default is the current folder.",
       .flags = ANALYZER_OPTION_NAMES_INPUT},
      {.name = "ducc-home",
       .value_name = "DIR",
       .help = "Read the history file from DIR/history/jobs/ID.dwj. The default is $DUCC_HOME."},
      {.name = "sort",
       .value_name = "KEY",
       .help = "Sort summary by total (the default), max, min, items or name. Sort workitems by "
               "seq (the default), id, state, qtime, ptime, node or pid. The keys total, max, "
               "items, qtime and ptime put the largest first.",
       .flags = ANALYZER_OPTION_OWN_OUTPUT_ONLY},
      {.name = "csv",
       .help = "Print the classic layout with tabs and no quotes. The default report is summary. "
               "For commas, use --format=csv.",
       .flags = ANALYZER_OPTION_IMPLIES_CLASSIC},
      {.name = "now",
       .value_name = "MS",
       .help = "Time unfinished work up to MS, in milliseconds since 1970. By default, a work item "
               "runs to the latest time in any record, and a process to the job's end."}};
}

Options::Options(const sdk::Call& call)
    : summary(call.wants_report("summary")),
      workitems(call.wants_report("workitems")),
      processes(call.wants_report("processes")),
      job(call.wants_report("job")),
      classic(call.wants_classic()),
      tabs(call.option("csv").has_value()),
      log_folder(call.option("directory")),
      ducc_home(call.option("ducc-home")),
      job_folder(call.option("job")),
      sort_key(call.option("sort").value_or("")) {
  summary = summary || (classic && !workitems && !processes);
  shows_items = workitems || (call.wants_events() && !summary && !wants_history());
  if (job_folder) {
    const std::string path = job_folder->substr(0, job_folder->find_last_not_of('/') + 1);
    job_id = path.substr(path.rfind('/') + 1);
  }
  if (const char* home = std::getenv("DUCC_HOME"); !ducc_home && home && *home) ducc_home = home;
  if (log_folder && !job_id) throw sdk::UsageError("--directory needs --job");
  if (const auto now = call.option("now")) {
    now_ms = sdk::whole_number(*now);
    if (!now_ms || *now_ms < 0 || *now_ms > max_time_ms) {
      throw sdk::UsageError(fmt::format("--now: '{}' is no time in milliseconds since 1970", *now));
    }
  }
  check_sort_key(*this);
}

}  // namespace ducc
