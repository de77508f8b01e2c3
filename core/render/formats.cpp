#include "render/formats.hpp"

#include <array>

namespace analyzer {

std::span<const Format> formats() {
  static constexpr std::array all{
      Format{"text", ".txt", "overview,findings,groups,breakdown,parts,slowest", "", render_text,
             render_text_list, render_text_fleet},
      Format{"classic", "", "", "", render_classic, nullptr, nullptr},
      // `groups` is what a later comparison of two runs needs.
      Format{"json", ".json", "overview,groups,breakdown", "groups", render_json, render_json_list,
             render_json_fleet},
      Format{"csv", ".csv", "groups", "", render_csv, render_csv_list, render_csv_fleet},
      Format{"tsv", ".tsv", "groups", "", render_tsv, render_tsv_list, render_tsv_fleet},
      Format{"markdown", ".md", "overview,findings,groups,breakdown", "", render_markdown,
             render_markdown_list, render_markdown_fleet},
      // The pictures are drawn from these.
      Format{"html", ".html,.htm", "all",
             "overview,findings,groups,breakdown,operators,parts,resources,events,critical_path,"
             "scaling",
             render_html, render_html_list, render_html_fleet, true},
      Format{"trace", ".trace,.trace.json", "overview,resources,events", "", render_trace, nullptr,
             nullptr, true},
      Format{"sqlite", ".db,.sqlite,.sqlite3", "all", "overview,findings,groups", render_sqlite,
             render_sqlite_list, render_sqlite_fleet, true},
  };
  return all;
}

Strings report_names(const Result& result) {
  Strings names;
  for (const RunResult& run : result.runs) {
    for (const Table& table : run.reports) {
      if (!contains(names, table.name)) names.push_back(table.name);
    }
  }
  return names;
}

}  // namespace analyzer
