#include "render/formats.hpp"

#include <array>

#include "store/database.hpp"
#include "store/json_file.hpp"
#include "store/sqlite_file.hpp"

namespace analyzer {
namespace {

void render_classic(const Result& result, const Style& /*style*/, Output& out) {
  for (const RunResult& run : result.runs) out.write(run.classic.bytes());
}

void render_json(const Result& result, const Style& style, Output& out) {
  save_json(result, style.threads, [&](std::string_view bytes) { out.write(bytes); });
}

void render_sqlite(const Result& result, const Style& /*style*/, Output& out) {
  if (result.runs.empty() && result.tables.empty()) return;
  const auto file = out.unfinished_path();
  if (!file) return save_database(result, [&](std::string_view bytes) { out.write(bytes); });
  try {
    save_database(result, *file);
  } catch (const SqlError& error) {
    throw std::runtime_error("cannot write " + out.final_path() + ": " + error.what());
  }
}

}  // namespace

std::span<const Format> formats() {
  static constexpr std::array all{
      Format{"text", render_text, ".txt",
             "overview,wall_time,findings,groups,breakdown,parts,slowest,workload,efficiency"},
      Format{"classic", render_classic, "", "", "", Format::runs_only},
      // A later comparison of two saved runs needs `groups`, and explains with `workload`.
      // `analyzer tune` needs `usage` and `tuning`, and the summary `efficiency`.
      Format{"json", render_json, ".json",
             "overview,wall_time,groups,breakdown,workload,usage,tuning,efficiency", "groups"},
      Format{"csv", render_csv, ".csv", "groups"},
      Format{"tsv", render_tsv, ".tsv", "groups"},
      Format{"markdown", render_markdown, ".md", "overview,wall_time,findings,groups,breakdown"},
      // The pictures are drawn from the reports that are always included.
      Format{"html", render_html, ".html,.htm", "all",
             "overview,findings,groups,breakdown,operators,parts,resources,events,critical_path,"
             "scaling,wall_time,efficiency,usage,tuning",
             Format::single_file, most_rows_on_page},
      Format{"trace", render_trace, ".trace,.trace.json", "overview,resources,events", "",
             Format::single_file | Format::runs_only},
      Format{"sqlite", render_sqlite, ".db,.sqlite,.sqlite3", "all", "overview,findings,groups",
             Format::single_file},
      // A plugin's own reports can take longer than all these, so Python asks for them on use.
      Format{"python", render_python, "",
             "overview,wall_time,findings,groups,breakdown,operators,parts,resources,slowest,"
             "events,metrics,failures,critical_path,scaling,workload,usage,tuning,efficiency",
             "overview,wall_time,findings,groups,breakdown,workload,usage,tuning,efficiency",
             Format::single_file},
  };
  return all;
}

}  // namespace analyzer
