// Tells from a name, such as "db.password" or "SERVICE_API_KEY", whether its value is a credential.
// secrets.cpp asks this of settings, of columns, and of the names that it meets inside a text.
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

// Whether a setting is an environment variable such as OPENAI_KEY, which is a secret whatever its
// value looks like.
bool is_secret_variable(std::string_view name);

// Whether a value under a name of this secrecy must be masked. Switches, placeholders such as
// ${PASSWORD}, and values that are masked already need not be.
bool is_secret_value(std::string_view value, Secrecy secrecy);

}  // namespace analyzer
