#include "spark/model/plan_metrics.hpp"

#include <array>
#include <unordered_set>

#include "spark/application/arithmetic.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

// Each of these timers covers all of a plan node's work, so use the first that the node has.
// `duration` is the timer of fused operators, such as a WholeStageCodegen node.
constexpr std::array<std::string_view, 4> whole_timers{"exclusive time", "op time", "duration",
                                                       "scan time"};
// Otherwise these timers are added up. Other timers repeat one of these, or measure input waits.
constexpr std::array<std::string_view, 16> part_timers{"sort time",
                                                       "time in aggregation build",
                                                       "aggregation time",
                                                       "join time",
                                                       "time to build hash map",
                                                       "shuffle write time",
                                                       "fetch wait time",
                                                       "time to build",
                                                       "time to broadcast",
                                                       "concat batch time",
                                                       "task commit time",
                                                       "job commit time",
                                                       "write time",
                                                       "GPU time",
                                                       "time to run Python workers",
                                                       "time to execute Python workers"};

Figure sum_of(Figure a, Figure b) {
  return static_cast<std::int64_t>(
      std::min<Int128>(Int128{a.value_or(0)} + b.value_or(0), INT64_MAX));
}

bool is_operator(const Plan& plan, std::size_t element) {
  const auto node = plan.node_of(element);
  return node && !plan.nodes()[*node].is_cluster;
}

std::vector<std::size_t> inputs_of(const Plan& plan, std::size_t element,
                                   const std::vector<ElementMetrics>& all) {
  std::vector<std::size_t> inputs;
  for (const std::size_t child : plan.tree()[element].children) {
    if (is_operator(plan, child)) {
      inputs.push_back(child);
    } else {
      inputs.insert(inputs.end(), all[child].inputs.begin(), all[child].inputs.end());
    }
  }
  return inputs;
}

// Returns the sum of the inputs' rows, or nullopt if any input's count is unknown.
Figure rows_from(const std::vector<std::size_t>& inputs, const std::vector<ElementMetrics>& all) {
  Figure rows;
  for (const std::size_t input : inputs) {
    if (all[input].kind.role == "subquery") continue;
    if (!all[input].rows_out) return std::nullopt;
    rows = sum_of(rows, all[input].rows_out);
  }
  return rows;
}

}  // namespace

// An accumulator only grows, so its greatest value is its last. Old releases start from -1.
void PlanTotals::add(StageAttemptId stage, const std::vector<Accumulable>& accumulables) {
  for (const Accumulable& entry : accumulables) {
    if (entry.name && entry.name->starts_with("internal.metrics.")) continue;
    Total& total = totals_[entry.id];
    total.value = std::max(total.value, entry.value);
    if (total.stages.empty() || total.stages.back() != stage) total.stages.push_back(stage);
  }
}

void PlanTotals::add(const DriverAccumUpdates& driver) {
  for (const std::vector<std::int64_t>& pair : driver.updates) {
    if (pair.size() == 2) totals_[pair[0]].value = std::max(totals_[pair[0]].value, pair[1]);
  }
}

Figure PlanTotals::first_of(const PlanElement& element,
                            std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    for (const PlanMetric& metric : element.metrics) {
      if (const Total* total = metric.name == name ? total_of(metric) : nullptr)
        return total->value;
    }
  }
  return std::nullopt;
}

Figure PlanTotals::time_ns(const PlanElement& element) const {
  const auto sum_named = [&](std::span<const std::string_view> names) {
    Figure sum_ns;
    for (const PlanMetric& metric : element.metrics) {
      const Total* total = is_one_of(metric.name, names) ? total_of(metric) : nullptr;
      if (!total) continue;
      sum_ns = sum_of(sum_ns, metric.type == "nsTiming"
                                  ? total->value
                                  : to_ns(std::min(total->value, INT64_MAX / 1'000'000)));
    }
    return sum_ns;
  };
  for (const std::string_view& name : whole_timers) {
    if (const Figure own_ns = sum_named({&name, 1})) return own_ns;
  }
  const Figure parts_ns = sum_named(part_timers);
  // The first GPU releases have only "total time", which can include the time of the node's input.
  return parts_ns ? parts_ns : sum_named(std::array<std::string_view, 1>{"total time"});
}

void PlanTotals::measure(const PlanElement& element, const std::vector<ElementMetrics>& all,
                         ElementMetrics& stats) const {
  bool is_reported = false;
  for (const PlanMetric& metric : element.metrics) {
    const Total* total = total_of(metric);
    if (total) stats.stages.insert(stats.stages.end(), total->stages.begin(), total->stages.end());
    is_reported = is_reported || total;
  }
  std::ranges::sort(stats.stages);
  stats.stages.erase(std::unique(stats.stages.begin(), stats.stages.end()), stats.stages.end());
  const bool reads_source = stats.kind.role == "scan" || stats.kind.role == "cache";
  // If no task reported on the node, it ran in its input's last stage. Subqueries run separately.
  const bool has_run = is_reported || element.metrics.empty();
  if (stats.stages.empty() && has_run && !reads_source && stats.kind.role != "subquery" &&
      !stats.inputs.empty()) {
    const std::vector<StageAttemptId>& before = all[stats.inputs.front()].stages;
    if (!before.empty()) stats.stages = {before.back()};
  }

  stats.rows_in = reads_source ? first_of(element, {"rows scanned"}) : rows_from(stats.inputs, all);
  stats.rows_out = first_of(element, {"number of output rows", "output rows"});
  // A GPU shuffle counts batches as records, so only a plain Exchange qualifies. Its record count
  // is more accurate than its input's, which doubles when Spark samples the input for a sort.
  if (!stats.rows_out && element.name == "Exchange")
    stats.rows_out = first_of(element, {"shuffle records written"});
  if (!stats.rows_out && stats.kind.keeps_rows) stats.rows_out = stats.rows_in;
  // Tasks omit a count of 0.
  const bool counts_rows =
      std::ranges::count(element.metrics, "number of output rows", &PlanMetric::name) > 0;
  if (!stats.rows_out && counts_rows && is_reported && !stats.stages.empty()) stats.rows_out = 0;
  stats.time_ns = time_ns(element);
  stats.bytes = first_of(element, {"size of files read", "written output", "shuffle bytes written",
                                   "num bytes written", "data size", "data size (bytes)"});
  stats.files =
      first_of(element, {"number of files read", "files read", "number of written files"});
  stats.has_exclusive_timer = first_of(element, {"exclusive time", "op time"}).has_value();
  if (stats.kind.role == "exchange") {
    stats.memory_bytes =
        first_of(element, {"data size", "data size (bytes)", "num uncompressed bytes written"});
  } else if (stats.kind.role == "scan") {
    stats.partitions = first_of(element, {"number of partitions read", "partitions read"});
    // Spark 2 has no such metric.
    if (!stats.partitions) stats.partitions = whole_number(element.partition_count.value_or(""));
    stats.skipped_files = first_of(element, {"number of files pruned", "files pruned"});
  }
}

std::vector<ElementMetrics> PlanTotals::take(const Plan& plan) {
  const PlanTree& tree = plan.tree();
  std::vector<ElementMetrics> all(tree.size());
  for (std::size_t i = 0; i < tree.size(); ++i) {
    all[i].kind = is_operator(plan, i) ? kind_of(tree[i]) : NodeKind();
    all[i].inputs = inputs_of(plan, i, all);
    if (plan.node_of(i)) measure(tree[i], all, all[i]);
  }
  // Photon's plans repeat a reused subtree as extra nodes. Keep the copy's rows, but drop its time,
  // bytes and files, because the work was done only once.
  std::unordered_set<Id> claimed;
  for (const PlanNode& node : plan.nodes()) {
    const std::vector<PlanMetric>& metrics = tree[node.element].metrics;
    if (metrics.empty() || claimed.insert(metrics.front().accumulator).second) continue;
    ElementMetrics& copy = all[node.element];
    copy.stages.clear();
    copy.time_ns = copy.bytes = copy.files = std::nullopt;
  }
  for (const PlanElement& element : tree) {
    for (const PlanMetric& metric : element.metrics) totals_.erase(metric.accumulator);
  }
  return all;
}

}  // namespace spark
