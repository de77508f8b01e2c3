#include "hccl/advice.hpp"

#include <fmt/format.h>

namespace hccl {

namespace {

std::string imbalance_advice(const analyzer::sdk::Case& found) {
  const auto heavy = found.evidence.text("heavy").value_or("");
  if (found.evidence.number("heavy_resources") == 1) {
    return fmt::format(
        "Give {} less work: fewer layers if it is a pipeline stage, or else batches of the same "
        "length as its peers'. If its work is the same, check its NPU's frequency with npu-smi.",
        heavy);
  }
  return fmt::format(
      "If {} are a pipeline stage, move layers from it to a lighter one (--num-layer-list in "
      "MindSpeed-LLM, offset in MindFormers); the last stage also computes the loss. Otherwise "
      "even out their sequence lengths or experts' tokens.",
      heavy);
}

}  // namespace

std::string advise(const analyzer::sdk::Case& found) {
  if (found.kind == "slow_resource") {
    return fmt::format(
        "Compare {} with its peers in --report=parts. If it computes longer, check its NPU's "
        "frequency and temperature with npu-smi, and its share of the data. If it is free longer, "
        "check its host's data loading and CPU binding.",
        found.resource);
  }
  if (found.kind == "imbalance") return imbalance_advice(found);
  if (found.kind != "slow_link") return "";
  const std::string ends = fmt::format("{} and {}", found.evidence.text("link_from").value_or(""),
                                       found.evidence.text("link_to").value_or(""));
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
