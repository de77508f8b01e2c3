#include "fleet/summary.hpp"

#include <xxhash.h>

#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/secrets.hpp"
#include "base/unicode.hpp"
#include "reports/price.hpp"
#include "reports/timeline.hpp"

namespace analyzer::fleet {
namespace {

constexpr std::size_t most_groups = 5;
constexpr std::size_t longest_text = 600;

// A cause may be a whole stack trace.
std::string brief(std::string_view text) {
  if (text.size() <= longest_text) return std::string(text);
  std::size_t end = longest_text;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) --end;
  return std::string(text.substr(0, end)) + "…";
}

Amount amount_in(const Row& row, std::string_view column) {
  return optional_of<std::int64_t>(row[column]);
}

Amount sum_of(Amount a, Amount b) {
  return a && b ? Amount(clamp_to_int64(Int128{*a} + *b)) : std::max(a, b);
}

Amount slot_ns_of(const Finding& finding, Amount of_run) {
  // A saved result has only the share.
  if (finding.core_ns || !finding.share || !of_run) return finding.core_ns;
  return round_to_int64(*finding.share * static_cast<double>(*of_run));
}

std::vector<Loss> losses_of(const RunResult& run, Amount of_run) {
  std::vector<Loss> losses;
  for (const Finding& finding : run.findings) {
    if (finding.severity == Severity::info) continue;
    const std::string kind = brief(finding.kind);
    auto loss = std::ranges::find(losses, kind, &Loss::kind);
    if (loss == losses.end()) {
      loss = losses.insert(
          loss, {.kind = kind, .message = brief(finding.message), .advice = brief(finding.advice)});
    }
    loss->severity = std::max(loss->severity, finding.severity);
    loss->slot_ns = std::min(sum_of(loss->slot_ns, slot_ns_of(finding, of_run)), of_run);
  }
  std::ranges::stable_sort(losses, std::greater(), &Loss::slot_ns);
  return losses;
}

bool is_named_by_path(const RunInfo& info) {
  const std::filesystem::path path(info.input);
  const std::string last = (path.has_filename() ? path : path.parent_path()).filename();
  return last == "." || last == ".." || info.name == last;
}

std::vector<GroupTime> costliest_groups(const RunResult& run) {
  std::vector<GroupTime> groups;
  const auto add_from = [&](std::string_view report, std::string_view column) {
    const Table* table = run.report(report);
    if (!table) return;
    table->for_each_row([&](Row group) {
      if (groups.size() == most_groups) return;
      // One that holds them all is no part.
      if (report == "breakdown" && group.integer("total_ns") >= groups[0].total_ns) return;
      groups.push_back({brief(group.text(column)), group.integer("total_ns")});
    });
  };
  add_from("groups", "key");
  // Where a format has one group for all tasks, only its parts tell one job from another.
  if (groups.size() == 1 && is_named_by_path(run.info)) add_from("breakdown", "group");
  return groups;
}

// A rank or a worker of one run is not that of another, so only these count.
class Machines {
 public:
  explicit Machines(const std::vector<Row>& resources) {
    for (const Row& each : resources) by_name_[each.text("resource")] = &each;
  }

  // The resource or its nearest parent that is a machine, as one of which nothing is said is
  // taken to be. Empty if there is none.
  std::string_view under(std::string_view name) const {
    static const Strings kinds{"host", "machine", "node"};
    // The bound ends a circle of parents.
    for (std::size_t steps = 0; !name.empty() && steps <= by_name_.size(); ++steps) {
      const auto known = by_name_.find(name);
      if (known == by_name_.end()) return name;
      const std::string_view kind = known->second->text("kind");
      const std::string_view parent = known->second->text("parent");
      if (contains(kinds, kind) || (kind.empty() && parent.empty())) return name;
      name = parent;
    }
    return {};
  }

 private:
  std::map<std::string_view, const Row*> by_name_;
};

Amount percent_of_peers(const Finding& finding) {
  const Fact* fact = find_named(finding.evidence, "times_peers");
  if (finding.kind != "slow_resource" || !fact || !finding.resource) return std::nullopt;
  const auto times = number_of(fact->view());
  return times ? Amount(round_to_int64(*times * 100)) : std::nullopt;
}

std::vector<HostShare> hosts_of(const RunResult& run, Amount of_run) {
  const Table* table = run.report("resources");
  if (!table) return {};
  const std::vector<Row> resources = table->rows();
  const Machines machines(resources);
  std::map<std::string_view, HostShare> by_name;
  for (const Row& each : resources) {
    const std::string_view machine = machines.under(each.text("resource"));
    if (machine.empty() || each.integer("count") <= 0) continue;
    HostShare& host = by_name[machine];
    host.tasks = *sum_of(host.tasks, each.integer("count"));
    host.failed = *sum_of(host.failed, each.integer("failed"));
  }
  for (const Finding& finding : run.findings) {
    const Amount percent = percent_of_peers(finding);
    const auto host = percent ? by_name.find(machines.under(*finding.resource)) : by_name.end();
    if (host == by_name.end()) continue;
    host->second.percent_of_peers = std::max(host->second.percent_of_peers, percent);
    host->second.lost_slot_ns = sum_of(host->second.lost_slot_ns, slot_ns_of(finding, of_run));
  }
  std::vector<HostShare> hosts;
  for (auto& [name, host] : by_name) {
    host.name = name;
    hosts.push_back(std::move(host));
  }
  return hosts;
}

std::string attribute_of(const RunInfo& info, const std::string& name) {
  const auto found = info.attributes.find(name);
  return found == info.attributes.end() ? "" : found->second;
}

void name_run(const RunInfo& info, RunSummary& summary) {
  const std::string description = attribute_of(info, "description");
  summary.name = brief(is_named_by_path(info) && !description.empty() ? description : info.name);
  summary.job_key = brief(attribute_of(info, "job_key"));
  summary.named_by_path = is_named_by_path(info) && description.empty() && summary.job_key.empty();
  // Ids recur between clusters, but not with the same start.
  if (const std::string id = attribute_of(info, "run_id"); !id.empty()) {
    summary.identity = id_of({info.plugin, id, std::to_string(summary.start_ns.value_or(0))});
  }
}

}  // namespace

RunSummary summary_of(const RunResult& run) {
  const Row overview = run.overview();
  const OptionalInt128 paid_ns =
      paid_core_ns(run.info, amount_in(overview, "held_core_ns"), amount_in(overview, "core_ns"));
  const Amount slot_ns = paid_ns ? Amount(clamp_to_int64(*paid_ns)) : std::nullopt;
  RunSummary summary{.restarted = run.info.attributes.contains("restarts"),
                     .complete = run.info.complete,
                     .outcome = run.info.outcome,
                     .cause = brief(run.info.cause),
                     .start_ns = run.info.clock == Clock::relative
                                     ? std::nullopt
                                     : amount_in(overview, "start_ns"),
                     .wall_ns = amount_in(overview, "wall_ns"),
                     .tasks = amount_in(overview, "tasks"),
                     .failed = amount_in(overview, "failed"),
                     .slot_ns = slot_ns,
                     .warnings = std::ssize(run.warnings),
                     .warning = run.warnings.empty() ? "" : brief(run.warnings.front()),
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

Amount lost_slot_ns(const RunSummary& run) {
  Amount lost = 0;
  for (const Loss& loss : run.losses) lost = sum_of(lost, loss.slot_ns);
  return std::min(lost, run.slot_ns);
}

}  // namespace analyzer::fleet
