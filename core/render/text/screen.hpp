// The summary screens, which the format `text` shows when the user names no report.
#pragma once

#include "base/unicode.hpp"
#include "render/text/sentences.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {

constexpr std::size_t default_width = 80;

// Writes paragraphs and tables that fit the terminal's width.
struct Screen {
  Screen(const Style& given, Output& output) : style(given), out(output) { style.width = width(); }

  std::size_t width() const { return style.width.value_or(default_width); }
  // Returns how many rows a list may have: `usual`, unless --limit was given.
  std::size_t row_limit(std::size_t usual) const { return style.summary_rows.value_or(usual); }

  // Makes the text printable, and wraps it. An empty text writes nothing.
  void paragraph(std::string_view text, Colour colour = Colour::plain,
                 std::size_t indent = 0) const {
    for (const std::string& line : split(wrap(printable(text), width(), indent), '\n')) {
      out.write_trusted(coloured(line, colour, style) + "\n");
    }
  }
  void heading(std::string_view title, Colour colour = Colour::bold) const {
    out.write_trusted("\n");
    paragraph(title, colour);
  }
  void footnote(std::string_view text) const { paragraph(text, Colour::dim, 2); }
  void table(const Table& rows, Clock clock = Clock::relative) const {
    write_text_table(rows, clock, Overflow::shorten_text, style, out);
  }

  Style style;
  Output& out;
};

// `finding` is a row of the report `findings` or `finding_changes`.
// Advice that equals that of the finding above is not repeated.
void write_finding(const Row& finding, const Screen& screen, std::string_view whole = whole_run,
                   std::string_view advice_above = {});
void write_finding_title(const Row& finding, const Screen& screen, std::string_view whole);

// The run must have the default reports of the format `text`.
void write_run_screen(const RunResult& run, const Screen& screen);
void write_comparison_screen(const Result& comparison, const Screen& screen);
// The result must have all the fleet's reports, with all their rows.
void write_fleet_screen(const Result& fleet, const Screen& screen);

}  // namespace analyzer
