// Each parser as a function of bytes, for libFuzzer and for the tests.
#pragma once

#include <functional>
#include <span>

#include "base/strings.hpp"

namespace fuzz {

struct Target {
  std::string name;
  std::string sources;  // the folder of its parser
  std::function<analyzer::Strings()> seeds;
  // Whatever the bytes are, it returns. An exception is a fault that it has found.
  std::function<void(std::string_view)> run;
};

std::span<const Target> targets();

}  // namespace fuzz
