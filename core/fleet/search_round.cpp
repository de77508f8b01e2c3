#include "fleet/search_round.hpp"

#include <map>
#include <set>

#include "engine/scan_dispatcher.hpp"
#include "engine/scanner.hpp"
#include "fleet/summary_lines.hpp"
#include "input/bounds.hpp"

namespace analyzer::fleet {
namespace {

class SearchRound {
 public:
  SearchRound(Engine& engine, const Request& request, const ByteSink& write_line)
      : engine_(engine),
        request_(request),
        write_line_(write_line),
        plugins_(plugins_for(request, engine.catalog())) {}

  void add(PendingPath pending) {
    if (pending.depth == 0) pending.input = pending.path = without_trailing_slashes(pending.path);
    paths_by_depth_[pending.depth].push_back(std::move(pending));
  }
  void add(Claim claim) { claims_.push_back(std::move(claim)); }
  void add(PluginWithLogs found) { plugins_with_logs_.insert(std::move(found.plugin)); }

  Discovery run() && {
    locate();
    for (const auto& [depth, level] : paths_by_depth_) probe(level, depth == 0);
    return std::move(found_);
  }

 private:
  void locate() {
    std::vector<Skipped> exported;
    std::erase_if(claims_, [&](const Claim& claim) {
      const auto skipped = skip_of_exported_trace(claim, plugins_with_logs_);
      if (skipped) exported.push_back(*skipped);
      return skipped.has_value();
    });
    found_ = locate_units(engine_.pool(), engine_.catalog(), request_, std::move(claims_));
    append_all(found_.skipped, exported);
  }

  void probe(const std::vector<PendingPath>& level, bool are_named) {
    Strings paths;
    for (const PendingPath& each : level) paths.push_back(each.path);
    ScanDispatcher dispatcher(engine_.pool(), scan_job_for(plugins_, request_), nullptr);
    for (std::size_t i = 0; PathScan & scan : dispatcher.scan(paths, are_named)) {
      const PendingPath& probed = level[i++];
      pass_on_children(probed, scan);
      for (Claim& claim : scan.claims) {
        claim.input = probed.input;
        is_unit_by_itself(claim) ? found_.units.push_back(claim.as_unit())
                                 : write_line_(line_of(claim));
      }
      append_all(found_.units, scan.units);
      append_all(found_.skipped, scan.skipped);
    }
  }

  void pass_on_children(const PendingPath& probed, const PathScan& scan) {
    if (scan.children.empty()) return;
    const std::string& folder = scan.resolved_path.empty() ? probed.path : scan.resolved_path;
    try {
      check_depth(folder, probed.depth + 1);
    } catch (const std::runtime_error& error) {
      return found_.skipped.push_back({folder, Skipped::error, error.what()});
    }
    for (const std::string& name : scan.children)
      write_line_(line_of(PendingPath{path_below(folder, name), probed.input, probed.depth + 1}));
  }

  bool is_unit_by_itself(const Claim& claim) const {
    const PluginInfo* plugin = find_named(plugins_, claim.plugin);
    return claim.exported_from.empty() && !(plugin && plugin->has_locate);
  }

  Engine& engine_;
  const Request& request_;
  const ByteSink& write_line_;
  const std::vector<PluginInfo> plugins_;
  std::map<std::int64_t, std::vector<PendingPath>> paths_by_depth_;
  std::vector<Claim> claims_;
  std::set<std::string> plugins_with_logs_;
  Discovery found_;
};

}  // namespace

Discovery search_one_round(Engine& engine, const Request& request, const Entry& lines,
                           const ByteSink& write_line) {
  SearchRound search(engine, request, write_line);
  read_search_lines(lines, [&](SearchLine line) {
    std::visit([&](auto& each) { search.add(std::move(each)); }, line);
  });
  return std::move(search).run();
}

std::string without_trailing_slashes(std::string path) {
  while (path.size() > 1 && path.ends_with('/') && !path.ends_with(":/") && !path.ends_with(":///"))
    path.pop_back();
  return path;
}

}  // namespace analyzer::fleet
