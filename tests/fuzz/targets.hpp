// Wraps each parser as a function of bytes, for libFuzzer and for the property tests.
//
// The targets come in families, each of which is one fuzzer program. libFuzzer scans the counters
// of all the code in its program after every input, so a small parser must not be linked with the
// whole product. Only the family `pipeline` analyses and renders. The others are lean: they call
// one parser, and load a plugin only once.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>

#include "base/strings.hpp"

namespace fuzz {

struct Target {
  std::string name;
  std::string sources;  // how the paths of its parser's files begin
  std::function<analyzer::Strings()> seeds;
  // Must return normally for any bytes. An exception means that a fault was found.
  std::function<void(std::string_view)> run;
};

std::vector<Target> json_targets();
std::vector<Target> text_targets();
std::vector<Target> binary_targets();
std::vector<Target> pickle_targets();
std::vector<Target> spark_targets();
std::vector<Target> reader_targets();
std::vector<Target> pipeline_targets();

// Returns the targets of all the families.
std::span<const Target> targets();

// Reports a fault.
inline void require(bool holds, std::string_view otherwise) {
  if (!holds) throw std::logic_error(std::string(otherwise));
}

// Returns a number below `choices`. It depends only on the bytes, so that a saved input reproduces
// its fault.
inline std::size_t choice_by(std::string_view bytes, std::size_t choices) {
  return std::hash<std::string_view>()(bytes) % choices;
}

// Returns a source for the JSON readers, which consumes `rest`.
inline auto source_of(std::string_view& rest) {
  return [&rest](std::span<char> buffer) {
    const std::size_t count = rest.copy(buffer.data(), buffer.size());
    rest.remove_prefix(count);
    return count;
  };
}

}  // namespace fuzz
