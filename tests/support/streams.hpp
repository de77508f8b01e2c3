// Helpers for the tests that read the core's byte streams.
#pragma once

#include <random>
#include <string>

#include "input/source.hpp"

// Returns the rest of the source, read in pieces of at most `step` bytes.
inline std::string drain(analyzer::Source& source, std::size_t step = 1 << 16) {
  std::string all;
  std::string piece(step, '\0');
  while (const std::size_t count = source.read(piece)) all.append(piece, 0, count);
  return all;
}

// Returns text that compresses a little, and is the same for the same seed.
inline std::string noise(std::size_t size, unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::string text(size, ' ');
  for (char& each : text) each = static_cast<char>('a' + random() % 16);
  return text;
}
