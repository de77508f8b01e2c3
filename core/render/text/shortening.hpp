// Shortens the texts of a column so that they can still be told apart.
#pragma once

#include "base/strings.hpp"
#include "model/table.hpp"

namespace analyzer {

// Returns the printable texts, each at most `width` columns wide. A text loses the parts that it
// shares with others before the parts in which it differs.
Strings shortened_together(const Strings& texts, std::size_t width);

// Returns the row's `group`, or its `label` if that is the group's name without a qualifier, as
// "align" is of "Wrapper.workflow.align". A shorter label also replaces a name that is too long to
// read, such as a C++ kernel's.
std::string_view spoken_name(const Row& row);

}  // namespace analyzer
