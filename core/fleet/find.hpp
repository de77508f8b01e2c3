#pragma once

#include "fleet/crew.hpp"

namespace analyzer::fleet {

// Every file under some folders is hidden, in a unit, or in an error.
struct Found {
  std::vector<Unit> units;
  std::vector<Record> errors;
  Strings notes;
};

// What two of the folders hold, or what a link leads to within them, is found once.
Found find_units(const Crew& crew, const Strings& folders);

}  // namespace analyzer::fleet
