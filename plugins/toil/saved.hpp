// Saved output of `toil stats --raw` as the input: the only way out of a cloud job store.
#pragma once

#include "toil/summary.hpp"

namespace toil {

// An ANALYZER_CONFIDENCE.
int recognise_saved(const sdk::Entry& file);

// Throws, with advice where there is some, unless the file is whole output of --raw.
Summary read_saved(const sdk::Entry& file, sdk::Sink& sink);

}  // namespace toil
