// The five tables of Meta's Holistic Trace Analysis (HTA), with its numbers.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

constexpr std::string_view last_step_option = "include-last-profiler-step";

std::vector<sdk::Report> hta_reports();

// Writes those of the tables that the user asked for.
void write_hta_reports(const sdk::Call& call, const RankTraces& ranks, sdk::Run& run);

}  // namespace pytorch
