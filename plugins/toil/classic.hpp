// Reproduces the output of `toil stats` 9.1 to 9.5 byte for byte, except for the final line feed.
#pragma once

#include <string>

#include "toil/options.hpp"
#include "toil/summary.hpp"

namespace toil {

std::string text_layout(const Summary& summary, const Options& options);
std::string raw_layout(const Summary& summary);

}  // namespace toil
