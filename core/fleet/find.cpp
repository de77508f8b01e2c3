#include "find.hpp"

#include <filesystem>

#include "bounds.hpp"
#include "looker.hpp"
#include "prober.hpp"
#include "served_entry.hpp"
#include "summaries.hpp"

namespace analyzer::fleet {
namespace {

namespace fs = std::filesystem;

// Their sights are held until all have come.
constexpr std::size_t most_paths_at_once = 4096;

// A path's id must not depend on how it was typed.
std::string without_last_slashes(std::string path) {
  while (path.size() > 1 && path.ends_with('/') && !path.ends_with(":/") && !path.ends_with(":///"))
    path.pop_back();
  return path;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::string real = files_are_served() ? path : fs::canonical(path, error).string();
  return error ? path : real;
}

class Finder {
 public:
  explicit Finder(const Crew& crew) : crew_(crew), looker_(crew) {}

  Found find(const Words& typed) && {
    Level level;
    choose_folders(typed, level);
    for (int depth = 0; !level.paths.empty(); ++depth) level = descend(level, depth);
    locate();
    std::ranges::stable_sort(found_.units, {}, &Unit::path);
    found_.notes = looker_.notes();
    return std::move(found_);
  }

 private:
  struct Level {
    Words paths;
    std::vector<const std::string*> folders;  // the one of the user's that each lies in
  };

  // Whether the walk comes to this real path from one of the user's folders above it.
  bool is_reached(fs::path path) const {
    while (path.has_relative_path() && !is_hidden(path.filename())) {
      path = path.parent_path();
      if (folders_.contains(path)) return true;
    }
    return false;
  }

  void choose_folders(const Words& typed, Level& level) {
    for (const std::string& each : typed) {
      const std::string path = without_last_slashes(each);
      folders_.try_emplace(real_path(path), path);
    }
    for (const auto& [real, path] : folders_) {
      if (is_reached(real)) continue;
      level.paths.push_back(path);
      level.folders.push_back(&path);
    }
  }

  Level descend(const Level& level, int depth) {
    Level below;
    for (std::size_t first = 0; first < level.paths.size(); first += most_paths_at_once) {
      const auto paths =
          std::span(level.paths)
              .subspan(first, std::min(most_paths_at_once, level.paths.size() - first));
      for (std::size_t i = first; Sight & sight : looker_.look_at(paths, depth == 0)) {
        try {
          if (!sight.children.empty()) check_depth(level.paths[i], depth + 1);
        } catch (const std::runtime_error& error) {
          sight = {.errors = {error_record(level.paths[i], ErrorKind::unreadable, error.what())}};
        }
        take(level.paths[i], level.folders[i], sight, below);
        ++i;
      }
    }
    return below;
  }

  void take(const std::string& path, const std::string* folder, Sight& sight, Level& below) {
    for (const std::string& name : sight.children) {
      const bool is_link = std::ranges::binary_search(sight.links, name);
      const std::string target = is_link ? real_path(path_below(path, name)) : "";
      if (is_link && (folders_.contains(target) || is_reached(target))) {
        found_.errors.push_back(
            error_record(path_below(path, name), ErrorKind::unclaimed,
                         "it is a link to " + target + ", which is counted there"));
        continue;
      }
      below.paths.push_back(path_below(path, name));
      below.folders.push_back(folder);
    }
    for (Claim& claim : sight.claims) {
      claim.input = *folder;
      claims_[claim.library].push_back(std::move(claim));
    }
    append_all(found_.units, sight.units);
    append_all(found_.errors, sight.errors);
  }

  LocateRequest request_for(std::span<const Claim> claims) const {
    return {claims[0].library,
            crew_.options,
            wanted_for_summary(),
            {claims.begin(), claims.end()},
            true};
  }

  void locate() {
    std::vector<LocateRequest> requests;
    for (const PluginInfo& plugin : crew_.plugins) {
      std::vector<Claim> claims = std::move(claims_[plugin.path]);
      std::ranges::sort(claims, {},
                        [](const Claim& each) { return std::tie(each.input, each.path); });
      if (!plugin.has_locate) {
        std::ranges::transform(claims, std::back_inserter(found_.units), unit_of);
      } else if (!claims.empty()) {
        requests.push_back(request_for(claims));
      }
    }
    auto answers = crew_.pool.ask_all(requests);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      take_units(std::move(requests[i].claims), std::move(answers[i]));
    }
  }

  void take_units(std::vector<Claim> claims, Answer<Located> answer) {
    if (const auto* failure = std::get_if<Failure>(&answer)) {
      claims = without_culprits(claims, *failure);
      if (claims.empty()) return;
      answer = crew_.pool.ask(request_for(claims));
    }
    if (const auto* failure = std::get_if<Failure>(&answer)) {
      for (const Claim& each : claims)
        found_.errors.push_back(crew_.record_of(each.path, *failure, each.library));
      return;
    }
    auto& located = std::get<Located>(answer);
    append_all(found_.errors, errors_of(located, claims, crew_.plugin_name(claims[0].library)));
    append_all(found_.units, located.units);
  }

  // Halves the claims until those are found that `locate` fails on, which become errors.
  std::vector<Claim> without_culprits(std::span<const Claim> claims, const Failure& failure) {
    std::vector<Claim> sound;
    if (claims.size() == 1 || failure.usage) {
      found_.errors.push_back(crew_.record_of(claims[0].path, failure, claims[0].library));
      return sound;
    }
    for (const auto half : {claims.first(claims.size() / 2), claims.subspan(claims.size() / 2)}) {
      const auto answer = crew_.pool.ask(request_for(half));
      const auto* again = std::get_if<Failure>(&answer);
      append_all(sound,
                 again ? without_culprits(half, *again) : std::vector(half.begin(), half.end()));
    }
    return sound;
  }

  const Crew& crew_;
  Looker looker_;
  TextMap folders_;                                   // as they were typed, by their real paths
  std::map<std::string, std::vector<Claim>> claims_;  // by library
  Found found_;
};

}  // namespace

Found find_units(const Crew& crew, const Words& folders) { return Finder(crew).find(folders); }

}  // namespace analyzer::fleet
