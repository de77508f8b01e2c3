#include "pytorch/advice.hpp"

#include <fmt/format.h>

namespace pytorch {
namespace {

namespace sdk = analyzer::sdk;

bool runs_on_devices(const sdk::Case& found) { return !found.run_attributes.text("free_phrase"); }

const char* hardware_check(const sdk::Case& found) {
  return runs_on_devices(found) ? "its GPU's clock and temperature with nvidia-smi or amd-smi"
                                : "what else runs on its cores";
}

std::string late_rank_advice(const sdk::Case& found) {
  const std::string_view reason = found.evidence.text("reason").value_or("");
  if (reason == "data_loading") {
    return fmt::format(
        "Raise num_workers of the DataLoader on {}, so that it prepares batches during the step. "
        "If its peers have as many workers, check its storage and the size of its samples.",
        found.resource);
  }
  if (reason == "computing") {
    return fmt::format(
        "Give {} batches of the same length as its peers'. If they already are, check {}.",
        found.resource, hardware_check(found));
  }
  if (reason != "host") return "";
  return fmt::format(
      "Look for work that only {} does, such as logging, saving or loading data without a "
      "DataLoader. If there is none, check what else runs on its cores.",
      found.resource);
}

std::string idle_device_advice(const sdk::Case& found) {
  if (found.cause == "data_loading") {
    return "Raise num_workers of the DataLoader, so that it prepares batches during the step. If "
           "the workers already fill the cores, decode and resize the samples ahead of time.";
  }
  if (found.cause == "copies") {
    return "See the copies' direction in --report=breakdown. If most are batches that go to the "
           "device (HtoD), give the DataLoader pin_memory=True and copy with non_blocking=True. "
           "Otherwise keep more tensors on the device, or copy them on a stream of their own.";
  }
  if (found.cause == "pause" || !runs_on_devices(found)) {
    return "Load data through a DataLoader with workers, and move logging out of the loop. Profile "
           "with with_stack=True to see which Python functions take the time.";
  }
  return "Launch fewer and larger kernels, with a larger batch, torch.compile or CUDA graphs. "
         "Remove .item() and other waits for the device from the loop.";
}

std::string exposed_communication_advice(const sdk::Case& found) {
  if (found.group == "all_gather" || found.group == "reduce_scatter") {
    return "With FSDP, shard each layer on its own, so that the next is gathered while this one "
           "computes. A larger micro-batch gives each gather more computing to hide behind.";
  }
  if (found.group == "all_to_all") {
    return "Keep the ranks that exchange tokens or embeddings on one server, and start the "
           "exchange with async_op=True ahead of computing that does not need it.";
  }
  if (found.group != "all_reduce") return "";
  return "With DDP, lower bucket_cap_mb so that gradients leave during the backward pass. If that "
         "pass is too short to hide them, accumulate several micro-batches under no_sync(). Keep "
         "a tensor-parallel group on one server.";
}

std::string imbalance_advice(const sdk::Case& found) {
  if (found.evidence.text("reason") == "data_loading") {
    return "Raise num_workers and prefetch_factor of the DataLoader, so that it stays ahead when a "
           "batch is slow to read.";
  }
  const auto heavy = found.evidence.text("heavy");
  if (!heavy) return "";
  std::string fix = fmt::format(
      "If the work of {} is a pipeline stage, move layers from it to a lighter one. Otherwise even "
      "out the batches' lengths or the experts' tokens.",
      *heavy);
  if (found.evidence.number("heavy_resources") != 1) return fix;
  return fmt::format("{} If its work is the same, check {}.", fix, hardware_check(found));
}

}  // namespace

std::string advise(const sdk::Case& found) {
  if (found.kind == "slow_resource") return late_rank_advice(found);
  if (found.kind == "idle_device") return idle_device_advice(found);
  if (found.kind == "exposed_communication") return exposed_communication_advice(found);
  if (found.kind == "pipeline_bubble") {
    return "In a pipeline, split each batch into more micro-batches (the schedule's "
           "n_microbatches), at least four for each stage. If the stages compute for different "
           "times, move layers to the lighter ones.";
  }
  return found.kind == "imbalance" ? imbalance_advice(found) : "";
}

}  // namespace pytorch
