// The output formats. Each has one entry point, which turns a Result into bytes and analyses
// nothing.
#pragma once

#include <optional>
#include <span>

#include "model/result.hpp"
#include "render/output.hpp"

namespace analyzer {

struct Style {
  std::optional<std::size_t> width;  // in terminal columns
  bool colour = false;
  unsigned threads = 1;
  // Whether to show a short summary in place of whole tables, as when no report is named.
  bool is_summary = false;
  bool is_replaced_on_change = false;       // under --watch
  std::optional<std::size_t> summary_rows;  // the length of the summary's lists, from --limit
  std::optional<std::size_t> height;  // the lines that the summary of a running job should fit
};

// The page shows this many rows of each report but `events`.
constexpr std::size_t most_rows_on_page = 5000;

struct Format {
  enum Trait : unsigned {
    // The output holds whole runs, so it cannot be sorted, limited, or split into a folder.
    single_file = 1,
    // The format cannot show Result::tables, such as the answer to a query.
    runs_only = 2,
  };

  std::string_view name;
  void (*render)(const Result& result, const Style& style, Output& out);
  // The next three are comma-separated lists.
  std::string_view extensions;  // by which -o recognises the format
  std::string_view default_reports;
  std::string_view always_included{};  // even if the user names other reports
  unsigned traits = 0;
  // The format shows at most this many rows of each of a plugin's own reports.
  std::size_t most_plugin_rows = SIZE_MAX;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

std::span<const Format> formats();

void render_text(const Result& result, const Style& style, Output& out);
void render_markdown(const Result& result, const Style& style, Output& out);
void render_csv(const Result& result, const Style& style, Output& out);
void render_tsv(const Result& result, const Style& style, Output& out);
void render_html(const Result& result, const Style& style, Output& out);
void render_python(const Result& result, const Style& style, Output& out);
void render_trace(const Result& result, const Style& style, Output& out);

}  // namespace analyzer
