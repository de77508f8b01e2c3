// The three forms of a view. Each warns the run if a sum overflowed.
#pragma once

#include <functional>

#include <analyzer/sdk.hpp>

#include "spark/views/views.hpp"

namespace spark {

using Write = std::function<void(std::string_view bytes)>;

// A typed table of the run.
void write_table(const View& view, Applications apps, sdk::Run& run);
// A section of profile.log. All rows are written, but after `rows_shown` it claims otherwise.
void write_section(const View& view, Applications apps, std::int64_t rows_shown, sdk::Run& run,
                   const Write& write);
// The profiler's CSV file. A view without rows writes nothing.
void write_csv(const View& view, Applications apps, sdk::Run& run, const Write& write);

}  // namespace spark
