// Copies the rows of reports into a real table of a database.
#pragma once

#include "store/database.hpp"
#include "store/schema.hpp"

namespace analyzer {

void create_table(const Database& database, const SqlTable& table);
// The table must have been created.
void insert_rows(const Database& database, const SqlTable& table);

}  // namespace analyzer
