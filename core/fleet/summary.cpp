#include "fleet/summary.hpp"

#include <xxhash.h>

#include <map>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/secrets.hpp"
#include "base/unicode.hpp"
#include "model/job_name.hpp"
#include "reports/price.hpp"
#include "tuning/run_tuning.hpp"

namespace analyzer::fleet {
namespace {

constexpr std::size_t max_groups = 5;
constexpr std::size_t max_text_bytes = 600;

// Cuts a long text at a character boundary. A cause may be a whole stack trace.
std::string truncated(std::string_view text) {
  if (text.size() <= max_text_bytes) return std::string(text);
  std::size_t end = max_text_bytes;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) --end;
  return std::string(text.substr(0, end)) + "…";
}

Amount amount_in(const Row& row, std::string_view column) {
  return optional_of<std::int64_t>(row[column]);
}

Amount sum_of(Amount a, Amount b) {
  return a && b ? Amount(clamp_to_int64(Int128{*a} + *b)) : std::max(a, b);
}

Amount slot_ns_of(const Finding& finding, Amount run_slot_ns) {
  // A saved result has only the share.
  if (finding.core_ns || !finding.share || !run_slot_ns) return finding.core_ns;
  return round_to_int64(*finding.share * static_cast<double>(*run_slot_ns));
}

std::vector<Loss> losses_of(const RunResult& run, Amount run_slot_ns) {
  std::vector<Loss> losses;
  for (const Finding& finding : run.findings) {
    if (finding.severity == Severity::info) continue;
    const std::string kind = truncated(finding.kind);
    auto loss = std::ranges::find(losses, kind, &Loss::kind);
    if (loss == losses.end()) {
      loss =
          losses.insert(loss, {.kind = kind,
                               .message = truncated(describe_finding(finding, terms_of(run.info))),
                               .advice = truncated(finding.advice)});
    }
    loss->severity = std::max(loss->severity, finding.severity);
    loss->slot_ns = std::min(sum_of(loss->slot_ns, slot_ns_of(finding, run_slot_ns)), run_slot_ns);
  }
  std::ranges::stable_sort(losses, std::greater(), &Loss::slot_ns);
  return losses;
}

std::vector<GroupTime> costliest_groups(const RunResult& run) {
  std::vector<GroupTime> groups;
  const auto add_from = [&](std::string_view report, std::string_view column) {
    const Table* table = run.report(report);
    if (!table) return;
    table->for_each_row([&](Row group) {
      if (groups.size() == max_groups) return;
      // Skip a group that holds all the task time, since it is not a part.
      if (report == "breakdown" && group.integer("total_ns") >= groups[0].total_ns) return;
      groups.push_back({truncated(group.text(column)), group.integer("total_ns")});
    });
  };
  add_from("groups", "key");
  // If a format has one group for all tasks, only its parts tell one job from another.
  if (groups.size() == 1 && is_named_by_path(run.info)) add_from("breakdown", "group");
  return groups;
}

// Returns the resource or its nearest ancestor that is a machine or undescribed, or else an empty
// string. Ranks and workers do not count, since they are not the same from run to run.
std::string_view machine_of(std::string_view name,
                            const std::map<std::string_view, Row>& resources) {
  static const Strings kinds{"host", "machine", "node"};
  // The bound stops the loop if the parents form a cycle.
  for (std::size_t steps = 0; !name.empty() && steps <= resources.size(); ++steps) {
    const auto known = resources.find(name);
    if (known == resources.end()) return name;
    const std::string_view kind = known->second.text("kind");
    const std::string_view parent = known->second.text("parent");
    if (contains(kinds, kind) || (kind.empty() && parent.empty())) return name;
    name = parent;
  }
  return {};
}

Amount percent_of_peers(const Finding& finding) {
  const Fact* fact = find_named(finding.evidence, "times_peers");
  if (finding.kind != "slow_resource" || !fact || !finding.resource) return std::nullopt;
  const auto times = number_of(fact->view());
  return times ? Amount(round_to_int64(*times * 100)) : std::nullopt;
}

std::vector<HostShare> hosts_of(const RunResult& run, Amount run_slot_ns) {
  const Table* table = run.report("resources");
  if (!table) return {};
  const std::vector<Row> rows = table->rows();
  std::map<std::string_view, Row> resources;
  for (const Row& each : rows) resources[each.text("resource")] = each;
  std::map<std::string_view, HostShare> by_name;
  for (const Row& each : rows) {
    const std::string_view machine = machine_of(each.text("resource"), resources);
    if (machine.empty() || each.integer("count") <= 0) continue;
    HostShare& host = by_name[machine];
    host.tasks = *sum_of(host.tasks, each.integer("count"));
    host.failed = *sum_of(host.failed, each.integer("failed"));
  }
  for (const Finding& finding : run.findings) {
    const Amount percent = percent_of_peers(finding);
    if (!percent) continue;
    const auto host = by_name.find(machine_of(*finding.resource, resources));
    if (host == by_name.end()) continue;
    host->second.percent_of_peers = std::max(host->second.percent_of_peers, percent);
    host->second.lost_slot_ns = sum_of(host->second.lost_slot_ns, slot_ns_of(finding, run_slot_ns));
  }
  std::vector<HostShare> hosts;
  for (auto& [name, host] : by_name) {
    host.name = name;
    hosts.push_back(std::move(host));
  }
  return hosts;
}

void name_run(const RunInfo& info, RunSummary& summary) {
  const std::string description = info.attribute("description");
  summary.name =
      truncated(is_named_by_path(info) && !description.empty() ? description : info.name);
  summary.job_key = truncated(info.attribute("job_key"));
  summary.named_by_path = is_named_by_path(info) && description.empty() && summary.job_key.empty();
  // Ids recur between clusters, but not with the same start.
  if (const std::string id = info.attribute("run_id"); !id.empty()) {
    summary.identity = id_of({info.plugin, id, std::to_string(summary.start_ns.value_or(0))});
  }
}

}  // namespace

RunSummary summary_of(const RunResult& run) {
  const Row overview = run.overview();
  const OptionalInt128 paid_ns =
      paid_core_ns(run.info, amount_in(overview, "held_core_ns"), amount_in(overview, "core_ns"));
  const Amount slot_ns = paid_ns ? Amount(clamp_to_int64(*paid_ns)) : std::nullopt;
  RunSummary summary{
      .restarted = run.info.attributes.contains("restarts"),
      .complete = run.info.complete,
      .outcome = run.info.outcome,
      .cause = truncated(run.info.cause),
      .start_ns =
          run.info.clock == Clock::relative ? std::nullopt : amount_in(overview, "start_ns"),
      .wall_ns = run.info.has_independent_tasks() ? std::nullopt : amount_in(overview, "wall_ns"),
      .tasks = amount_in(overview, "tasks"),
      .failed = amount_in(overview, "failed"),
      .slot_ns = slot_ns,
      .warnings = std::ssize(run.warnings),
      .warning = run.warnings.empty() ? "" : truncated(run.warnings.front()),
      .losses = losses_of(run, slot_ns),
      .groups = costliest_groups(run),
      .hosts = hosts_of(run, slot_ns)};
  name_run(run.info, summary);
  return summary;
}

Record error_record(const std::string& input, ErrorKind kind, std::string reason,
                    const std::string& plugin) {
  reason = masked(with_path(input, reason));
  return {.id = id_of({input, plugin, std::string(name_of(kind)), reason}),
          .input = decode_utf8(masked(input)),
          .plugin = plugin,
          .content = Error{kind, decode_utf8(reason)}};
}

std::string id_of(const Strings& parts) {
  const std::string all = join(parts, std::string_view("\0", 1));
  return fmt::format("{:016x}", XXH3_64bits(all.data(), all.size()));
}

// The sum is too high where findings overlap, hence the cap.
Amount lost_slot_ns(const RunSummary& run) {
  Amount lost = 0;
  for (const Loss& loss : run.losses) lost = sum_of(lost, loss.slot_ns);
  return std::min(lost, run.slot_ns);
}

}  // namespace analyzer::fleet
