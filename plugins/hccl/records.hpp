// The records in the profiler's files. As there, times are milliseconds and sizes MB (10^6 bytes).
// Any number may be NaN or infinite. A missing time is NaN, and any other missing number is 0.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <analyzer/sdk.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hccl {

namespace sdk = analyzer::sdk;

using Rank = std::int64_t;

// "(0, 8)" or "p2p". The text is shared, because in a large job it can take many kB.
using RankSet = std::shared_ptr<const std::string>;

inline RankSet rank_set_of(std::vector<Rank> ranks) {
  std::ranges::sort(ranks);
  return std::make_shared<const std::string>(fmt::format("({})", fmt::join(ranks, ", ")));
}

constexpr std::string_view total_name = "Total Op Info";

// `name` is the name or the type of an operator.
inline bool is_point_to_point(std::string_view name) {
  const std::string lower = sdk::lower_case(name);
  return sdk::contains(lower, "send") || sdk::contains(lower, "recv") ||
         sdk::contains(lower, "receive");
}

// One call of a collective or point-to-point operator. In a matrix, it may summarise many calls.
struct Operator {
  bool is_total() const { return name == total_name; }
  bool operator==(const Operator&) const = default;

  RankSet rank_set;  // null in a rank's own file, until RankSets supplies it
  bool in_p2p_section = false;
  std::int64_t step = 0;
  std::string name;
  std::string suffix;  // names the communicator
};

struct Timing {
  sdk::Figure start_ns;
  double elapse_ms = NAN;
  double transit_ms = NAN;
  double wait_ms = NAN;
  double synchronization_ms = NAN;
  double idle_ms = NAN;
  double wait_ratio = 0;
  double synchronization_ratio = 0;
};

struct Packets {
  double size_mb = 0;
  double count = 0;
  double time_ms = 0;
};

struct Transport {
  std::string type;
  double size_mb = 0;
  double time_ms = 0;
  double gb_per_s = 0;
  std::optional<double> large_packet_ratio;
  std::vector<Packets> packets;
};

// One operator on one rank. In a truncated file, it has only the parts that were complete.
struct Record {
  std::optional<Timing> timing;
  std::vector<Transport> transports;
  bool has_all_transports = false;
};

struct Link {
  Rank source = 0;
  Rank destination = 0;
  std::string transport;
  std::string op_name;
  double size_mb = 0;
  double time_ms = 0;
  double gb_per_s = 0;
};

}  // namespace hccl
