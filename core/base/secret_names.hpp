// Decides from a name, such as "db.password" or "SERVICE_API_KEY", whether its value is a
// credential. secrets.cpp uses it for settings, for columns, and for names that it finds in a text.
#pragma once

#include <cstdint>
#include <string_view>

namespace analyzer {

enum class Secrecy : std::uint8_t {
  none,
  if_random,  // "sort_key": only a value that looks generated is a credential
  likely,     // "token": the word has harmless uses too, in prose and as a count
  certain,    // "password", "api_key"
};

Secrecy secrecy_of(std::string_view name);

// Returns whether a setting is an environment variable such as OPENAI_KEY, whose value is treated
// as a likely secret even if it does not look generated.
bool is_secret_variable(std::string_view name);

// Returns whether a value must be masked, given the secrecy of its name. Booleans, placeholders
// such as ${PASSWORD}, and values that are already masked are left alone.
bool is_secret_value(std::string_view value, Secrecy secrecy);

}  // namespace analyzer
