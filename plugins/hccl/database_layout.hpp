// Names the tables of Ascend's databases, and tells by them what a database holds.
#pragma once

#include <array>

#include "hccl/layout.hpp"
#include "hccl/table_reader.hpp"

namespace hccl {

enum class Subject { times, bandwidths, matrix, steps };

// The merged tables spell these two columns differently.
constexpr std::string_view elapse_column = "elapse_time|elapsed_time";
constexpr std::string_view transport_column = "transport_type|band_type";

// Returns nullopt if the database has no table on this subject, under a current or an old name.
std::optional<TableReader> open_table(const Database& database, Subject subject, bool is_merged);

// Returns the name of the main table in which a rank's database holds this content.
std::string_view rank_table_for(Content content);

// Reads the column `step`, which has "step13" in some tables and "13" in others. A profile without
// a schedule has no step numbers, and gives 0.
std::int64_t step_in(TableReader& table, TableReader::Column step);

// Whether it has any table that open_table() knows.
bool has_communication_or_steps(const Database& database);
// Whether it is the profiler's large database of kernels and calls.
bool is_timeline(const Database& database);

struct DatabaseSurvey {
  struct Part {
    bool has_rows = false;
    std::optional<sdk::Error> problem;  // if it has none because its table is damaged
  };

  const Part& operator[](Content content) const { return parts[static_cast<int>(content)]; }

  std::optional<sdk::Error> problem;  // why nothing in the file can be read
  bool is_merged = false;
  std::array<Part, all_contents.size()> parts;
};

// Looks for a readable row in each table.
DatabaseSurvey survey_database(const sdk::Entry& file);

// Returns the start of the first operator in a rank's database. Throws if that cannot be opened.
sdk::Figure first_start_us(const sdk::Entry& file);

}  // namespace hccl
