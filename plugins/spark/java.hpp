// Formats text and numbers as the JVM does, so that the output matches the profiler's.
#pragma once

#include <string>
#include <string_view>

namespace spark::java {

// Java's Double.toString: "100.0", "1.25E7".
std::string double_text(double value);
// Java's "%.2f". It rounds the shortest decimal form half up, whereas C rounds the binary value.
std::string fixed_text(double value, int places);
double rounded(double value, int places);

// Java's String.trim: removes the characters up to U+0020 from both ends.
std::string_view trimmed(std::string_view text);

// As in Spark, turns line ends, tabs and the like into \n, \t... A backslash is not doubled.
std::string escaped(std::string_view text);
// Returns the width as Spark counts it: UTF-16 units, with full-width characters counted twice.
std::size_t width(std::string_view text);

}  // namespace spark::java
