#include "fleet/find.hpp"

#include <map>

#include "engine/scanner.hpp"
#include "fleet/unit_summaries.hpp"

namespace analyzer::fleet {
namespace {

// A path's id must not depend on how it was typed.
std::string without_last_slashes(std::string path) {
  while (path.size() > 1 && path.ends_with('/') && !path.ends_with(":/") && !path.ends_with(":///"))
    path.pop_back();
  return path;
}

Record error_of(const Skipped& skipped) {
  ErrorKind kind = ErrorKind::unclaimed;
  if (skipped.kind == Skipped::plugin_fault) kind = ErrorKind::plugin_fault;
  if (skipped.kind == Skipped::unreadable || skipped.kind == Skipped::damaged_archive ||
      skipped.kind == Skipped::error) {
    kind = ErrorKind::unreadable;
  }
  return error_record(skipped.path, kind, skipped.reason, skipped.plugin);
}

class Finder {
 public:
  explicit Finder(const Crew& crew) : crew_(crew) {}

  Found find(Strings folders) && {
    std::ranges::transform(folders, folders.begin(), without_last_slashes);
    Scan scanned = scan(crew_.pool, crew_.plugins, folders,
                        {.plugin_options = crew_.options, .in_fleet = true, .cache = &crew_.cache});
    for (InputScan& input : scanned.inputs) {
      add_errors(input.skipped);
      append_all(found_.units, input.units);
      for (Claim& claim : input.claims) claims_[claim.library].push_back(std::move(claim));
    }
    // Saved results have no plugin.
    std::ranges::transform(claims_[""], std::back_inserter(found_.units), unit_of);
    locate();
    std::ranges::stable_sort(found_.units, {}, &Unit::path);
    found_.notes = harmless_faults(scanned, crew_.plugins);
    return std::move(found_);
  }

 private:
  void add_errors(const std::vector<Skipped>& skipped) {
    std::ranges::transform(skipped, std::back_inserter(found_.errors), error_of);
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
    add_errors(skipped_by(located, claims, crew_.plugin_name(claims[0].library)));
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
  std::map<std::string, std::vector<Claim>> claims_;  // by library
  Found found_;
};

}  // namespace

Found find_units(const Crew& crew, const Strings& folders) { return Finder(crew).find(folders); }

}  // namespace analyzer::fleet
