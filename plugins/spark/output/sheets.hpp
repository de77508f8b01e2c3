// Writes a view as a typed table, a section of profile.log or a CSV file. Each function warns if a
// sum overflowed.
#pragma once

#include <functional>

#include <analyzer/sdk.hpp>

#include "spark/views/views.hpp"

namespace spark {

using Write = std::function<void(std::string_view bytes)>;

void write_table(const View& view, Applications apps, sdk::Run& run);
// Writes all rows. Like the profiler, it still says "only showing top N rows" after a long table.
void write_section(const View& view, Applications apps, std::int64_t rows_shown, sdk::Run& run,
                   const Write& write);
// Writes nothing, not even the header, for a view without rows.
void write_csv(const View& view, Applications apps, sdk::Run& run, const Write& write);

}  // namespace spark
