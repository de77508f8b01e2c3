#pragma once

#include <optional>

#include "render/formats.hpp"

namespace analyzer {

// What the text format shows when no report is named: one screen for each run, drawn from that
// format's default reports. `rows` overrides how many groups and tasks it lists.
void render_screen(const Result& result, std::optional<std::size_t> rows, Style style, Output& out);

}  // namespace analyzer
