#include "engine/engine.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/secrets.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

// The number of each claim, by its path.
using Places = std::multimap<std::string, std::size_t>;

// Of the claim at this path or else, for a unit that joins claims, of one below it.
std::optional<std::size_t> take_place(Places& places, const std::string& path) {
  auto claim = places.lower_bound(path);
  if (claim == places.end() || claim->first != path) {
    const std::string folder = path_below(path, "");
    claim = places.lower_bound(folder);
    if (claim == places.end() || !claim->first.starts_with(folder)) return std::nullopt;
  }
  return places.extract(claim).mapped();
}

// Runs of one input, and an input that is named twice, get "#2" and so on. Runs that were saved
// from one path, as every night, go by their files.
void label_runs(std::vector<RunResult>& runs) {
  std::map<std::string, std::set<std::string>> sources;
  for (const RunResult& run : runs) sources[run.info.input].insert(run.saved_in);
  std::map<std::string, int> counts;
  for (RunResult& run : runs) {
    const bool by_file = !run.saved_in.empty() && sources[run.info.input].size() > 1;
    const std::string input = to_valid_utf8(by_file ? run.saved_in : shown_path(run.info.input));
    run.label = input;
    // Another input may be named like such a label.
    while (counts.contains(run.label)) run.label = fmt::format("{}#{}", input, ++counts[input]);
    counts[run.label] = 1;
  }
}

// Two runs that follow each other in a file of an output folder would pass for one.
void keep_folders_apart(Result& result) {
  std::map<std::string, const RunResult*> writers;
  for (RunResult& run : result.runs) {
    const auto taken = std::ranges::find_if(
        run.classic_files, [&](const ClassicFile& file) { return writers.contains(file.path); });
    if (taken != run.classic_files.end()) {
      result.errors.push_back(
          {run.info.input, fmt::format("{}: its files are not written, as {} is that of {}",
                                       run.label, taken->path, writers[taken->path]->label)});
      run.classic_files.clear();
    }
    for (const ClassicFile& file : run.classic_files) {
      if (file.in_output_folder) writers[file.path] = &run;
    }
  }
}

}  // namespace

Pipeline::Pipeline(WorkerPool& pool, Catalog& catalog, std::optional<PluginInfo> chosen,
                   OptionValues options, ReportSelection wanted)
    : pool_(pool),
      catalog_(catalog),
      chosen_(chosen.has_value()),
      options_(std::move(options)),
      wanted_(std::move(wanted)) {
  plugins_ = chosen ? std::vector{std::move(*chosen)} : catalog.usable(result_.notes);
}

const PluginInfo& Pipeline::plugin_of(const std::string& library) const {
  return *std::ranges::find(plugins_, library, &PluginInfo::path);
}

std::vector<PluginInfo> Pipeline::plugins_of(const std::vector<Unit>& units) const {
  std::vector<PluginInfo> used = plugins_;
  std::erase_if(used, [&](const PluginInfo& plugin) {
    return std::ranges::find(units, plugin.path, &Unit::library) == units.end();
  });
  return used;
}

void Pipeline::add_error(const std::string& input, const Failure& failure) {
  if (failure.usage) throw UsageError(failure.message);
  std::string message = failure.message;
  if (!failure.library.empty()) {
    message = fmt::format("the plugin {} {}", plugin_of(failure.library).name, message);
  }
  result_.errors.push_back({input, with_place(shown_path(input), message), failure.fault});
}

Strings Pipeline::inputs_in_current_folder() {
  const Scan here = scan(pool_, plugins_, {"."}, {.plugin_options = options_, .one_level = true});
  const std::vector<Claim>& claims = here.inputs.front().claims;
  // As an INPUT, the folder gets the error that names a fault.
  if (!here.faulty_plugins.empty() || (!claims.empty() && claims.front().path == ".")) return {"."};
  Strings inputs;
  for (const Claim& each : claims) {
    const std::string& path = each.address.path;
    inputs.push_back(path.starts_with("./") && path != "./-" ? path.substr(2) : path);
  }
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs.size() > 1 && make_one_unit(claims) ? Strings{"."} : inputs;
}

bool Pipeline::make_one_unit(const std::vector<Claim>& claims) {
  const PluginInfo& plugin = plugins_.front();
  if (!plugin.has_locate) return false;
  const auto answer = pool_.ask(LocateRequest{plugin.path, options_, wanted_, claims});
  const auto* located = std::get_if<Located>(&answer);
  return located && located->units.size() == 1;
}

Scan Pipeline::scan_inputs(const Strings& inputs) {
  while (true) {
    Scan found = scan(pool_, plugins_, inputs, {.plugin_options = options_});
    const auto useless = std::ranges::find(found.faulty_plugins, false, &FaultyPlugin::has_claimed);
    if (chosen_ || useless == found.faulty_plugins.end()) return found;
    result_.notes.push_back(fmt::format("skipped the plugin {}, which {}",
                                        plugin_of(useless->library).name, useless->first_deed));
    catalog_.disqualify(useless->library, "it " + useless->first_deed);
    Strings noted_already;
    plugins_ = catalog_.usable(noted_already);
    pool_.start_anew();
  }
}

bool Pipeline::explain_skipped(const InputScan& found) {
  bool has_error = false;
  for (const Skipped& each : found.skipped) {
    const std::string message = with_place(shown_path(each.path), each.reason);
    const bool is_input = found.unclaimed && found.unclaimed->path == each.path;
    const bool is_damaged = each.kind == Skipped::damaged_archive;
    const auto lies_within = [&](const Claim& claim) {
      return claim.address.path == each.path || claim.path.starts_with(each.path + '/');
    };
    // Each run in a damaged archive has a warning of its own.
    if (is_damaged && std::ranges::any_of(found.claims, lies_within)) continue;

    if (each.kind == Skipped::error || each.kind == Skipped::plugin_fault ||
        (is_damaged && is_input)) {
      const bool may_fit_another =
          chosen_ && (each.path == found.input || each.fault != Fault::none);
      result_.errors.push_back(
          {each.path, message + (may_fit_another ? better_plugin(each.path) : ""), each.fault});
      has_error = true;
    } else if ((each.kind == Skipped::unreadable || is_damaged) && !is_input) {
      result_.warnings.push_back("skipped " + message);
    } else if (each.kind == Skipped::exported_trace) {
      result_.notes.push_back("skipped " + message);
    }
  }
  return has_error;
}

std::vector<Claim> Pipeline::claim(const Strings& inputs) {
  Scan scanned = scan_inputs(inputs);
  append_all(result_.notes, harmless_faults(scanned, plugins_));
  std::vector<Claim> claims;
  for (InputScan& found : scanned.inputs) {
    if (!found.counted_as.empty()) {
      result_.notes.push_back(
          fmt::format("{}: it is read once, as {}", found.input, found.counted_as));
    }
    const bool has_error = explain_skipped(found);
    const auto is_counted_elsewhere = [](const Skipped& each) {
      return each.kind == Skipped::counted_elsewhere;
    };
    append_all(claims, found.claims);
    if (!found.claims.empty() || has_error || !found.unclaimed ||
        std::ranges::any_of(found.skipped, is_counted_elsewhere))
      continue;

    const auto& [address, path, content] = *found.unclaimed;
    const auto saved = std::ranges::find(found.skipped, Skipped::saved_result, &Skipped::kind);
    if (saved != found.skipped.end()) {
      add_error(
          found.input,
          {fmt::format("{}: it holds no log. A saved result, such as {}, must be named itself",
                       shown_path(path), std::filesystem::path(saved->path).filename().string())});
    } else if (chosen_) {
      forced_[path] = found.input;
      claims.push_back({plugins_.front().path, address, path, found.input, true});
    } else {
      add_error(found.input, {not_recognised(path, content)});
    }
  }
  return claims;
}

std::string Pipeline::not_recognised(const std::string& path, const std::string& seen) const {
  const std::string advice =
      plugins_.empty()
          ? "No plugin was found in " + join(catalog_.folders())
          : fmt::format(
                "Tried {}. --plugin=NAME shows why that one declines it, and `analyzer plugins "
                "list` what each reads",
                join(names_of(plugins_)));
  return fmt::format("{}: no plugin recognises it; it is {}. {}", shown_path(path), seen, advice);
}

std::vector<Unit> Pipeline::units_of(const PluginInfo& plugin, std::vector<Claim> claims) {
  if (!plugin.has_locate) {
    std::vector<Unit> units;
    for (const Claim& each : claims) units.push_back(unit_of(each));
    return units;
  }
  const std::string subject = claims.size() == 1 ? claims.front().input : "";
  auto answer = pool_.ask(LocateRequest{plugin.path, options_, wanted_, std::move(claims)});
  if (const auto* failure = std::get_if<Failure>(&answer)) {
    add_error(subject, *failure);
    return {};
  }
  auto& located = std::get<Located>(answer);
  if (located.units.empty() && located.errors.empty()) {
    add_error(subject, {"the plugin " + plugin.name + " selected no run"});
  }
  append_all(result_.errors, located.errors);
  return std::move(located.units);
}

std::vector<Unit> Pipeline::locate(const Strings& inputs) {
  const std::vector<Claim> claims = claim(inputs);
  Places places;
  for (std::size_t i = 0; i < claims.size(); ++i) places.emplace(claims[i].path, i);

  // Units keep the order of their claims, whichever plugin made them. An added one follows the
  // unit before it.
  std::multimap<std::size_t, Unit> ordered;
  for (const PluginInfo& plugin : plugins_) {
    std::vector<Claim> own;
    std::ranges::copy_if(claims, std::back_inserter(own),
                         [&](const Claim& each) { return each.library == plugin.path; });
    if (own.empty() && !inputs.empty()) continue;
    std::size_t place = 0;
    for (Unit& unit : units_of(plugin, std::move(own))) {
      place = take_place(places, unit.path).value_or(place);
      ordered.emplace(place, std::move(unit));
    }
  }
  for (std::size_t place = 0; place < claims.size(); ++place) {
    const Claim& each = claims[place];
    if (each.library.empty()) ordered.emplace(place, unit_of(each));
  }
  std::vector<Unit> units;
  for (auto& [place, unit] : ordered) units.push_back(std::move(unit));
  return units;
}

std::string Pipeline::better_plugin(const std::string& input) {
  Pipeline detection(pool_, catalog_, std::nullopt);
  std::set<std::string> flags;
  for (const Claim& each : detection.claim({input})) {
    if (each.library.empty() || each.library == plugins_.front().path) continue;
    flags.insert("--plugin=" + detection.plugin_of(each.library).name);
  }
  return flags.empty() ? "" : fmt::format(". It fits {}", fmt::join(flags, " and "));
}

Result Pipeline::analyse(const std::vector<Unit>& units) && {
  const unsigned threads = pool_.threads_for_each(units.size());
  std::vector<AnalyseRequest> requests;
  for (const Unit& unit : units) requests.push_back({unit, options_, wanted_, threads});

  auto answers = pool_.ask_all(requests);
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (auto* failure = std::get_if<Failure>(&answers[i])) {
      const auto forced = forced_.find(units[i].path);
      if (forced != forced_.end() && !failure->usage) {
        failure->message += better_plugin(forced->second);
      }
      add_error(units[i].path, *failure);
      continue;
    }
    auto& part = std::get<Result>(answers[i]);
    append_all(result_.runs, part.runs);
    append_all(result_.errors, part.errors);
    append_all(result_.notes, part.notes);
    append_all(result_.files_read, part.files_read);
  }
  // The workers have masked the rest.
  for (InputError& error : result_.errors)
    error = {masked(error.input), masked(error.message), error.fault};
  label_runs(result_.runs);
  keep_folders_apart(result_);
  return std::move(result_);
}

}  // namespace analyzer
