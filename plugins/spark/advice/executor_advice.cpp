// Words the advice on executors that are idle, slow or lost. Spark refuses to start with several of
// these settings unless their preconditions hold; see ExecutorAllocationManager.validateSettings().
#include "spark/advice/executor_advice.hpp"

#include <fmt/format.h>

#include "spark/advice/memory_advice.hpp"
#include "spark/advice/wording.hpp"

namespace spark {
namespace {

bool has_shuffle_service(const AdviceContext& context) {
  return context.is_on("spark.shuffle.service.enabled", false);
}

// Kubernetes has no external shuffle service, and Databricks manages its own.
bool can_install_shuffle_service(const AdviceContext& context) {
  return context.platform() == Platform::yarn || context.platform() == Platform::other;
}

std::string turn_on_dynamic_allocation(const AdviceContext& given) {
  const bool needs_service = !has_shuffle_service(given) && given.version() < Version(3, 0);
  if (needs_service && !can_install_shuffle_service(given)) return "";
  // Without the service, no executor would start, and a file cannot install it.
  const AdviceContext context = given.suggesting_if(!needs_service);
  std::vector<std::string> changes{context.turned_on(conf::dynamic_allocation)};
  if (needs_service) {
    changes.emplace_back("spark.shuffle.service.enabled=true");
  } else if (!has_shuffle_service(context) &&
             !context.is_on(conf::shuffle_tracking.name, context.version() >= Version(3, 4))) {
    changes.push_back(context.turned_on(conf::shuffle_tracking));
  }
  // The fixed number of executors becomes the initial number, which may not exceed the maximum.
  // Without a maximum, the job could take the whole cluster.
  const double executors =
      std::max(context.value(conf::executors), context.run_figure("executors"));
  if (executors > context.value(conf::max_executors))
    changes.push_back(context.assigned(conf::max_executors, executors));
  return fmt::format("To give idle executors back, {}set {}.",
                     needs_service ? "install the shuffle service on every node, and then " : "",
                     listed(changes));
}

}  // namespace

std::string release_idle_executors(const AdviceContext& given) {
  // Dynamic allocation gives an executor back only after it has been idle for this long.
  const double timeout_ns = conf::idle_timeout.by_default;
  const double gap_ns = given.finding.evidence.number("longest_ns").value_or(timeout_ns);
  // After a gap that is only a little longer, starting the executors again costs what was saved.
  const AdviceContext context = given.suggesting_if(gap_ns >= 2 * timeout_ns);
  // A barrier stage fails under dynamic allocation, and a stream needs its executors again at once.
  if (context.is_local() || context.has_barrier_stage() || context.run_has("streaming") ||
      context.is_on("spark.streaming.dynamicAllocation.enabled", false))
    return "";
  if (gap_ns < timeout_ns) return "";
  if (context.platform() == Platform::databricks) {
    return context.setting("spark.databricks.clusterUsageTags.clusterScalingType") == "fixed_size"
               ? "To give idle workers back, turn on the cluster's autoscaling."
               : "";
  }
  if (!context.allocates_dynamically()) return turn_on_dynamic_allocation(context);
  if (context.value(conf::min_executors) > 1)
    return fmt::format("To give idle executors back, lower {}.",
                       context.moved(conf::min_executors, 1));
  // With the default timeout, the executors that stayed were holding cached data or shuffle files.
  if (context.value(conf::idle_timeout) <= timeout_ns) return "";
  return fmt::format("To give idle executors back sooner, lower {}.",
                     context.moved(conf::idle_timeout, timeout_ns));
}

// Spark never starts a second copy of a barrier task, nor any on the host of the first.
std::string speculate_on_slow_tasks(const AdviceContext& context) {
  if (context.is_local() || context.has_barrier_stage() ||
      context.is_on(conf::speculation.name, false))
    return "";
  const bool is_safe_and_useful =
      context.run_figure("hosts") > 1 && !context.run_has("may_write_outside");
  return fmt::format("If the tasks are safe to run twice, set {}.",
                     context.suggesting_if(is_safe_and_useful).turned_on(conf::speculation));
}

// Without the service on its node, an executor fails to register and the job never runs.
std::string keep_shuffle_files_of_lost_executors(const AdviceContext& context) {
  if (has_shuffle_service(context) || !can_install_shuffle_service(context)) return "";
  return "If their hosts stayed up, install the shuffle service on every node, and only then set "
         "spark.shuffle.service.enabled=true.";
}

// The shuffle service is no help here, since it goes with the node.
std::string move_data_off_reclaimed_nodes(const AdviceContext& context) {
  if (context.version() < Version(3, 1) || context.platform() == Platform::yarn) return "";
  std::vector<std::string> changes;
  const auto require = [&](const Setting& flag, bool by_default) {
    if (!context.is_on(flag.name, by_default)) changes.push_back(context.turned_on(flag));
  };
  require(conf::decommission, false);
  require(conf::move_blocks, false);
  require(conf::move_shuffle_blocks, context.version() >= Version(3, 4));
  return changes.empty() ? "" : "To save their shuffle files, set " + listed(changes) + ".";
}

std::string slow_resource_advice(const AdviceContext& context) {
  const Case& finding = context.finding;
  if (finding.evidence.number("gc_ns"))
    return "Its heap is too full. Cache less, or " + more_heap_per_task(context) + ".";
  return sentences(
      fmt::format("Check the host {} for other load, swapping or a failing disk, and take it out "
                  "of the cluster if it stays slow.",
                  finding.evidence.text("parent").value_or(finding.resource)),
      speculate_on_slow_tasks(context));
}

}  // namespace spark
