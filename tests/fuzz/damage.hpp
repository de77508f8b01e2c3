#pragma once

#include <string>

#include "base/strings.hpp"

namespace fuzz {

// The bytes after one to four mishaps, the same for the same seed. Most of them keep JSON valid, so
// that they get past the parser: a figure becomes extreme, a value changes its type, a record is
// lost or repeated, a name becomes one of the `words`.
std::string damaged(std::string bytes, unsigned seed, const analyzer::Strings& words);

// The text literals in a folder of this project's sources: the keys and values that it looks for.
analyzer::Strings literals_in(const std::string& folder);

}  // namespace fuzz
