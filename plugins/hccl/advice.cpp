#include "advice.hpp"

#include <fmt/format.h>

namespace hccl {

std::string advise(const analyzer::sdk::Case& found) {
  if (found.kind == "slow_resource") {
    return fmt::format(
        "Compare {} with its peers in step_trace_time.csv. If it computes longer, check its NPU's "
        "frequency and temperature with npu-smi, and its share of the data. If it is free longer, "
        "check its host's data loading and CPU binding.",
        found.resource);
  }
  if (found.kind != "slow_link") return "";
  const std::string ends = fmt::format("{} and {}", found.evidence.text("from").value_or(""),
                                       found.evidence.text("to").value_or(""));
  if (found.evidence.text("transport") == "RDMA") {
    return fmt::format(
        "Check the NICs of {} with hccn_tool for link flaps, retransmissions and PFC "
        "pauses, then their optical modules and the switch ports between them.",
        ends);
  }
  return fmt::format(
      "Check the link between {} within their server with npu-smi, for lost lanes or "
      "errors, and whether other work shares their memory bandwidth.",
      ends);
}

}  // namespace hccl
