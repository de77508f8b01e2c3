#include "engine/catalog.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "engine/worker_context.hpp"
#include "plugin/search_path.hpp"

namespace analyzer {
namespace {

constexpr std::string_view shadowed = "shadowed by ";

struct DescribeJob {
  using Reply = PluginInfo;
  using State = WorkerContext;

  PluginRef plugin;
  bool checks_all = false;

  JobInfo info() const { return {JobInfo::load, {plugin}}; }
  PluginInfo run(WorkerContext& context) const {
    const PluginInfo& loaded = context.use_plugin({plugin}).info();
    return checks_all && is_mapping_file(plugin.file)
               ? Library(plugin.file, context.activity, true).info()
               : loaded;
  }
};

std::string file_stem(const std::string& library) { return std::filesystem::path(library).stem(); }

bool is_path(const std::string& name) { return sdk::contains(name, "/") || is_mapping_file(name); }

std::string skip_note(const PluginInfo& plugin) {
  return fmt::format("skipped the {} {}: {}", is_mapping_file(plugin.path) ? "mapping" : "library",
                     plugin.path, plugin.problem);
}

}  // namespace

const PluginInfo& Catalog::describe(const std::string& library) {
  const auto [place, added] = described_.try_emplace(library);
  if (!added) return place->second;
  PluginInfo& plugin = place->second;
  plugin = {.path = library, .problem = permission_problem(library), .name = file_stem(library)};
  if (!plugin.problem.empty()) return plugin;
  auto answer = pool_.run(DescribeJob{plugin.ref(), checks_all_});
  if (const auto* failure = std::get_if<Failure>(&answer)) {
    plugin.problem =
        failure->plugin.empty() ? failure->message : "it " + failure->message + " while loading";
  } else {
    plugin = std::get<PluginInfo>(std::move(answer));
  }
  return plugin;
}

std::vector<PluginInfo> Catalog::all() {
  std::vector<PluginInfo> plugins;
  std::map<std::string, std::string> first_of_name;
  for (const std::string& library : plugin_files_in(folders_)) {
    if (describe(library).problem == not_a_mapping) continue;
    PluginInfo& plugin = plugins.emplace_back(describe(library));
    if (!plugin.problem.empty()) continue;
    const auto [first, added] = first_of_name.try_emplace(plugin.name, plugin.path);
    if (!added) plugin.problem = std::string(shadowed) + first->second;
  }
  return plugins;
}

std::vector<PluginInfo> Catalog::usable(Strings* notes) {
  std::vector<PluginInfo> plugins;
  for (PluginInfo& plugin : all()) {
    if (plugin.problem.empty()) {
      plugins.push_back(std::move(plugin));
    } else if (notes && !plugin.problem.starts_with(shadowed)) {
      notes->push_back(skip_note(plugin));
    }
  }
  return plugins;
}

Strings Catalog::files_named(const std::string& name) const {
  if (is_path(name)) {
    if (!std::filesystem::is_regular_file(name)) {
      throw std::runtime_error(fmt::format("cannot load {}: there is no such file", name));
    }
    return {std::filesystem::absolute(name)};
  }
  Strings libraries = plugin_files_in(folders_);
  std::erase_if(libraries, [&](const std::string& library) {
    return file_stem(library) != name && file_stem(library) != "lib" + name;
  });
  return libraries;
}

PluginInfo Catalog::named(const std::string& name, Strings* notes) {
  const PluginInfo& first = first_named(name);
  if (first.problem.empty()) return first;
  for (const std::string& library : files_named(name)) {
    const PluginInfo& plugin = describe(library);
    if (plugin.problem.empty() && plugin.name == name) {
      if (notes) notes->push_back(skip_note(first));
      return plugin;
    }
  }
  throw std::runtime_error(fmt::format("cannot load {}: {}", first.path, first.problem));
}

const PluginInfo& Catalog::first_named(const std::string& name) {
  for (const std::string& library : files_named(name)) {
    const PluginInfo& plugin = describe(library);
    if (!plugin.problem.empty() || plugin.name == name || is_path(name)) {
      return plugin;
    }
  }
  const std::vector<PluginInfo> plugins = usable();
  if (const PluginInfo* plugin = find_named(plugins, name)) return describe(plugin->path);
  std::string message = unknown_word_message("plugin", name, names_of(plugins));
  if (nearest_word(name, names_of(plugins)).empty())
    message += " (looked in " + join(folders_) + ")";
  throw UsageError(message);
}

}  // namespace analyzer
