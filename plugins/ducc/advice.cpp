#include "ducc/advice.hpp"

#include <cmath>

#include <fmt/format.h>

namespace ducc {
namespace {

using analyzer::sdk::Case;

// Returns "--option (now 4)" if the history file has the value. DUCC 2 renamed the settings.
std::string option(const Case& found, std::string_view name, std::string_view setting,
                   std::string_view old_setting) {
  auto value = found.settings.text(setting);
  if (!value) value = found.settings.text(old_setting);
  return value ? fmt::format("{} (now {})", name, *value) : std::string(name);
}

std::string memory_option(const Case& found) {
  return option(found, "the GB of --process_memory_size", "memorySizeRequested", "shareMemorySize");
}

std::string idle_advice(const Case& found) {
  const std::string fewer =
      "lower " + option(found, "--process_deployments_max", "processesMax", "sharesMax");
  if (found.cause == "too_few_tasks") return "Make smaller work items, or " + fewer + ".";
  return "The collection reader may be too slow to feed the processes: let it hand out references, "
         "and read the data in the CAS multiplier. Or " +
         fewer + ".";
}

}  // namespace

std::string advise(const Case& found) {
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
    constexpr double bytes_per_gb = 1 << 30;
    return fmt::format(
        "Submit with --process_memory_size {:.0f}. DUCC rounds that up to whole shares.",
        std::ceil(found.evidence.number("suggested_bytes").value_or(0) / bytes_per_gb));
  }
  if (found.kind == "tiny_tasks") {
    return "Put many documents in each work item, and split it again in a CAS multiplier.";
  }
  return found.kind == "idle" ? idle_advice(found) : "";
}

}  // namespace ducc
