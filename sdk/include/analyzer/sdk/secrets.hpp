// The host masks credentials in all that a plugin gives it. But it cannot recognise one that has
// lost its context, so a plugin calls masked() before it cuts, splits or pads a text.
#pragma once

#include <string>
#include <string_view>

#include "base.hpp"

namespace analyzer::sdk {

namespace detail {
// Each plugin has its own, which is set before each callback that can read.
[[gnu::visibility("hidden")]] inline const analyzer_secrets_api* secrets = nullptr;
}  // namespace detail

// The text with each credential replaced. If it is the value of a setting, give the `setting` too.
// Any thread may call it during a callback.
inline std::string masked(std::string_view text, std::string_view setting = {}) {
  using namespace detail;
  return std::string(secrets ? from_abi(secrets->mask(to_abi(setting), to_abi(text))) : text);
}

// For a setting that the plugin does not pass to Run::set_setting, or not with this value. If it
// holds a secret, the host then masks that wherever it recurs.
inline void learn_secrets(std::string_view setting, std::string_view value) {
  using namespace detail;
  if (secrets) secrets->learn(to_abi(setting), to_abi(value));
}

}  // namespace analyzer::sdk
