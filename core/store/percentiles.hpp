#pragma once

#include "store/database.hpp"

namespace analyzer {

// median(X) and percentile(X, P), as aggregates and as window functions. They give the element at
// rank ceil(P / 100 * n), as the report `groups` does. `saw_fraction` must outlive the database,
// and is set by a P between 0 and 1, which may have been meant as a share.
void add_percentile_functions(const Database& database, bool& saw_fraction);

}  // namespace analyzer
