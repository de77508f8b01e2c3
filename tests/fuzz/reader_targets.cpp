// The targets for each plugin's reader, and for the reader of mapping files.
#include <dlfcn.h>

#include <analyzer/abi/mapping.h>

#include "base/files.hpp"
#include "fuzz/bare_host.hpp"
#include "fuzz/seeds.hpp"
#include "fuzz/targets.hpp"
#include "plugin/abi_convert.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

Target of_plugin(const std::string& plugin) {
  const auto seeds = [=] {
    Strings all;
    for (const Files& files : seeds_of(plugin)) append_all(all, small_seeds(files));
    return all;
  };
  return {plugin, "plugins/" + plugin, seeds, [=](std::string_view bytes) {
            constexpr std::size_t ways = 1 << 16;
            parse_with(plugin, unbundled(bytes), choice_by(bytes, ways));
          }};
}

// The SQL is not compiled here. The target `mapped_run` does that, and runs it.
void read_mapping(std::string_view bytes) {
  static const auto describe = reinterpret_cast<decltype(&analyzer_mapping_descriptor)>(
      ::dlsym(::dlopen(BUILD_DIR "/lib/analyzer/readers/mapping.so", RTLD_NOW),
              "analyzer_mapping_descriptor"));
  analyzer_text problem{};
  if (describe(to_abi("fuzzed.toml"), to_abi(bytes), 0, &problem) || problem.size == 0) return;
  // The library also passes on the message of an exception that it did not expect.
  require(view_of(problem).starts_with("line "), view_of(problem));
}

// Each seed is a least mapping with a few lines from one table of a shipped mapping.
Strings mapping_seeds() {
  constexpr std::size_t most_bytes = 400;
  const Strings required{"[input]\nformat='table'\n", "[task]\nduration='d'\n"};
  Strings seeds;
  for (const std::string& plugin : mapped_plugins) {
    const std::string text = read_file(plugin_file(plugin));
    for (std::size_t start = 0; (start = text.find("\n[", start)) != std::string::npos;) {
      const std::string table = text.substr(start + 1, text.find("\n[", start + 1) - start);
      std::string& seed = seeds.emplace_back("name='m'\n");
      for (const std::string& each : required) {
        if (!table.starts_with(each.substr(0, each.find('\n')))) seed += each;
      }
      std::size_t quotes = 0;
      for (const std::string& line : split(table, '\n')) {
        if (seed.size() > most_bytes && quotes % 2 == 0) break;
        if (!line.starts_with('#')) seed += line + "\n";
        quotes += std::ranges::count(line, '"');
      }
      start += table.size();
    }
  }
  return seeds;
}

}  // namespace

std::vector<Target> reader_targets() {
  std::vector<Target> all{{"mapping", "plugins/mapping", mapping_seeds, read_mapping}};
  for (const std::string& plugin : all_plugins()) all.push_back(of_plugin(plugin));
  return all;
}

}  // namespace fuzz
