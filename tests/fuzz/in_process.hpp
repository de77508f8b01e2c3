// What `analyzer --plugin=NAME in` does, within this process: a thousand times in a second or two.
#pragma once

#include <functional>

#include "engine/messages.hpp"
#include "fuzz/memory_files.hpp"
#include "render/formats.hpp"

namespace fuzz {

struct Reading {
  analyzer::ReportSelection wanted{.all = true, .options = {.findings = true}};
  unsigned threads = 1;
  unsigned chunk_seed = 0;
};

// The runs, and what made inputs unusable. A plugin that is at fault throws std::logic_error.
// Without a plugin it reads only saved results.
analyzer::Result analysed(const std::string& plugin, const Files& files, const Reading& how = {});

std::string written_by(const std::function<void(analyzer::Output&)>& write);
std::string rendered(const analyzer::Result& result, std::string_view format);

}  // namespace fuzz
