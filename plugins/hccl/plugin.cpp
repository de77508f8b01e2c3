// The entry points of the HCCL plugin. An operator on a rank is a task, its type is a group, and
// ranks and links are resources; model.hpp has the details. Files are streamed, those of
// different ranks in parallel. Only the ranks' matrices, and the transports of the databases that
// are being read, are held in memory.
#include <fmt/ranges.h>

#include "hccl/advice.hpp"
#include "hccl/merged_form.hpp"
#include "hccl/rank_folder.hpp"
#include "hccl/rank_form.hpp"
#include "hccl/selection.hpp"

namespace hccl {
namespace {

// Without a warning, an empty table would look like a job that did not communicate.
void warn_of_absent_files(const Profile& profile, Output& output) {
  const auto warn = [&](std::string_view cause, std::string_view detail) {
    output.warnings.warn({profile.input, {}, cause, detail});
  };
  if (profile.is_level0) {
    return warn("it has step times only", "communication is recorded at Level1 and Level2");
  }
  const bool by_rank = !profile.rank_files.empty() || profile.has_steps_by_rank();
  const auto lack_of = [&](std::string_view of_rank, std::string_view merged) -> std::string {
    const std::string_view file = by_rank ? of_rank : merged;
    if (profile.input.is_folder()) return fmt::format("it lacks a readable {} or its table", file);
    if (profile.is_lone_database) return "the database has no readable row of that kind";
    return fmt::format("a file is read alone; name its folder, or {}", file);
  };
  if (output.wants_records() && !profile.has_records()) {
    warn("no operator times", lack_of(rank_records_file, merged_records_file));
  }
  if (output.tables.wants_links() && !profile.has_matrix()) {
    warn("no matrix", lack_of(rank_matrix_file, merged_matrix_file));
  }
}

// The search for a slow rank compares operators, so it cannot blame or clear these ranks.
void warn_of_ranks_without_operators(const Profile& profile, Output& output) {
  constexpr std::size_t most_named = 8;
  if (!output.wants_records() || !profile.has_records()) return;
  std::vector<Rank> lacking;
  std::ranges::copy_if(output.ranks_with_steps, std::back_inserter(lacking),
                       [&](Rank rank) { return !output.ranks_with_operators.contains(rank); });
  if (lacking.empty()) return;
  const auto named = std::span(lacking).first(std::min(lacking.size(), most_named));
  const std::string detail =
      fmt::format("{} of {}: rank {}{}", lacking.size(), output.ranks_with_steps.size(),
                  fmt::join(named, ", "), named.size() < lacking.size() ? ", ..." : "");
  output.warnings.warn({profile.input, {}, "ranks have step times but no operators", detail, true});
}

void read_small_files(const Profile& profile, Tables& tables, sdk::Run& run) {
  Roles roles;
  for (const sdk::Entry& file : profile.group_files) {
    if (tables.wants_roles()) read_group_file(file, roles, run);
  }
  for (const sdk::Entry& file : profile.metadata) {
    read_metadata(file, roles, run);
    if (!tables.wants_roles()) break;  // all ranks have the same settings
  }
  if (tables.wants_roles()) tables.write_groups(roles);
}

void read_steps(const Profile& profile, Output& output, sdk::Run& run) {
  read_step_times(profile.step_files, run, [&](const StepTime& time) { output.add(time); });
  if (!profile.step_files.empty()) return;
  const bool is_lone_text = !profile.input.is_folder() && !profile.is_lone_database;
  run.mark_unavailable("step_time",
                       is_lone_text
                           ? "a file is read alone; name its folder"
                           : "it holds no step_trace_time.csv or StepTraceTime that can be read");
}

void set_terms(const sdk::Run& run) {
  run.set_attribute("task_noun", "operation");
  run.set_attribute("group_noun", "operator");
  run.set_attribute("blind_spots",
                    "which kernels ran between the operations, or why data was loaded slowly");
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  sdk::Run run = call.open_run();
  // The profiler writes its files when it stops.
  run.set_state(sdk::RunState::ended);
  set_terms(run);
  // These rules do not fit: one type of operator mixes messages of bytes and of gigabytes and
  // includes waiting for other ranks, and the gaps between operators are computing, not idle time.
  for (const char* kind : {"skew", "tiny_tasks", "idle"}) run.waive_rule(kind);
  const Profile profile(unit, run);
  Output output(call, profile.input, run);
  if (profile.merged_records && output.wants_records()) {
    read_merged(*profile.merged_records, output);
  }
  merge_ranks(profile, output);
  if (profile.merged_matrix && output.wants_links()) read_merged(*profile.merged_matrix, output);
  if (output.wants_steps()) read_steps(profile, output, run);
  read_small_files(profile, output.tables, run);
  warn_of_absent_files(profile, output);
  warn_of_ranks_without_operators(profile, output);

  sdk::RunInfo info = output.model ? output.model->finish() : sdk::RunInfo();
  info.clock = sdk::Clock::per_resource;
  run.describe(info);
}

sdk::Plugin describe() {
  return {
      .name = "hccl",
      .version = ANALYZER_VERSION,
      .vendor = "analyzer",
      .summary = "Ascend HCCL communication profiles; replaces MindStudio Insight's import",
      .usage =
          "INPUT is the folder of *_ascend_pt or *_ascend_ms folders that the profiler leaves, "
          "with text or database export. Level0 gives only step times. It may also be "
          "msprof-analyze's cluster_analysis_output, msprof's analysed PROF_* folders, or one "
          "JSON, CSV or .db file of those.",
      .reports = declared_reports(),
      .probe = probe,
      .parse = parse,
      .locate = select_profiles,
      .advise = advise,
      .probe_further = probe_further,
  };
}

}  // namespace
}  // namespace hccl

ANALYZER_PLUGIN(hccl::describe)
