// For the shells' completion scripts, which cannot know the plugins that will be installed.
#pragma once

#include <string>

#include "base/strings.hpp"

namespace analyzer {

// Private to the scripts that are installed with the program.
constexpr std::string_view completion_command = "__complete";

// `words` are the arguments up to the cursor. The first line is "files" if a path fits there too,
// or else "words". Each further line can take the place of the last word, and after a tab may say
// what it means.
std::string completions(Strings words);

}  // namespace analyzer
