// The entry points of the pytorch plugin, which reads the traces of PyTorch's profiler. The traces
// of all the ranks form one run, and model.hpp says how they map onto the common model.
#include "pytorch/advice.hpp"
#include "pytorch/collectives.hpp"
#include "pytorch/gaps.hpp"
#include "pytorch/hta_reports.hpp"
#include "pytorch/model.hpp"
#include "pytorch/ranks.hpp"
#include "pytorch/selection.hpp"
#include "pytorch/steps.hpp"

namespace pytorch {
namespace {

void set_terms(const RankTraces& ranks, const sdk::Run& run) {
  const bool has_device = std::ranges::any_of(ranks, &RankTrace::has_device_events);
  const char* kernel = has_device ? "kernel" : "operator";
  run.set_attribute("task_noun", has_collectives(ranks) ? "collective" : "call");
  run.set_attribute("group_noun", has_collectives(ranks) ? "operation" : kernel);
  if (!has_device) {
    run.set_attribute("free_phrase", "outside PyTorch's operators");
    // An operator that is written in Python can wait for a collective without a trace of it.
    run.set_attribute("compute_time_includes_waits", "yes");
  }
  run.set_attribute("blind_spots", std::string("how well each ") + kernel + " uses the hardware");
}

void set_settings(const DistributedInfo& info, const sdk::Run& run) {
  if (!info.backend.empty()) run.set_setting("backend", info.backend);
  if (info.world_size) run.set_setting("world_size", std::to_string(*info.world_size));
  if (!info.nccl_version.empty()) run.set_setting("nccl_version", info.nccl_version);
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  sdk::Run run = call.open_run();
  // The profiler writes a trace when it stops.
  run.set_state(sdk::RunState::ended);
  RankTraces ranks = read_ranks(unit, run);
  warn_of_gaps(unit.front(), ranks, run);
  set_terms(ranks, run);
  set_settings(ranks.front().info, run);
  // These rules do not fit: one operation mixes messages of all sizes and includes waiting for
  // other ranks, and the gaps between collectives are computing, not idle time.
  for (const char* kind : {"skew", "tiny_tasks", "idle"}) run.waive_rule(kind);
  // One kernel runs on inputs of different sizes, so a stream with longer calls is not slow.
  if (!has_collectives(ranks)) run.waive_rule("slow_resource");

  write_hta_reports(call, ranks, run);
  if (call.wants_report("collectives")) write_collectives(ranks, run);
  if (call.wants_report("step_time")) write_step_time(ranks, run);
  sdk::RunInfo info = call.wants_events() ? add_events(ranks, run) : sdk::RunInfo();
  info.clock = sdk::Clock::per_resource;
  run.describe(info);
}

sdk::Plugin describe() {
  std::vector<sdk::Report> reports{
      {"collectives", "Each collective on each rank, with its size and bandwidth"},
      {"step_time", "How long each rank computed, communicated and was free in each step"}};
  std::ranges::copy(hta_reports(), std::back_inserter(reports));
  return {
      .name = "pytorch",
      .version = ANALYZER_VERSION,
      .vendor = "analyzer",
      .summary = "PyTorch profiler traces; replaces Holistic Trace Analysis's breakdowns",
      .usage =
          "INPUT is a folder or an archive with the trace that torch.profiler wrote for each rank, "
          "or one such trace. The traces may be compressed, and may have any names.",
      .options = {{.name = last_step_option,
                   .help = "Count the last step in Holistic Trace Analysis's reports, which leave "
                           "it out by default."}},
      .reports = reports,
      .probe = probe,
      .parse = parse,
      .locate = gather_ranks,
      .advise = advise,
  };
}

}  // namespace
}  // namespace pytorch

ANALYZER_PLUGIN(pytorch::describe)
