// The Toil plugin's entry point. It reads a job store or saved `toil stats --raw` output.
// model.hpp says how a workflow maps onto the common model.
#include "toil/advice.hpp"
#include "toil/classic.hpp"
#include "toil/model.hpp"
#include "toil/reports.hpp"
#include "toil/requests_file.hpp"
#include "toil/saved.hpp"
#include "toil/store.hpp"

namespace toil {
namespace {

int probe(const sdk::Entry& entry) {
  if (!entry.is_folder()) return recognise_saved(entry);
  return find_store(entry) ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_NONE;
}

std::optional<std::string> resolve(std::string_view locator) {
  constexpr std::string_view file_scheme = "file:";
  if (locator.starts_with(file_scheme)) return std::string(locator.substr(file_scheme.size()));
  if (!locator.starts_with("aws:") && !locator.starts_with("google:")) return std::nullopt;
  throw sdk::Error("a cloud job store is never contacted. Save its figures with `toil stats " +
                   std::string(locator) + " --raw > stats.json`, then run `analyzer stats.json`");
}

void write_summary(const sdk::Call& call, const Summary& summary, const Options& options,
                   sdk::Run& run) {
  if (!call.wants_classic()) return write_summary_reports(call, summary, options, run);
  const std::string layout = options.raw ? raw_layout(summary) : text_layout(summary, options);
  if (call.option("outputFile")) run.write_classic_file("outputFile", "", layout);
  run.write_classic(layout + "\n");
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  const Options options = read_options(call);
  const sdk::Entry& input = unit.front();
  sdk::Run run = call.open_run();
  // This rule does not apply, since a worker is a process on an unknown host.
  run.waive_rule("slow_resource");
  if (!input.is_folder()) {
    run.set_state(sdk::RunState::ended);
    const Summary saved = read_saved(input, run);
    mark_record_reports_unavailable(run);
    if (call.wants_events()) write_model(saved, run);
    return write_summary(call, saved, options, run);
  }

  const auto layout = find_store(input);
  if (!layout) {
    throw input.error(
        "it is no Toil job store: it has neither files/shared/config.pickle nor stats "
        "files under stats/");
  }
  const Store store = read_store(*layout, input, call.wants_report("messages"), run);
  run.set_state(store.state);
  if (call.wants_events()) write_model(store, run);
  write_record_reports(call, store, run);
  if (call.wants_classic() || wants_summary_reports(call)) {
    write_summary(call, summarise(store), options, run);
  }
}

sdk::Plugin describe() {
  return {
      .name = "toil",
      .version = ANALYZER_VERSION,
      .vendor = "analyzer",
      .summary = "Toil job stores; replaces toil stats",
      .usage =
          "INPUT is a file job store (with or without file: in front), its stats folder, an "
          "archive of one, or saved output of `toil stats LOCATOR --raw`, which is the way "
          "to read a cloud job store.\n"
          "Run the workflow with --stats, so that Toil keeps the store. --format=classic "
          "prints what `toil stats` does. The store is never changed.",
      .has_classic = true,
      .options = declared_options(),
      .reports = declared_reports(),
      .probe = probe,
      .parse = parse,
      .resolve = resolve,
      .advise = advise,
      .owns = belongs_to_store,
      .write_settings = write_requests,
  };
}

}  // namespace
}  // namespace toil

ANALYZER_PLUGIN(toil::describe)
