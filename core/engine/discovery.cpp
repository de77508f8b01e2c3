#include "engine/discovery.hpp"

#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/locate_job.hpp"
#include "engine/scanner.hpp"

namespace analyzer {
namespace {

// Maps each claim's path to its index.
using ClaimIndices = std::multimap<std::string, std::size_t>;

// Takes the index of the claim at this path or, for a unit that joins claims, of one below it.
std::optional<std::size_t> take_index(ClaimIndices& indices, const std::string& path) {
  auto claim = indices.lower_bound(path);
  if (claim == indices.end() || claim->first != path) {
    const std::string folder = path_below(path, "");
    claim = indices.lower_bound(folder);
    if (claim == indices.end() || !claim->first.starts_with(folder)) return std::nullopt;
  }
  return indices.extract(claim).mapped();
}

class UnitFinder {
 public:
  UnitFinder(WorkerPool& pool, Catalog& catalog, const Request& request)
      : pool_(pool),
        catalog_(catalog),
        request_(request),
        plugins_(plugins_for(request, catalog, &found_.messages.notes)) {}

  Discovery find(const Strings& inputs) && {
    found_.messages.inputs = inputs;
    return std::move(*this).locate_all(claims_in(inputs), inputs.empty());
  }

  // With `asks_every_plugin`, a plugin without claims may find units by itself.
  Discovery locate_all(std::vector<Claim> claims, bool asks_every_plugin) && {
    if (request_.fleet) {
      std::ranges::sort(claims, {},
                        [](const Claim& each) { return std::tie(each.input, each.path); });
    }
    ClaimIndices indices;
    for (std::size_t i = 0; i < claims.size(); ++i) indices.emplace(claims[i].path, i);

    // Units keep the order of their claims, whichever plugin made them. A unit that a plugin added
    // follows the unit before it.
    std::multimap<std::size_t, Unit> ordered;
    for (const PluginInfo& plugin : plugins_) {
      std::vector<Claim> own;
      std::ranges::copy_if(claims, std::back_inserter(own),
                           [&](const Claim& each) { return each.plugin == plugin.name; });
      if (own.empty() && !asks_every_plugin) continue;
      for (std::size_t index = 0; Unit & unit : units_of(plugin, std::move(own))) {
        index = take_index(indices, unit.path).value_or(index);
        ordered.emplace(index, std::move(unit));
      }
    }
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (claims[i].plugin.empty()) ordered.emplace(i, claims[i].as_unit());
    }
    for (auto& [index, unit] : ordered) found_.units.push_back(std::move(unit));
    if (request_.fleet) std::ranges::stable_sort(found_.units, {}, &Unit::path);
    return std::move(found_);
  }

  std::vector<Claim> claims_in(const Strings& inputs) {
    Scan scanned = scan_without_broken_plugins(inputs);
    for (const FaultyPlugin& each : scanned.faulty_plugins) {
      if (each.first_harmless_fault.empty()) continue;
      found_.messages.notes.push_back(
          fmt::format("the plugin {} {}; the other plugins went on without it", each.name,
                      each.first_harmless_fault));
    }
    std::vector<Claim> claims;
    for (InputScan& input : scanned.inputs) {
      request_.fleet ? append_all(found_.skipped, input.skipped) : explain(input);
      append_all(found_.units, input.units);
      append_all(claims, input.claims);
    }
    return claims;
  }

 private:
  // Drops any plugin that fails and claims nothing, as if it were not installed, and scans again.
  // This never drops a plugin that the user chose, nor any in a fleet, where a second scan is too
  // slow.
  Scan scan_without_broken_plugins(const Strings& inputs) {
    while (true) {
      Scan scanned = scan(pool_, plugins_, inputs, request_);
      const auto broken =
          std::ranges::find(scanned.faulty_plugins, false, &FaultyPlugin::has_claimed);
      if (request_.plugin || request_.fleet || broken == scanned.faulty_plugins.end())
        return scanned;
      found_.messages.notes.push_back(
          fmt::format("skipped the plugin {}, which {}", broken->name, broken->first_fault));
      catalog_.disqualify(*find_named(plugins_, broken->name), "it " + broken->first_fault);
      plugins_ = catalog_.usable();
      pool_.restart();
    }
  }

  // Adds errors, warnings and notes for the paths that gave no run.
  void explain(InputScan& input) {
    Result& messages = found_.messages;
    if (!input.counted_as.empty()) {
      messages.notes.push_back(
          fmt::format("{}: it is read once, as {}", input.input, input.counted_as));
    }
    const std::size_t errors_before = messages.errors.size();
    for (const Skipped& each : input.skipped) explain_skipped(each, input);
    const auto first_of = [&](Skipped::Kind kind) {
      return std::ranges::find(input.skipped, kind, &Skipped::kind);
    };
    if (!input.claims.empty() || messages.errors.size() > errors_before || !input.unclaimed ||
        first_of(Skipped::counted_elsewhere) != input.skipped.end()) {
      return;
    }

    const auto& [address, path, content, is_table] = *input.unclaimed;
    std::string problem;
    if (const auto saved = first_of(Skipped::saved_result); saved != input.skipped.end()) {
      problem = fmt::format("it holds no log. A saved result, such as {}, must be named itself",
                            std::filesystem::path(saved->path).filename().string());
    } else if (request_.plugin) {
      found_.forced[path] = input.input;
      return input.claims.push_back({request_.plugin->name, address, path, input.input, true});
    } else if (plugins_.empty()) {
      problem = fmt::format("no plugin recognises it; it is {}. No plugin was found in {}", content,
                            join(catalog_.folders()));
    } else {
      problem = fmt::format(
          "no plugin recognises it; it is {}. Tried {}. --plugin=NAME shows why that one declines "
          "it, and `analyzer plugins list` what each reads",
          content, join(names_of(plugins_)));
      if (is_table) {
        problem += fmt::format(
            ". It has rows and columns, so `analyzer plugins new NAME --from {}` can draft a "
            "plugin for it",
            shell_word(input.input));
      }
    }
    messages.errors.push_back(error_from(input.input, {display_path(path) + ": " + problem}));
  }

  void explain_skipped(const Skipped& skipped, const InputScan& input) {
    std::string message = with_path(display_path(skipped.path), skipped.reason);
    const bool is_the_input = input.unclaimed && input.unclaimed->path == skipped.path;
    const bool is_damaged = skipped.kind == Skipped::damaged_archive;
    const auto lies_within = [&](const Claim& claim) {
      return claim.address.path == skipped.path || claim.path.starts_with(skipped.path + '/');
    };
    // Each run in a damaged archive gets a warning of its own.
    if (is_damaged && std::ranges::any_of(input.claims, lies_within)) return;

    if (skipped.kind == Skipped::error || skipped.kind == Skipped::plugin_fault ||
        (is_damaged && is_the_input)) {
      if (request_.plugin && (skipped.path == input.input || skipped.fault != Fault::none)) {
        message += hint_at_other_plugins(pool_, catalog_, request_, skipped.path);
      }
      found_.messages.errors.push_back({skipped.path, message, skipped.fault});
    } else if ((skipped.kind == Skipped::unreadable || is_damaged) && !is_the_input) {
      found_.messages.warnings.push_back("skipped " + message);
    } else if (skipped.kind == Skipped::exported_trace) {
      found_.messages.notes.push_back("skipped " + message);
    }
  }

  Answer<Located> locate(const PluginInfo& plugin, std::span<const Claim> claims) {
    return pool_.run(LocateJob{plugin.ref(),
                               request_.plugin_options,
                               request_.reports,
                               {claims.begin(), claims.end()},
                               request_.fleet.has_value()});
  }

  std::vector<Unit> units_of(const PluginInfo& plugin, std::vector<Claim> claims) {
    if (!plugin.has_locate) {
      std::vector<Unit> units;
      for (const Claim& each : claims) units.push_back(each.as_unit());
      return units;
    }
    if (request_.fleet) return units_in_fleet(plugin, std::move(claims));

    auto answer = locate(plugin, claims);
    auto* located = std::get_if<Located>(&answer);
    if (located && (!located->units.empty() || !located->errors.empty())) {
      append_all(found_.messages.errors, located->errors);
      return std::move(located->units);
    }
    found_.messages.errors.push_back(
        error_from(claims.size() == 1 ? claims.front().input : "",
                   located ? Failure{"the plugin " + plugin.name + " selected no run"}
                           : std::get<Failure>(answer)));
    return {};
  }

  // One claim that `locate` fails on must not cost a fleet all of that plugin's runs.
  std::vector<Unit> units_in_fleet(const PluginInfo& plugin, std::vector<Claim> claims) {
    auto answer = locate(plugin, claims);
    if (const auto* failure = std::get_if<Failure>(&answer)) {
      claims = without_failing_claims(plugin, claims, *failure);
      if (claims.empty()) return {};
      answer = locate(plugin, claims);
    }
    if (const auto* failure = std::get_if<Failure>(&answer)) {
      for (const Claim& each : claims)
        found_.skipped.push_back(skipped_from(each.path, plugin.name, *failure));
      return {};
    }
    append_all(found_.skipped, skipped_by(std::get<Located>(answer), claims));
    return std::move(std::get<Located>(answer).units);
  }

  // Bisects the claims to find those that `locate` fails on, and marks them as skipped.
  std::vector<Claim> without_failing_claims(const PluginInfo& plugin, std::span<const Claim> claims,
                                            const Failure& failure) {
    if (claims.size() == 1 || failure.is_usage) {
      found_.skipped.push_back(skipped_from(claims[0].path, plugin.name, failure));
      return {};
    }
    std::vector<Claim> working;
    for (const auto half : {claims.first(claims.size() / 2), claims.subspan(claims.size() / 2)}) {
      const auto answer = locate(plugin, half);
      const auto* again = std::get_if<Failure>(&answer);
      append_all(working, again ? without_failing_claims(plugin, half, *again)
                                : std::vector(half.begin(), half.end()));
    }
    return working;
  }

  WorkerPool& pool_;
  Catalog& catalog_;
  const Request& request_;
  Discovery found_;
  std::vector<PluginInfo> plugins_;
};

}  // namespace

Discovery find_units(WorkerPool& pool, Catalog& catalog, const Request& request,
                     const Strings& inputs) {
  return UnitFinder(pool, catalog, request).find(inputs);
}

Discovery locate_units(WorkerPool& pool, Catalog& catalog, const Request& request,
                       std::vector<Claim> claims) {
  return UnitFinder(pool, catalog, request).locate_all(std::move(claims), false);
}

std::string input_in_current_folder(WorkerPool& pool, const Request& request) {
  const PluginInfo& plugin = *request.plugin;
  const Scan here = scan(pool, {plugin}, {"."}, request, ScanDepth::one_level);
  const std::vector<Claim>& claims = here.inputs.front().claims;
  // After a fault, scanning "." as an INPUT will produce the error that explains it.
  if (!here.faulty_plugins.empty() || (!claims.empty() && claims.front().path == ".")) return ".";
  Strings inputs;
  for (const Claim& each : claims) {
    const std::string& path = each.address.path;
    inputs.push_back(path.starts_with("./") && path != "./-" ? path.substr(2) : path);
  }
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  if (inputs.empty()) throw NoInput("no INPUT, and nothing for " + plugin.name + " in this folder");
  if (inputs.size() == 1) return inputs.front();
  if (plugin.has_locate) {
    const auto answer =
        pool.run(LocateJob{plugin.ref(), request.plugin_options, request.reports, claims});
    const auto* located = std::get_if<Located>(&answer);
    if (located && located->units.size() == 1) return ".";
  }
  throw UsageError(
      fmt::format("this folder holds several inputs for {}: {}. Name one, or . for all",
                  plugin.name, join(inputs)));
}

std::string hint_at_other_plugins(WorkerPool& pool, Catalog& catalog, const Request& request,
                                  const std::string& input) {
  const Request any_plugin;
  std::set<std::string> flags;
  for (const Claim& each : UnitFinder(pool, catalog, any_plugin).claims_in({input})) {
    if (!each.plugin.empty() && each.plugin != request.plugin->name)
      flags.insert("--plugin=" + each.plugin);
  }
  return flags.empty() ? "" : fmt::format(". It fits {}", fmt::join(flags, " and "));
}

std::vector<PluginInfo> plugins_for(const Request& request, Catalog& catalog, Strings* notes) {
  return request.plugin ? std::vector{*request.plugin} : catalog.usable(notes);
}

std::vector<PluginInfo> plugins_reading(const std::vector<Unit>& units,
                                        std::vector<PluginInfo> plugins) {
  std::erase_if(plugins, [&](const PluginInfo& plugin) {
    return std::ranges::find(units, plugin.name, &Unit::plugin) == units.end();
  });
  return plugins;
}

InputError error_from(const std::string& input, const Failure& failure) {
  if (failure.is_usage) throw UsageError(failure.message);
  return {input, with_path(display_path(input), failure.sentence()), failure.fault};
}

Skipped skipped_from(const std::string& path, const std::string& plugin, const Failure& failure) {
  if (failure.is_usage) throw UsageError(failure.message);
  return {path, failure.plugin.empty() ? Skipped::error : Skipped::plugin_fault, failure.sentence(),
          plugin, failure.fault};
}

}  // namespace analyzer
