// Suggests each group's requests from what its tasks used, and says what that saves.
#pragma once

#include <optional>

#include "model/suggestion.hpp"
#include "reports/usage.hpp"

namespace analyzer {

// Returns whether the host suggests this setting, as it does `requested_memory`.
bool is_request(std::string_view setting);

// `from_findings` are the requests that the diagnosis advises. One counts where the usage gives no
// figure, as for the disk, or for the cores of many short tasks.
Suggestions right_size(const RunInfo& run, const Usages& usages, const Suggestions& from_findings);

// Returns a suggestion without samples for each known request that `suggestions` leave alone.
Suggestions unchanged_requests(const Usages& usages, const Suggestions& suggestions);

// Returns a sentence about the cores and one about the memory, where either has a suggestion.
// `price` is that of a core-hour.
Strings describe_savings(const Usages& usages, const Suggestions& suggestions,
                         std::optional<double> price);

// Ends a sentence with "2 core-hours in place of 3.", and adds one on how much that saves or adds.
std::string describe_change(double before, double after, std::string_view unit,
                            std::optional<double> price_of_unit);

}  // namespace analyzer
