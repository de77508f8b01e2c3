// Wraps each parser as a function of bytes, for libFuzzer and for the property tests. What a
// plugin, a saved result or a fleet's lines yield is also analysed and rendered, since odd figures
// that a parser accepts can still break a report. One execution can therefore take tens of
// milliseconds.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>

#include "base/strings.hpp"

namespace fuzz {

struct Target {
  std::string name;
  std::string sources;  // the folder of its parser
  std::function<analyzer::Strings()> seeds;
  // Must return normally for any bytes. An exception means that a fault was found.
  std::function<void(std::string_view)> run;
};

std::span<const Target> targets();

// Reports a fault.
inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

// These three render nothing, so they run much faster.
Target mapping_target();
Target table_target();
Target values_target();

}  // namespace fuzz
