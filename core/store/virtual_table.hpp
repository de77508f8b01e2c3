// Lets SQLite read our tables where they are, without copying a row.
#pragma once

#include "store/database.hpp"
#include "store/schema.hpp"

namespace analyzer {

// Makes the table readable in SQL under its name. The table must outlive the database.
void expose_table(const Database& database, const SqlTable& table);

}  // namespace analyzer
