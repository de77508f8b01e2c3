// The sentences at the top of the screen. Each is printable, and empty where it has nothing to say.
#pragma once

#include <string>

#include "model/result.hpp"
#include "model/table.hpp"

namespace analyzer {

std::string slice_sentence(const Slice& slice);
// These four go by the row of the report `overview`.
std::string outcome_sentence(const RunInfo& info, const Row& overview);
std::string task_sentence(const RunInfo& info, const Row& overview);
std::string cpu_sentence(const Row& overview);
std::string price_sentence(const Row& overview);
// With no full stop. Empty unless the run was diagnosed, and nothing is worse than `info`.
std::string healthy_sentence(const RunResult& run, const Row& overview);
// One for each kind of event or owner in the report `parts`.
std::vector<std::string> parts_sentences(const Table& parts);

}  // namespace analyzer
