#include "hccl/msprof_folder.hpp"

#include <analyzer/json.hpp>

namespace hccl {
namespace {

std::optional<Rank> device_number_of(const sdk::Entry& entry) {
  constexpr std::string_view prefix = "device_";
  if (!entry.is_folder() || !entry.name().starts_with(prefix)) return std::nullopt;
  const auto number = sdk::whole_number(entry.name().substr(prefix.size()));
  return number >= 0 ? number : std::nullopt;
}

// msprof writes the rank -1 if it knows none.
std::optional<Rank> rank_in_info(const sdk::Entry& file) try {
  std::optional<Rank> rank;
  analyzer::json::Node root;
  root["rank_id"].on_value([&](const analyzer::json::Value& value) { rank = value.integer(); });
  analyzer::json::Reader(root).read(file.open_text());
  return rank >= 0 ? rank : std::nullopt;
} catch (const sdk::Error&) {
  return std::nullopt;  // the caller warns that the rank is unknown
}

}  // namespace

bool is_msprof_folder(const sdk::Entry& entry) {
  if (!entry.is_folder() || !entry.name().starts_with("PROF_")) return false;
  return std::ranges::any_of(entry.list(), [](const sdk::Entry& child) {
    return device_number_of(child) ||
           (child.is_folder() && (child.name() == "host" || child.name() == msprof_output_folder));
  });
}

std::optional<MsprofDevice> msprof_device_of(const sdk::Entry& folder) {
  for (const sdk::Entry& device : folder.list()) {
    const auto number = device_number_of(device);
    if (!number) continue;
    const std::string info = fmt::format("info.json.{}", *number);
    for (const sdk::Entry& file : device.list()) {
      if (sdk::uncompressed_name(file.name()) == info) return {{*number, rank_in_info(file)}};
    }
    return {{*number, std::nullopt}};
  }
  return std::nullopt;
}

}  // namespace hccl
