// The entry points of the DUCC plugin. model.hpp says how a job maps onto the common model.
#include <fmt/format.h>

#include "ducc/job_properties.hpp"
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

void set_terms(const sdk::Run& run) {
  run.set_attribute("task_noun", "work item");
  run.set_attribute("slot_noun", "thread");
  run.set_attribute("coordinator_noun", "job driver");
  run.set_attribute(
      "blind_spots",
      "the size of the documents, or which annotator a slow work item spent its time in");
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  Options options(call);
  sdk::Run run = call.open_run();
  set_terms(run);
  Job job = read_job(call, unit, options, run);
  // The folder's name gives the id. describe_run() replaces it if there is a history file.
  const std::string_view id = job_id_in(unit.front().name());
  if (unit.front().is_folder() && sdk::whole_number(id)) run.set_attribute("run_id", id);
  describe_run(job, run);
  run.set_attribute("requests", "memory, time");
  if (!job.history) {
    run.set_attribute("tuning_needs",
                      "Only the job's history file records its memory. Set DUCC_HOME, "
                      "or add --plugin=ducc --ducc-home=DIR.");
  }
  if (call.wants_events()) add_to_model(job, unit.front(), run);

  if (options.summary) sort_summary(job.summary, options.sort_key);
  if (options.workitems) sort_work_items(job.items, options.sort_key);
  options.classic ? write_classic(job, options, run) : write_tables(job, options, run);
}

// Returns "--option (now 4)" if the history file has the value. DUCC 2 renamed the settings.
std::string with_value(const sdk::Case& found, std::string_view name, std::string_view setting,
                       std::string_view old_setting) {
  auto value = found.settings.text(setting);
  if (!value) value = found.settings.text(old_setting);
  return value ? fmt::format("{} (now {})", name, *value) : std::string(name);
}

std::string memory_option(const sdk::Case& found) {
  return with_value(found, "the GB of --process_memory_size", "memorySizeRequested",
                    "shareMemorySize");
}

std::string idle_advice(const sdk::Case& found) {
  const std::string fewer =
      "lower " + with_value(found, "--process_deployments_max", "processesMax", "sharesMax");
  if (found.cause == "too_few_tasks") return "Make smaller work items, or " + fewer + ".";
  return "The collection reader may be too slow to feed the processes: let it hand out references, "
         "and read the data in the CAS multiplier. Or " +
         fewer + ".";
}

std::string advise(const sdk::Case& found) {
  if (found.kind == "skew") {
    return "Split the large documents, or have the collection reader hand them out first. "
           "--report=slowest lists their ids.";
  }
  if (found.kind == "slow_resource") {
    return fmt::format(
        "See the node's swap, page faults and GC in --report=processes. If it swaps, raise {}; "
        "otherwise have it taken out with vary_off.",
        memory_option(found));
  }
  if (found.kind == "failures") {
    return "The driver's log has each item's error. --report=workitems lists the items, and "
           "--report=processes tells crashes from preemption.";
  }
  if (found.kind == "gc") {
    return fmt::format("Raise -Xmx in --process_jvm_args, and {} with it.", memory_option(found));
  }
  if (found.kind == "overprovisioned") {
    return fmt::format(
        "Submit with --process_memory_size {:.0f}. DUCC rounds that up to whole shares.",
        whole_gigabytes(found.evidence.number("suggested_bytes").value_or(0)));
  }
  if (found.kind == "tiny_tasks") {
    return "Put many documents in each work item, and split it again in a CAS multiplier.";
  }
  return found.kind == "idle" ? idle_advice(found) : "";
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
      .write_settings = write_job_properties,
  };
}

}  // namespace
}  // namespace ducc

ANALYZER_PLUGIN(ducc::describe)
