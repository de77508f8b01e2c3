#pragma once

#include <string>

#include "bigslice/session.hpp"

namespace bigslice {

void write_invocations(const Session& session, sdk::Run& run);
void write_ops(const Session& session, sdk::Run& run);

// What slicetrace prints.
std::string classic_layout(const Session& session);

}  // namespace bigslice
