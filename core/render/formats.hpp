#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "model/fleet_report.hpp"
#include "model/result.hpp"
#include "render/output.hpp"

namespace analyzer {

struct Style {
  std::optional<std::size_t> width;  // of the terminal
  bool colour = false;
  unsigned threads = 1;
};

struct Format {
  std::string_view name;
  // These three are joined by commas.
  std::string_view extensions;  // empty where `-o` cannot tell it
  std::string_view default_reports;
  std::string_view always_included;
  void (*render)(const Result& result, const Style& style, Output& out);
  // A table that belongs to no run, such as the list of plugins. Null if the format cannot.
  void (*render_list)(const Table& table, const Style& style, Output& out);
  // Null if the format cannot.
  void (*render_fleet)(const FleetReport& report, const Style& style, Output& out);
  // It is one file, made from whole tables in their own order.
  bool is_one_piece = false;
};

std::span<const Format> formats();

// The first appearance of each report's name among the runs.
Strings report_names(const Result& result);

void render_text(const Result& result, const Style& style, Output& out);
void render_text_list(const Table& table, const Style& style, Output& out);
void render_text_fleet(const FleetReport& report, const Style& style, Output& out);
void render_classic(const Result& result, const Style& style, Output& out);
void render_json(const Result& result, const Style& style, Output& out);
void render_json_list(const Table& table, const Style& style, Output& out);
void render_json_fleet(const FleetReport& report, const Style& style, Output& out);
void render_csv(const Result& result, const Style& style, Output& out);
void render_csv_list(const Table& table, const Style& style, Output& out);
void render_csv_fleet(const FleetReport& report, const Style& style, Output& out);
void render_tsv(const Result& result, const Style& style, Output& out);
void render_tsv_list(const Table& table, const Style& style, Output& out);
void render_tsv_fleet(const FleetReport& report, const Style& style, Output& out);
void render_markdown(const Result& result, const Style& style, Output& out);
void render_markdown_list(const Table& table, const Style& style, Output& out);
void render_markdown_fleet(const FleetReport& report, const Style& style, Output& out);
void render_html(const Result& result, const Style& style, Output& out);
void render_html_list(const Table& table, const Style& style, Output& out);
void render_html_fleet(const FleetReport& report, const Style& style, Output& out);
void render_trace(const Result& result, const Style& style, Output& out);
void render_sqlite(const Result& result, const Style& style, Output& out);
void render_sqlite_list(const Table& table, const Style& style, Output& out);
void render_sqlite_fleet(const FleetReport& report, const Style& style, Output& out);

}  // namespace analyzer
