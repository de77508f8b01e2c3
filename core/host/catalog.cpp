#include "catalog.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "errors.hpp"
#include "search_path.hpp"

namespace analyzer {
namespace {

constexpr std::string_view shadowed = "shadowed by ";

const PluginInfo& loaded(const PluginInfo& plugin) {
  if (plugin.problem.empty()) return plugin;
  throw std::runtime_error(fmt::format("cannot load {}: {}", plugin.path, plugin.problem));
}

}  // namespace

const PluginInfo& Catalog::describe(const std::string& library) {
  const auto [place, added] = described_.try_emplace(library);
  if (!added) return place->second;
  auto answer = pool_.ask(DescribeRequest{library});
  if (const auto* failure = std::get_if<Failure>(&answer)) {
    const bool crashed = !failure->crashed_library.empty();
    return place->second = {.path = library,
                            .problem = crashed ? "it " + failure->message : failure->message,
                            .name = file_stem(library)};
  }
  return place->second = std::get<PluginInfo>(std::move(answer));
}

std::vector<PluginInfo> Catalog::all() {
  std::vector<PluginInfo> plugins;
  std::map<std::string, std::string> first_of_name;
  for (const std::string& library : libraries_in(folders_)) {
    PluginInfo& plugin = plugins.emplace_back(describe(library));
    if (!plugin.problem.empty()) continue;
    const auto [first, added] = first_of_name.try_emplace(plugin.name, plugin.path);
    if (!added) plugin.problem = std::string(shadowed) + first->second;
  }
  return plugins;
}

std::vector<PluginInfo> Catalog::usable(Words& notes) {
  std::vector<PluginInfo> plugins;
  for (PluginInfo& plugin : all()) {
    if (plugin.problem.empty()) {
      plugins.push_back(std::move(plugin));
    } else if (!plugin.problem.starts_with(shadowed)) {
      notes.push_back(fmt::format("skipped the library {}: {}", plugin.path, plugin.problem));
    }
  }
  return plugins;
}

PluginInfo Catalog::named(const std::string& name) {
  if (name.find('/') != std::string::npos) return loaded(describe(std::filesystem::absolute(name)));
  for (const std::string& library : libraries_in(folders_)) {
    const std::string stem = file_stem(library);
    if (stem != name && stem != "lib" + name) continue;
    if (const PluginInfo& plugin = loaded(describe(library)); plugin.name == name) return plugin;
  }
  Words ignored;
  const std::vector<PluginInfo> plugins = usable(ignored);
  if (const PluginInfo* plugin = find_named(plugins, name)) return *plugin;
  std::string message = unknown_word("plugin", name, names_of(plugins));
  if (nearest(name, names_of(plugins)).empty()) message += " (looked in " + join(folders_) + ")";
  throw UsageError(message);
}

}  // namespace analyzer
