// Text and numbers as the JVM treats them, which the profiler's output depends on.
#pragma once

#include <string>
#include <string_view>

namespace spark::java {

// Double.toString: "100.0", "1.25E7".
std::string double_text(double value);
// "%.2f", which rounds the shortest decimal form half up, where C rounds the binary value.
std::string fixed_text(double value, int places);
double rounded(double value, int places);

// Without the characters up to U+0020 at both ends.
std::string_view trimmed(std::string_view text);

// These two are Spark's. Line ends, tabs and the like become \n, \t...; a backslash stays single.
std::string escaped(std::string_view text);
// UTF-16 units, with East Asian full-width characters counted twice.
std::size_t width(std::string_view text);

}  // namespace spark::java
