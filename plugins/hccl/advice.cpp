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

std::string late_rank_advice(const analyzer::sdk::Case& found) {
  const std::string_view reason = found.evidence.text("reason").value_or("");
  if (reason == "computing") {
    return fmt::format(
        "Give {} batches of the same length as its peers'. If they already are, check its NPU's "
        "frequency and temperature with npu-smi.",
        found.resource);
  }
  if (reason == "host") {
    return fmt::format(
        "Give the data loader of {} more workers, and bind its process to cores of its own "
        "(CPU_AFFINITY_CONF=1). Look for logging or saving that only this rank does.",
        found.resource);
  }
  return fmt::format(
      "Check the NPU of {} with npu-smi, its share of the data, and its host's data loader. No "
      "step times here show which of them is slow.",
      found.resource);
}

}  // namespace

std::string advise(const analyzer::sdk::Case& found) {
  if (found.kind == "slow_resource") return late_rank_advice(found);
  if (found.kind == "idle_device") {
    return "Give the data loader more workers, and bind each rank to cores of its own "
           "(CPU_AFFINITY_CONF=1). If the operators are short, use a larger micro-batch.";
  }
  if (found.kind == "pipeline_bubble") {
    return "In a pipeline, split each batch into more micro-batches, with a smaller "
           "--micro-batch-size or a larger --global-batch-size (micro_batch_num in MindFormers). "
           "If the stages compute for different times, move layers to the lighter ones.";
  }
  if (found.kind == "exposed_communication") {
    return "Overlap the gradients' exchange with the backward pass (--overlap-grad-reduce, or a "
           "lower bucket_cap_mb in DDP), or accumulate more micro-batches in a step. Keep a "
           "tensor-parallel group on one server.";
  }
  if (found.kind == "imbalance" && found.cause.empty()) return imbalance_advice(found);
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
