// Does what `analyzer --plugin=NAME in` does, but within this process and on files in memory, so
// that it can run a thousand times in a second or two.
#pragma once

#include "engine/engine.hpp"
#include "fuzz/memory_files.hpp"
#include "render/formats.hpp"

namespace fuzz {

struct Reading {
  analyzer::ReportSelection wanted{
      .all = true, .options = {.findings = true}, .whole_runs = true, .keeps_model = true};
  unsigned threads = 1;
  unsigned chunk_seed = 0;
  std::optional<std::string> baseline{};
};

// Returns an engine without workers or a search path, which knows the files under their paths.
std::unique_ptr<analyzer::Engine> engine_with(const Files& files, const Reading& how = {});
// Returns a request for the input "in". Without a plugin, only a saved result can be read.
analyzer::Request request_for(analyzer::Engine& engine, const std::string& plugin,
                              const Reading& how = {});

// Runs that request. It throws std::logic_error if the plugin was at fault.
analyzer::Result analysed(const std::string& plugin, const Files& files, const Reading& how = {});

std::string rendered(const analyzer::Result& result, std::string_view format,
                     const analyzer::Style& style = {});

}  // namespace fuzz
