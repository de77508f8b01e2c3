// Selects, rounds and classifies a rank's events as Meta's Holistic Trace Analysis (HTA) does.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

enum class KernelType : std::uint8_t { computation, communication, memory, none };

// HTA rounds starts up and ends down to whole microseconds, so a short event can last -1.
struct HtaEvent {
  Interval time_us;
  const StreamEvent* source;
  KernelType type;
};

struct HtaRank {
  const RankTrace* trace;
  std::vector<HtaEvent> events;  // in order of start, and never empty
};

std::int64_t rounded_up_us(std::int64_t time_ns);

// HTA leaves out the last step unless it is asked not to, because that step is often cut short.
std::vector<HtaRank> hta_ranks(const RankTraces& ranks, bool includes_last_step);

}  // namespace pytorch
