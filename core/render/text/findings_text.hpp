// Findings as paragraphs, from the rows of the report `findings` or `finding_changes`.
#pragma once

#include "model/table.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {

constexpr std::size_t default_width = 80;

// Printable text, wrapped to the style's width.
void write_paragraph(std::string_view text, const Style& style, Output& out,
                     Colour ink = Colour::plain, std::size_t indent = 0);

// "skew in stage 1.0" and "costs 22.3 s, 71% of the run", as printable text.
std::string subject_of(const Row& finding);
std::string stake_of(const Row& finding);

void write_finding(const Row& finding, const Style& style, Output& out);

// Whether it is one of those two reports.
inline bool holds_findings(const Table& table) {
  return table.name == "findings" || table.name == "finding_changes";
}

// "Failed after 2m 16s: ...", or empty for a run that did not fail.
std::string failure_sentence(const RunInfo& info, const Value& wall_ns);

}  // namespace analyzer
