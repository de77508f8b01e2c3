// Damages an input at random, for the fuzzers and the property tests.
#pragma once

#include <string>

#include "base/strings.hpp"

namespace fuzz {

// Returns the bytes after one to four random changes, which depend only on the seed. Most changes
// keep JSON valid, so that they get past the parser: a number becomes extreme, a value changes its
// type, a record is lost or repeated, or a name becomes one of the `words`.
std::string damaged(std::string bytes, unsigned seed, const analyzer::Strings& words);

// Returns the bytes with one of the `words` or an odd value among their own words. This suits text
// that is not JSON.
std::string with_word(std::string bytes, unsigned seed, const analyzer::Strings& words);

// Inserts a line, a JSON member or an element of `other` into `bytes`. It is libFuzzer's crossover.
std::string crossed(std::string bytes, std::string other, unsigned seed);

// Returns the string literals in this project's sources and mappings whose paths begin with
// `sources`. They include the keys and values that a parser looks for.
analyzer::Strings literals_in(const std::string& sources);

}  // namespace fuzz
