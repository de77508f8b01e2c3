// What analysis yields and renderers read: typed tables and classic bytes.
#pragma once

#include <string>
#include <vector>

#include "base/strings.hpp"
#include "model/fields.hpp"
#include "model/finding.hpp"
#include "model/run_info.hpp"
#include "model/table.hpp"

namespace analyzer {

// Of the JSON form.
constexpr std::int64_t result_schema_version = 1;

struct ClassicFile {
  std::string path;
  bool in_output_folder = false;  // the folders on its way may be made
  Blob bytes;
};

struct RunResult {
  RunInfo info;
  std::string label;  // tells it from the result's other runs: the column `run`
  std::vector<Table> reports;
  std::vector<Finding> findings;  // costliest first, if they were wanted
  Strings available_reports;      // all that this input could give
  Blob classic;
  std::vector<ClassicFile> classic_files;
  Strings warnings;
  std::string saved_in;  // the file that it was loaded from, if it is a saved result

  // One of the host's, and never a plugin's of the same name. Null if it is not here.
  const Table* report(std::string_view name) const {
    const Table* table = find_named(reports, name);
    return table && !table->of_plugin ? table : nullptr;
  }
  // Its one row. All figures are null if it is not here.
  Row overview() const {
    const Table* table = report("overview");
    return table && table->row_count > 0 ? rows_of(*table).front() : Row();
  }
};

// How far a plugin is to blame for an error.
enum class Fault : std::uint8_t {
  none,
  mistake,    // it threw an exception, or broke a rule of the interface
  breakdown,  // it crashed, exited, printed, or passed a limit
};

struct InputError {
  std::string input;
  std::string message;  // names the file itself
  Fault fault = Fault::none;
};

struct Result {
  std::vector<RunResult> runs;
  std::vector<InputError> errors;
  Strings warnings;               // about files that gave no run
  Strings notes;                  // worth saying, though nothing is wrong with the runs
  Strings files_read;             // if they were asked for
  std::optional<RunResult> base;  // in a comparison, what the one run is held against
};

}  // namespace analyzer
