// Reads saved output of `toil stats --raw`, which is the only way to analyse a cloud job store.
#pragma once

#include "toil/summary.hpp"

namespace toil {

// Returns one of the ANALYZER_CONFIDENCE values.
int recognise_saved(const sdk::Entry& file);

// Throws sdk::Error, with advice if possible, unless the file is complete --raw output.
Summary read_saved(const sdk::Entry& file, sdk::Sink& sink);

}  // namespace toil
