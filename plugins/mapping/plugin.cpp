// The library that runs mapping files. It gives the host one descriptor for each file. All share
// the SDK's callbacks, and ask the host which file a call is for.
#include <analyzer/abi/mapping.h>

#include "mapping/advice.hpp"
#include "mapping/files.hpp"
#include "mapping/group_facts.hpp"
#include "mapping/row_reader.hpp"
#include "mapping/run_reader.hpp"

namespace mapping {
namespace {

using sdk::detail::from_abi;
using sdk::detail::to_abi;

struct LoadedMapping {
  std::string text;
  Mapping mapping;
  std::vector<analyzer_option> options;
  analyzer_plugin descriptor{};
  std::unique_ptr<Adviser> adviser;  // made when it is first needed
  std::deque<Evaluator> evaluators;  // and so are these
};

std::map<std::string, std::unique_ptr<LoadedMapping>, std::less<>> loaded_by_path;
// The host makes one callback at a time.
LoadedMapping* active = nullptr;

// Runs a callback's work under the limit on SQL's memory, and names the mapping in its mistakes.
template <class Work>
auto guarded_work(Work work) {
  const HeapLimit limit;
  try {
    return work();
  } catch (const Mistake& mistake) {
    throw sdk::Error(active->mapping.path + ": " + mistake.what());
  } catch (const BadRow& error) {
    throw sdk::Error(active->mapping.path + ": line " + std::to_string(error.line) + ", key " +
                     error.what());
  }
}

Adviser& active_adviser() {
  if (!active->adviser) active->adviser = std::make_unique<Adviser>(active->mapping);
  return *active->adviser;
}

sdk::Plugin shared_callbacks() {
  return {
      .probe = [](const sdk::Entry& entry) { return probe(active->mapping, entry); },
      .parse =
          [](const sdk::Call& call, const sdk::Unit& unit) {
            guarded_work([&] { read_run(active->mapping, active->evaluators, call, unit); });
          },
      .locate = [](const sdk::Call&,
                   const std::vector<sdk::Claim>& claims) { return join_files(claims); },
      .advise =
          [](const sdk::Case& found) {
            return guarded_work([&] { return active_adviser().advise(found); });
          },
      .probe_further = [](const sdk::Entry& file) { return probe_further(active->mapping, file); },
      .write_settings =
          [](const sdk::Tuning& tuning) {
            return guarded_work([&] { return active_adviser().write_settings(tuning); });
          }};
}

// Makes the call's mapping the active one, and passes the call on to the SDK's callback.
template <auto Callback, class... Arguments>
std::int32_t forward(const analyzer_host* host, analyzer_call* call, Arguments... arguments) {
  const auto* api =
      sdk::detail::Link{host, call}.ability<analyzer_mapping_api>(ANALYZER_ABILITY_MAPPING);
  active = loaded_by_path.find(from_abi(api->path(call)))->second.get();
  return (sdk::detail::Exported<shared_callbacks>::descriptor()->*Callback)(host, call,
                                                                            arguments...);
}

void describe(LoadedMapping& loaded) {
  const Mapping& mapping = loaded.mapping;
  for (const Option& each : mapping.options) {
    loaded.options.push_back({.size = sizeof(analyzer_option),
                              .name = to_abi(each.name),
                              .value_name = to_abi(each.value_name),
                              .choices = to_abi(each.choices),
                              .help = to_abi(each.help)});
  }
  analyzer_plugin& plugin = loaded.descriptor;
  plugin = {.size = sizeof plugin,
            .interface_version = ANALYZER_INTERFACE_VERSION,
            .name = to_abi(mapping.name),
            .version = to_abi(mapping.version),
            .vendor = to_abi(mapping.vendor),
            .summary = to_abi(mapping.summary),
            .usage = to_abi(mapping.usage),
            .options = loaded.options.data(),
            .option_count = loaded.options.size(),
            .probe = forward<&analyzer_plugin::probe>,
            .parse = forward<&analyzer_plugin::parse>,
            .completed_by = to_abi(mapping.system.completed_by)};
  if (mapping.input.is_one_run) plugin.locate = forward<&analyzer_plugin::locate>;
  if (!mapping.advice.empty()) plugin.advise = forward<&analyzer_plugin::advise>;
  if (mapping.input.reads_json) plugin.probe_further = forward<&analyzer_plugin::probe_further>;
  if (mapping.settings) plugin.write_settings = forward<&analyzer_plugin::write_settings>;
}

const analyzer_plugin* load(std::string_view path, std::string_view text, bool checks_sql) {
  std::unique_ptr<LoadedMapping>& loaded = loaded_by_path[std::string(path)];
  if (!loaded || loaded->text != text) {
    std::optional<Mapping> mapping = read_mapping(std::string(path), text);
    if (!mapping) return nullptr;
    loaded = std::make_unique<LoadedMapping>(LoadedMapping{std::string(text), std::move(*mapping)});
    describe(*loaded);
  }
  if (checks_sql) {
    const Evaluator for_rows(row_expressions(loaded->mapping), loaded->mapping.values);
    const Adviser for_templates(loaded->mapping);
    check_doubt(loaded->mapping);
  }
  return &loaded->descriptor;
}

}  // namespace
}  // namespace mapping

extern "C" const analyzer_plugin* analyzer_mapping_descriptor(analyzer_text path,
                                                              analyzer_text text, uint32_t flags,
                                                              analyzer_text* problem) {
  using namespace mapping;
  static std::string message;
  try {
    return load(from_abi(path), from_abi(text), (flags & ANALYZER_MAPPING_CHECK_ALL) != 0);
  } catch (const std::exception& error) {
    *problem = to_abi(message = error.what());
    return nullptr;
  }
}
