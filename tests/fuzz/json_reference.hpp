// Says what the SDK's JSON reader must make of a text. Plain Boost.JSON parses every byte, with no
// blocks, shapes, skipping or threads, and the C library converts the numbers.
#pragma once

#include "fuzz/json_paths.hpp"

namespace fuzz {

struct JsonDialect {
  bool allows_non_finite = false;
  bool allows_trailing_commas = false;
};

struct JsonVerdict {
  analyzer::json::Ending::State state = analyzer::json::Ending::complete;
  // The error lies in a member that no node wants, so the reader is allowed to miss it.
  bool is_error_unwanted = false;
  JsonTranscript transcript;  // up to the error
};

JsonVerdict verdict_of_boost(std::string_view text, const JsonPath& root, JsonDialect dialect = {});

// Returns the text with \ufffd for each lone surrogate, which is how the reader must take it.
std::string without_lone_surrogates(std::string_view text);

}  // namespace fuzz
