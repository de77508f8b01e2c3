// Puts findings, runs and fleets into words, for the text, Markdown and HTML formats. Every text is
// printable. A sentence is empty if there is nothing to say.
#pragma once

#include "model/result.hpp"

namespace analyzer {

inline bool holds_findings(const Table& table) {
  return table.name == "findings" || table.name == "finding_changes";
}

// These return texts such as "skew in stage 1.0" and "costs 22.3 s, 71% of the run".
std::string subject_of(const Row& finding);
std::string stake_of(const Row& finding);

constexpr const char* incomplete_sentence = "The input is incomplete, so the figures are partial.";
std::string slice_sentence(const Slice& slice);
// Returns "Failed after 2m 16s: ...". Without the row of the report `overview`, it omits the time.
std::string failure_sentence(const RunInfo& info, const Row& overview = {});
std::string outcome_sentence(const RunInfo& info, const Row& overview);
// Describes the run's tasks, its use of cores, the parts of its time, and its price.
Strings work_sentences(const RunResult& run, const Row& overview);
// Returns "The run looks healthy", with no full stop, if a diagnosis found nothing above `info`.
std::string healthy_sentence(const RunResult& run, const Row& overview);

// The first sentence says how many runs there are.
Strings fleet_sentences(const Result& fleet);
// Explains why one of a fleet's reports has no rows.
std::string why_empty(const Table& table, const Row& totals);

}  // namespace analyzer
