// Reads the JSON of Kineto, which is the library behind PyTorch's profiler.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

// Reads a file's first MiB. Returns nullopt unless that shows it to be Kineto's.
std::optional<DistributedInfo> peek_at_trace(const sdk::Entry& file);

// Warns of damage, and throws if the file is not a trace.
RankTrace read_trace(const sdk::Entry& file, sdk::Sink& warnings, unsigned threads);

}  // namespace pytorch
