// Adds median(X) and percentile(X, P) to SQLite, as aggregates and as window functions.
#pragma once

#include "store/database.hpp"

namespace analyzer {

// The functions return the element at rank ceil(P / 100 * n), as the report `groups` does. A P
// between 0 and 1, which may have been meant as a fraction, sets `saw_fraction`. That flag must
// outlive the database.
void add_percentile_functions(const Database& database, bool& saw_fraction);

}  // namespace analyzer
