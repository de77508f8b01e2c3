#include "formats.hpp"

#include <array>

namespace analyzer {

std::span<const Format> formats() {
  static constexpr std::array all{
      Format{"text", ".txt", "overview,findings,groups,breakdown,parts,slowest", "", render_text,
             render_text_list},
      Format{"classic", "", "", "", render_classic, nullptr},
      // `groups` is what a later comparison of two runs needs.
      Format{"json", ".json", "overview,groups,breakdown", "groups", render_json, render_json_list},
      Format{"csv", ".csv", "groups", "", render_csv, render_csv_list},
      Format{"tsv", ".tsv", "groups", "", render_tsv, render_tsv_list},
      Format{"markdown", ".md", "overview,findings,groups,breakdown", "", render_markdown,
             render_markdown_list},
  };
  return all;
}

Words report_names(const Result& result) {
  Words names;
  for (const RunResult& run : result.runs) {
    for (const Table& table : run.reports) {
      if (!contains(names, table.name)) names.push_back(table.name);
    }
  }
  return names;
}

}  // namespace analyzer
