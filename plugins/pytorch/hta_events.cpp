#include "pytorch/hta_events.hpp"

#include <set>

namespace pytorch {
namespace {

std::int64_t rounded_down_us(std::int64_t time_ns) {
  return time_ns / 1000 - (time_ns % 1000 < 0 ? 1 : 0);
}

KernelType type_by_name(std::string_view name) {
  const auto starts_with_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return name.starts_with(word); });
  };
  const auto contains_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return sdk::contains(name, word); });
  };
  if (starts_with_any({"nccl", "hip", "hccl"}) || contains_any({"ncclKernel"}))
    return KernelType::communication;
  if (starts_with_any({"Memcpy", "Memset", "dma"})) return KernelType::memory;
  if (contains_any({"Memcpy", "Memset", "dma", "Sync"}) || starts_with_any({"Stream Wait Event"}))
    return KernelType::none;
  return KernelType::computation;
}

bool has_several_steps(const RankTraces& ranks) {
  std::set<std::int64_t> numbers;
  for (const RankTrace& rank : ranks) {
    for (const Step& step : rank.steps) numbers.insert(step.number);
  }
  return numbers.size() > 1;
}

}  // namespace

std::int64_t rounded_up_us(std::int64_t time_ns) { return -rounded_down_us(-time_ns); }

std::vector<HtaRank> hta_ranks(const RankTraces& ranks, bool includes_last_step) {
  const bool needs_launch = has_several_steps(ranks);
  std::vector<HtaRank> selected;
  for (const RankTrace& rank : ranks) {
    const std::int64_t cut_off_us = includes_last_step || rank.steps.empty()
                                        ? INT64_MAX
                                        : rounded_up_us(rank.steps.back().time.start);
    std::vector<KernelType> types;
    for (const std::string& name : rank.texts) types.push_back(type_by_name(name));
    std::vector<HtaEvent> events;
    for (const StreamEvent& each : rank.stream_events) {
      if (each.stream < 0) continue;
      if (needs_launch && (!each.has_launch() || rounded_up_us(each.launch_ns) >= cut_off_us))
        continue;
      // HTA goes by the name alone, and so takes RCCL's generic kernel for computing.
      const bool is_collective = each.activity == StreamEvent::Activity::collective;
      events.push_back({{rounded_up_us(each.time.start), rounded_down_us(each.time.end)},
                        &each,
                        is_collective ? KernelType::communication : types[each.name]});
    }
    if (!events.empty()) selected.push_back({&rank, std::move(events)});
  }
  return selected;
}

}  // namespace pytorch
