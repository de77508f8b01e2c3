// Puts findings, runs and fleets into words, for the text, Markdown and HTML formats. Every text is
// printable. A sentence is empty if there is nothing to say.
#pragma once

#include "model/result.hpp"

namespace analyzer {

inline bool holds_findings(const Table& table) {
  return table.name == "findings" || table.name == "finding_changes";
}

// These return texts such as "Skewed data in stage 1.0" and "costs 22.3 s, 71% of the run".
std::string subject_of(const Row& finding);
// `whole` is what its share is a share of.
constexpr std::string_view whole_run = "the run";
std::string stake_of(const Row& finding, std::string_view whole = whole_run);
// Returns "the run" or, if the tasks share no wall time, a phrase such as "the job time".
std::string whole_at_stake(const RunResult& run);
bool has_self_times(const RunResult& run);
// Returns "see `analyzer help skew`" for the findings' kinds, which their titles do not show.
std::string help_hint(std::span<const Row> findings);

constexpr const char* incomplete_sentence = "The input is incomplete, so the figures are partial.";
std::string slice_sentence(const Slice& slice);
// Returns "Failed after 2m 16s: ...". Without the row of the report `overview`, it omits the time.
std::string failure_sentence(const RunInfo& info, const Row& overview = {});
std::string outcome_sentence(const RunInfo& info, const Row& overview);
// Describes the run's tasks, its use of cores, the parts of its time, and its price.
Strings work_sentences(const RunResult& run, const Row& overview);
// Names the query with the most task time, and says how late it began if that is news.
std::string costliest_query_sentence(const RunResult& run, const Row& overview);
// If a diagnosis found nothing above `info`, returns "No known problem was found.", then what took
// the most time, and what the format cannot show. That is no proof that the run was fast.
Strings no_problem_sentences(const RunResult& run, const Row& overview);

// The first sentence says how many runs there are.
Strings fleet_sentences(const Result& fleet);
// Explains why one of a fleet's reports has no rows.
std::string why_empty(const Table& table, const Row& totals);

}  // namespace analyzer
