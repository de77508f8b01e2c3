// Engine::run() turns a Request into a Result. It is the single entry point for every command, the
// plugin checker and the fuzzers.
//
// Nothing is rendered until all units have ended, so a crash never leaves half a table.
#pragma once

#include <vector>

#include "engine/catalog.hpp"
#include "engine/discovery.hpp"
#include "engine/request.hpp"

namespace analyzer {

class Engine {
 public:
  // `plugin_folders` is the search path. Nothing is loaded or started until it is needed.
  Engine(Strings plugin_folders, PoolOptions options);

  // A bad input becomes an error in the result. Only a mistake in the request throws, as a
  // UsageError.
  Result run(const Request& request);
  // Does only the first step of run(): finds the units of work without parsing them.
  Discovery find(const Request& request);

  Catalog& catalog() { return catalog_; }
  WorkerPool& pool() { return pool_; }

  // Reads a pipe to its end, and reports the progress.
  EntryPtr read_pipe(const std::string& path) const;
  // Lets requests name an input that lies in this process's memory, such as a pipe that was read.
  void add_input(EntryPtr entry);

 private:
  Strings inputs_of(const Request& request);
  Result read_runs(const Request& request);
  Result compare(const Request& request);
  Result query(const Request& request);
  Result tune(const Request& request);
  // Returns the latest of the result's runs, tuned. Throws std::runtime_error if it cannot be.
  RunResult tune_job(const Request& request, Result& result);
  // Adds what a page or a trace shows beside the reports, since a renderer does no analysis.
  void prepare_for_drawing(const Request& request, std::vector<RunResult>& runs);
  // Gives the run the file that `analyzer tune` would write for it alone, if it has suggestions.
  void add_settings_file(const Request& request, RunResult& run);

  std::function<void(const Progress&)> on_progress_;
  std::vector<EntryPtr> inputs_in_memory_;
  WorkerPool pool_;
  Catalog catalog_;
};

// Applies the request's `order` and `row_limit`. Throws UsageError if no table has a sort key's
// column.
void sort_and_limit(Result& result, const Request& request);

}  // namespace analyzer
