#include "pytorch/gaps.hpp"

#include <fmt/format.h>

#include "pytorch/model.hpp"

namespace pytorch {
namespace {

bool share_no_step(const RankTrace& a, const RankTrace& b) {
  return !a.steps.empty() && !b.steps.empty() &&
         (a.steps.back().number < b.steps.front().number ||
          b.steps.back().number < a.steps.front().number);
}

void warn_of_odd_ranks(const RankTraces& ranks, sdk::Run& run) {
  const RankTrace& first = ranks.front();
  const bool has_devices = std::ranges::any_of(ranks, &RankTrace::has_device_events);
  for (const RankTrace& each : ranks) {
    const sdk::Figure own_size = each.info.world_size, first_size = first.info.world_size;
    if (own_size && first_size && own_size != first_size) {
      run.warn({each.file,
                {},
                "the traces are of different jobs; give each job a folder of its own",
                fmt::format("this job has {} ranks, and that of rank {} has {}", *own_size,
                            first.rank(), *first_size)});
    } else if (share_no_step(each, first)) {
      run.warn({each.file,
                {},
                "the ranks recorded different steps, so their collectives cannot be paired",
                fmt::format("rank {} begins with step {}, and rank {} with step {}", each.rank(),
                            each.steps.front().number, first.rank(), first.steps.front().number),
                true});
    }
    if (has_devices && !each.has_device_events)
      run.warn({each.file,
                {},
                "it has no device events, so the diagnosis leaves out its steps",
                {},
                true});
  }
}

// Two ranks can only be in the same group.
bool is_pairing_a_guess(const RankTraces& ranks) {
  const auto names_no_group = [](const Collective& each) { return each.group == 0; };
  const std::vector<Collective>& collectives = ranks.front().collectives;
  return ranks.size() > 2 && ranks.front().info.process_groups > 1 && !collectives.empty() &&
         std::ranges::all_of(collectives, names_no_group);
}

}  // namespace

void warn_of_gaps(const sdk::Entry& input, const RankTraces& ranks, sdk::Run& run) {
  const DistributedInfo& info = ranks.front().info;
  const std::int64_t world_size = info.world_size.value_or(1);
  warn_of_odd_ranks(ranks, run);
  if (is_pairing_a_guess(ranks)) {
    run.warn({input,
              {},
              "the job has several process groups, but its collectives name none",
              "ranks that do not communicate may be compared"});
  }
  if (world_size <= 1) return;
  if (std::ssize(ranks) < world_size) {
    run.warn({input,
              {},
              "some ranks have no trace here, so waiting for them counts as communication",
              fmt::format("read {} of {} ranks", ranks.size(), world_size)});
  }
  if (has_collectives(ranks)) return;
  if (info.backend == "nccl" && std::ranges::none_of(ranks, &RankTrace::has_device_events)) {
    run.warn({input,
              {},
              "the devices were not recorded",
              "add ProfilerActivity.CUDA to the profiler's activities"});
  } else {
    run.warn({input,
              {},
              "the job has several ranks, but no collective was found",
              "a library's own kernels for communication, such as DeepEP's or vLLM's, count as "
              "computing"});
  }
}

}  // namespace pytorch
