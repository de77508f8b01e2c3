// The collective operations: how PyTorch names them, and how their bandwidth is defined.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pytorch {

struct Operation {
  // The share of the message that crosses each rank's link, in a group of n ranks.
  enum class Traffic { whole, others_shares, others_shares_twice, undefined };

  std::string_view name;
  Traffic traffic;
  bool is_point_to_point = false;

  // Returns the bus bandwidth divided by the algorithm bandwidth, as nccl-tests defines it.
  std::optional<double> bus_factor(std::optional<std::int64_t> group_size) const;
};

inline constexpr Operation other_operation{"other", Operation::Traffic::undefined};

// Returns the operation that a text such as "nccl:_all_gather_base" names, or null.
const Operation* operation_in(std::string_view text);

// Returns whether a kernel's name is that of an NCCL or RCCL collective.
bool is_collective_kernel(std::string_view name);

// Returns the size of one element of a type such as "BFloat16", or nullopt for an unknown type.
std::optional<std::int64_t> element_bytes(std::string_view type);

}  // namespace pytorch
