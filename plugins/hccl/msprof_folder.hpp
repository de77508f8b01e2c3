// Recognises the folder that `msprof` writes for one process: PROF_<number>_<timestamp>_<id>. It
// holds raw data until the user has msprof export and analyse it.
#pragma once

#include "hccl/records.hpp"

namespace hccl {

constexpr std::string_view msprof_output_folder = "analyze";
constexpr std::string_view msprof_export_advice =
    "run `msprof --export=on --output=DIR` and then `msprof --analyze=on --output=DIR` with each "
    "PROF_* folder as DIR";

bool is_msprof_folder(const sdk::Entry& entry);

struct MsprofDevice {
  Rank number;
  std::optional<Rank> rank;
};

// Reads device_<number>/info.json.<number>. Returns nullopt if the folder has no device.
std::optional<MsprofDevice> msprof_device_of(const sdk::Entry& folder);

}  // namespace hccl
