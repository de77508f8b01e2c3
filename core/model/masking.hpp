// Masks the secrets in a result. Every result passes through here before it leaves its worker,
// whether a plugin made it or it was saved earlier, so no output format needs to think of secrets.
#pragma once

#include "base/secrets.hpp"
#include "model/result.hpp"

namespace analyzer {

// Adds what the runs' settings reveal to `secrets`, and then masks the result with it.
void mask_result(Result& result, Secrets secrets = {});

}  // namespace analyzer
