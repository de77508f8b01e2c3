#pragma once

#include <string>
#include <string_view>

namespace analyzer {

// The start of a failure's message, on one line, with '#' for each number, id and address. Messages
// that differ only in those then become one.
std::string reason_of_message(std::string_view message);

}  // namespace analyzer
