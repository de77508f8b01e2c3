#include "engine/scanner.hpp"

#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/prober.hpp"
#include "engine/scan_dispatcher.hpp"
#include "input/bounds.hpp"
#include "input/served_entry.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

// Limits memory, as the results for a batch of paths are held until all workers have answered.
constexpr std::size_t max_paths_at_once = 4096;

// Resolves symbolic links, so that two paths to one file are equal.
std::string real_path(const std::string& path) {
  std::error_code error;
  const std::string real = files_are_served() ? path : fs::canonical(path, error).string();
  return error ? path : real;
}

// Orders paths as a depth-first walk does that takes each folder's entries by name.
bool is_walked_before(std::string_view a, std::string_view b) {
  const auto rank = [](unsigned char each) { return each == '/' ? -1 : each; };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

class Scanner {
 public:
  Scanner(WorkerPool& pool, const ScanJob& job, ScanCache* cache, ScanDepth depth)
      : in_fleet_(job.fleet_reports.has_value()),
        is_one_level_(depth == ScanDepth::one_level),
        dispatcher_(pool, job, cache) {}

  Scan run(const Strings& inputs) && {
    WalkLevel level = first_level(inputs);
    for (int depth = 0; !level.paths.empty(); ++depth) level = descend(level, depth);
    skip_exported_traces();
    for (InputScan& input : scan_.inputs) {
      std::ranges::stable_sort(input.claims, is_walked_before, &Claim::path);
      std::ranges::stable_sort(input.skipped, is_walked_before, &Skipped::path);
    }
    scan_.faulty_plugins = dispatcher_.faulty_plugins();
    return std::move(scan_);
  }

 private:
  struct Origin {
    std::size_t input;
    std::string real_path;
  };

  struct WalkLevel {
    Strings paths;
    std::vector<Origin> origins;  // one for each path

    void add(std::string path, Origin origin) {
      paths.push_back(std::move(path));
      origins.push_back(std::move(origin));
    }
  };

  // Returns the ancestor in `roots_` from which the walk reaches this real path, or null.
  const std::string* root_above(fs::path path) const {
    while (path.has_relative_path() && !is_hidden(path.filename())) {
      path = path.parent_path();
      if (const auto root = roots_.find(path); root != roots_.end()) return &root->second;
      if (is_one_level_) break;
    }
    return nullptr;
  }

  WalkLevel first_level(const Strings& inputs) {
    std::error_code ignored;
    Strings reals;
    for (const std::string& input : inputs) {
      std::string& name =
          roots_.try_emplace(reals.emplace_back(real_path(input)), input).first->second;
      // Prefer the real name of a run to that of a link such as `latest`.
      if (name != input && fs::is_symlink(name, ignored)) name = input;
    }
    WalkLevel level;
    std::set<std::string_view> started;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      InputScan& input = scan_.inputs.emplace_back(InputScan{inputs[i]});
      const std::string& name = roots_[reals[i]];
      // A named file is always scanned itself, since the walk of its folder skips some kinds.
      const std::string* above =
          fs::is_regular_file(reals[i], ignored) ? nullptr : root_above(reals[i]);
      if (above || name != inputs[i] || (in_fleet_ && !started.insert(name).second)) {
        input.counted_as = above ? *above : name;
      } else {
        level.add(inputs[i], {i, reals[i]});
      }
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!scan_.inputs[i].counted_as.empty() && root_above(reals[i])) roots_.erase(reals[i]);
    }
    return level;
  }

  WalkLevel descend(const WalkLevel& level, int depth) {
    WalkLevel below;
    for (std::size_t first = 0; first < level.paths.size(); first += max_paths_at_once) {
      const auto paths =
          std::span(level.paths)
              .subspan(first, std::min(max_paths_at_once, level.paths.size() - first));
      for (std::size_t i = first; PathScan & found : dispatcher_.scan(paths, depth == 0)) {
        const std::string& path =
            found.resolved_path.empty() ? level.paths[i] : found.resolved_path;
        const Origin& origin = level.origins[i++];
        if (depth == 0 || !is_one_level_) enter(path, origin, found, depth + 1, below);
        take(std::move(found), scan_.inputs[origin.input]);
      }
    }
    return below;
  }

  void enter(const std::string& folder, const Origin& origin, PathScan& found, int depth,
             WalkLevel& below) {
    if (found.children.empty()) return;
    try {
      check_depth(folder, depth);
    } catch (const std::runtime_error& error) {
      return found.skipped.push_back({folder, Skipped::error, error.what()});
    }
    for (const std::string& name : found.children) {
      const std::string path = path_below(folder, name);
      const bool is_link = std::ranges::binary_search(found.links, name);
      std::string real = is_link ? real_path(path) : path_below(origin.real_path, name);
      const auto root = roots_.find(real);
      // An INPUT that is named twice follows each link twice.
      if (!followed_links_.contains(path) &&
          (root != roots_.end() || (is_link && root_above(real)))) {
        found.skipped.push_back({path, Skipped::counted_elsewhere,
                                 is_link ? "it is a link to " + real + ", which is counted there"
                                         : "it is counted as " + root->second});
        continue;
      }
      if (is_link && roots_.try_emplace(real, path).second) followed_links_.insert(path);
      below.add(path, {origin.input, std::move(real)});
    }
  }

  static void take(PathScan found, InputScan& input) {
    for (Claim& claim : found.claims) claim.input = input.input;
    append_all(input.claims, found.claims);
    append_all(input.units, found.units);
    append_all(input.skipped, found.skipped);
    if (found.unclaimed) input.unclaimed = std::move(found.unclaimed);
  }

  // Returns the plugins that have found something other than an exported trace.
  std::set<std::string> plugins_with_logs() const {
    std::set<std::string> names;
    for (const InputScan& input : scan_.inputs) {
      for (const Unit& unit : input.units) names.insert(unit.plugin);
      for (const Claim& claim : input.claims) {
        if (claim.exported_from.empty()) names.insert(claim.plugin);
      }
    }
    return names;
  }

  void skip_exported_traces() {
    const std::set<std::string> found = plugins_with_logs();
    for (InputScan& input : scan_.inputs) {
      std::erase_if(input.claims, [&](const Claim& claim) {
        const bool is_asked_for = claim.path == input.input && !in_fleet_;
        const auto skipped = is_asked_for ? std::nullopt : skip_of_exported_trace(claim, found);
        if (skipped) input.skipped.push_back(*skipped);
        return skipped.has_value();
      });
    }
  }

  const bool in_fleet_, is_one_level_;
  ScanDispatcher dispatcher_;
  // A walk starts at each INPUT, and at each link that leads out of the INPUTs. This maps the real
  // path of each such start to the path that the user sees.
  std::map<std::string, std::string> roots_;
  std::set<std::string> followed_links_;
  Scan scan_;
};

}  // namespace

Scan scan(WorkerPool& pool, const std::vector<PluginInfo>& plugins, const Strings& inputs,
          const Request& request, ScanDepth depth) {
  ScanCache* cache = request.fleet ? request.fleet->cache : nullptr;
  return Scanner(pool, scan_job_for(plugins, request), cache, depth).run(inputs);
}

ScanJob scan_job_for(const std::vector<PluginInfo>& plugins, const Request& request) {
  ScanJob job{.options = request.plugin_options};
  for (const PluginInfo& plugin : plugins) job.plugins.push_back(plugin.ref());
  if (request.fleet) job.fleet_reports = request.reports;
  return job;
}

std::optional<Skipped> skip_of_exported_trace(const Claim& claim,
                                              const std::set<std::string>& plugins_with_logs) {
  const auto has_logs = [&](const std::string& name) { return plugins_with_logs.contains(name); };
  if (claim.exported_from.empty() || !std::ranges::all_of(claim.exported_from, has_logs))
    return std::nullopt;
  return Skipped{claim.path, Skipped::exported_trace,
                 fmt::format("it is a trace that analyzer exported from a log of {}, and such logs "
                             "are here too; name it alone to read it",
                             list_in_prose(claim.exported_from))};
}

}  // namespace analyzer
