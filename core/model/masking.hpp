// Masks the secrets in a result. Every result passes through here before it leaves its worker,
// whether a plugin made it or it was saved earlier, so no output format needs to think of secrets.
#pragma once

#include "base/secrets.hpp"
#include "model/result.hpp"

namespace analyzer {

// `secrets` first learns the settings of the result's runs.
void mask_result(Result& result, Secrets secrets = {});

}  // namespace analyzer
