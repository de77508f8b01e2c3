#include "fuzz/in_process.hpp"

#include <sys/mman.h>

#include "base/files.hpp"
#include "engine/engine.hpp"

namespace fuzz {

using namespace analyzer;

Result analysed(const std::string& plugin, const Files& files, const Reading& how) {
  WorkerPool pool(true, {});
  pool.set_cores(how.threads);
  for (EntryPtr& entry : entries_of(files, how.chunk_seed)) pool.add_pipe(std::move(entry));
  Catalog no_others({}, pool);
  std::optional<PluginInfo> chosen;
  if (!plugin.empty()) {
    chosen = std::get<PluginInfo>(
        pool.ask(DescribeRequest{BUILD_DIR "/lib/analyzer/plugins/" + plugin + ".so"}));
  }
  Pipeline pipeline(pool, no_others, chosen, {}, how.wanted);
  const std::vector<Unit> units = pipeline.locate({"in"});
  Result result = std::move(pipeline).analyse(units);
  for (const InputError& error : result.errors) {
    if (error.fault != Fault::none) throw std::logic_error(error.message);
  }
  std::size_t number = 0;
  for (RunResult& run : result.runs) run.label = "in#" + std::to_string(++number);
  return result;
}

std::string written_by(const std::function<void(Output&)>& write) {
  const FileDescriptor file(::memfd_create("output", 0), "a file in memory");
  const std::string path = "/dev/fd/" + std::to_string(file.number());
  Output out(path);
  write(out);
  out.commit();
  return read_file(path);
}

std::string rendered(const Result& result, std::string_view format) {
  return written_by([&](Output& out) { find_named(formats(), format)->render(result, {}, out); });
}

}  // namespace fuzz
