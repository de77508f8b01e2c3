#include "pipeline.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "culprit.hpp"
#include "errors.hpp"
#include "unicode.hpp"

namespace analyzer {
namespace {

Words libraries_of(const std::vector<PluginInfo>& plugins) {
  Words libraries;
  for (const PluginInfo& plugin : plugins) libraries.push_back(plugin.path);
  return libraries;
}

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
                   OptionValues options, Wanted wanted)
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

Words Pipeline::inputs_in_current_folder() {
  const auto answer = pool_.ask(ClaimRequest{libraries_of(plugins_), options_, ".", true});
  const auto* found = std::get_if<Claims>(&answer);
  // As an INPUT, the folder gets the error that names the fault.
  if (!found) return is_fault(answer) ? Words{"."} : Words{};
  Words inputs;
  for (const Claim& each : found->claims) {
    const std::string& path = each.address.path;
    inputs.push_back(path.starts_with("./") && path != "./-" ? path.substr(2) : path);
  }
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs.size() > 1 && make_one_unit(found->claims) ? Words{"."} : inputs;
}

bool Pipeline::make_one_unit(const std::vector<Claim>& claims) {
  const PluginInfo& plugin = plugins_.front();
  if (!plugin.has_locate) return false;
  const auto answer = pool_.ask(LocateRequest{plugin.path, options_, wanted_, claims});
  const auto* located = std::get_if<Located>(&answer);
  return located && located->units.size() == 1;
}

std::vector<Answer<Claims>> Pipeline::probe(const Words& inputs) {
  while (true) {
    std::vector<ClaimRequest> requests;
    for (const std::string& input : inputs) {
      requests.push_back({libraries_of(plugins_), options_, input});
    }
    if (chosen_) return pool_.ask_all(requests);
    auto answers = pool_.ask_all(requests, WorkerPool::Until::first_fault);
    const auto faulty = std::ranges::find_if(answers, is_fault<Claims>);
    if (faulty == answers.end()) return answers;

    const Failure& failure = std::get<Failure>(*faulty);
    const ClaimRequest& request = requests[faulty - answers.begin()];
    const std::string culprit = culprit_of(pool_, request, failure);
    if (culprit.empty()) return pool_.ask_all(requests);
    const std::string deed = culprit == failure.library ? failure.message
                                                        : "made a worker fail while looking at " +
                                                              shown_path(request.input);
    result_.notes.push_back(
        fmt::format("skipped the plugin {}, which {}", plugin_of(culprit).name, deed));
    catalog_.disqualify(culprit, "it " + deed);
    Words noted_already;
    plugins_ = catalog_.usable(noted_already);
    pool_.start_anew();
  }
}

std::vector<Claim> Pipeline::claim(const Words& inputs) {
  auto answers = probe(inputs);
  std::vector<Claim> claims;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Answer<Claims>& answer = answers[i];
    if (auto* failure = std::get_if<Failure>(&answer)) {
      if (chosen_) failure->message += better_plugin(inputs[i]);
      add_error(inputs[i], *failure);
      continue;
    }
    auto& found = std::get<Claims>(answer);
    append_all(claims, found.claims);
    append_all(result_.errors, found.errors);
    append_all(result_.notes, found.notes);
    if (found.unclaimed && chosen_) {
      found.unclaimed->library = plugins_.front().path;
      forced_[found.unclaimed->path] = inputs[i];
      claims.push_back(*found.unclaimed);
    } else if (found.unclaimed) {
      add_error(inputs[i], {not_recognised(found.unclaimed->path, found.seen)});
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

std::vector<Unit> Pipeline::locate(const Words& inputs) {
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
  label_runs(result_.runs);
  keep_folders_apart(result_);
  return std::move(result_);
}

}  // namespace analyzer
