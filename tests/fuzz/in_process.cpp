#include "fuzz/in_process.hpp"

#include "fuzz/bare_host.hpp"

namespace fuzz {

using namespace analyzer;

std::unique_ptr<Engine> engine_with(const Files& files, const Reading& how) {
  auto engine = std::make_unique<Engine>(Strings(), PoolOptions{.in_process = true});
  engine->pool().set_cores(how.threads);
  for (EntryPtr& entry : entries_of(files, how.chunk_seed)) engine->add_input(std::move(entry));
  return engine;
}

Request request_for(Engine& engine, const std::string& plugin, const Reading& how) {
  Request request{.inputs = {"in"}, .reports = how.wanted, .baseline = how.baseline};
  // This engine has no plugin search path, so each plugin is named by the path of its file.
  if (!plugin.empty())
    request.plugin = engine.catalog().named(is_mapping_file(plugin) ? plugin : plugin_file(plugin));
  return request;
}

Result analysed(const std::string& plugin, const Files& files, const Reading& how) {
  const auto engine = engine_with(files, how);
  Result result = engine->run(request_for(*engine, plugin, how));
  for (const InputError& error : result.errors) {
    if (error.fault != Fault::none) throw std::logic_error(error.message);
  }
  std::size_t number = 0;
  for (RunResult& run : result.runs) run.label = "in#" + std::to_string(++number);
  return result;
}

std::string rendered(const Result& result, std::string_view format, const Style& style) {
  std::string text;
  Output out(&text);
  find_named(formats(), format)->render(result, style, out);
  return text;
}

}  // namespace fuzz
