// The plugin's own output: the reports `invocations` and `ops`, and the classic layout.
#pragma once

#include <string>

#include "bigslice/session.hpp"

namespace bigslice {

void write_invocations(const Session& session, sdk::Run& run);
void write_ops(const Session& session, sdk::Run& run);

// Returns what bigslice's slicetrace tool prints, byte for byte.
std::string classic_layout(const Session& session);

}  // namespace bigslice
