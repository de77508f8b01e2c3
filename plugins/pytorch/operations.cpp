#include "pytorch/operations.hpp"

#include <analyzer/sdk/text.hpp>

namespace pytorch {
namespace {

namespace sdk = analyzer::sdk;
using Traffic = Operation::Traffic;

// A name that contains another comes before it.
constexpr Operation known_operations[] = {
    {"reduce_scatter", Traffic::others_shares},
    {"all_reduce", Traffic::others_shares_twice},
    {"all_gather", Traffic::others_shares},
    {"all_to_all", Traffic::others_shares},
    {"broadcast", Traffic::whole},
    {"barrier", Traffic::undefined},
    {"reduce", Traffic::whole},
    {"gather", Traffic::others_shares},
    {"scatter", Traffic::others_shares},
    {"send_recv", Traffic::whole, true},
    {"send", Traffic::whole, true},
    {"recv", Traffic::whole, true},
};

// One operation is spelt "all_gather", "_allgather_base" and "AllGather".
std::string plain_spelling(std::string_view text) {
  std::string plain = sdk::lower_case(text);
  std::erase(plain, '_');
  return plain;
}

}  // namespace

std::optional<double> Operation::bus_factor(std::optional<std::int64_t> group_size) const {
  if (traffic == Traffic::whole) return 1;
  if (traffic == Traffic::undefined || !group_size || *group_size < 1) return std::nullopt;
  const auto ranks = static_cast<double>(*group_size);
  return (traffic == Traffic::others_shares_twice ? 2 : 1) * (ranks - 1) / ranks;
}

const Operation* operation_in(std::string_view text) {
  const std::string plain = plain_spelling(text);
  for (const Operation& each : known_operations) {
    if (sdk::contains(plain, plain_spelling(each.name))) return &each;
  }
  return nullptr;
}

bool is_collective_kernel(std::string_view name) {
  const std::size_t library = std::min(name.find("nccl"), name.find("rccl"));
  return name.find("Kernel", library) != std::string_view::npos;
}

std::optional<std::int64_t> element_bytes(std::string_view type) {
  constexpr std::pair<std::string_view, std::int64_t> sizes[] = {
      {"Byte", 1},  {"Char", 1},  {"Bool", 1}, {"Half", 2},   {"BFloat16", 2},
      {"Short", 2}, {"Float", 4}, {"Int", 4},  {"Double", 8}, {"Long", 8}};
  if (type.starts_with("Float8")) return 1;
  for (const auto& [name, bytes] : sizes) {
    if (name == type) return bytes;
  }
  return std::nullopt;
}

}  // namespace pytorch
