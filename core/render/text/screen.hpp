#pragma once

#include <optional>

#include "render/formats.hpp"

namespace analyzer {

// Writes one screen for each run, from the default reports of the format `text`.
void write_run_screens(const Result& result, Style style, Output& out);

}  // namespace analyzer
