#include "engine/scan_job.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "engine/json_files.hpp"
#include "fleet/unit_summaries.hpp"
#include "input/bounds.hpp"
#include "input/content.hpp"
#include "input/disk_entry.hpp"
#include "input/limits.hpp"
#include "input/served_entry.hpp"
#include "store/saved_result.hpp"

namespace analyzer {
namespace {

class Look {
 public:
  Look(const LookRequest& request, Prober& prober, InputTree& tree)
      : request_(request), prober_(prober), tree_(tree) {}

  Sight at(const std::string& path) && {
    attempt(path, request_.are_named, [&] {
      const EntryPtr stored = request_.are_named ? open_input(path) : tree_.at({path});
      // A saved result is read only if it is named. In a folder its log may lie beside it.
      if (request_.are_named && is_saved_result(*stored)) {
        return sight_.claims.push_back({"", stored->address(), stored->path()});
      }
      const bool was_archive = visit(stored, 0);
      // The archive's units are made now, so that it need not be unpacked again.
      if (was_archive && request_.in_fleet) locate(path);
    });
    return std::move(sight_);
  }

 private:
  void skip(const std::string& path, Skipped::Kind kind, std::string reason) {
    // Whatever lies beyond a limit is lost, so that is never just a warning.
    if (names_a_limit(reason)) kind = Skipped::error;
    sight_.skipped.push_back({path, kind, std::move(reason)});
  }

  template <class Work>
  void attempt(const std::string& path, bool is_named, Work work) {
    try {
      work();
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      skip(path, is_named ? Skipped::error : Skipped::unreadable, error.what());
    }
  }

  // An INPUT that is no path may be a plugin's locator, such as file:jobstore.
  EntryPtr open_input(const std::string& input) {
    try {
      return tree_.at({input});
    } catch (const std::system_error&) {
      sight_.resolved_path = prober_.resolve(input);
      if (!sight_.resolved_path.empty()) return tree_.at({sight_.resolved_path});
      if (files_are_served() || input.find("://") == std::string::npos) throw;
      throw std::runtime_error(input + ": only local files are read, so fetch it first");
    }
  }

  // Tells whether it is an archive.
  bool visit(const EntryPtr& stored, int depth) {
    const EntryPtr entry = tree_.unpacked(stored);
    const bool is_input = request_.are_named && depth == 0;
    const Prober::Surest surest = prober_.surest_of(entry, request_.spared);
    if (depth == 0) sight_.needs_neighbours = surest.went_up && !entry->is_folder();

    const bool is_claim =
        surest.confidence > (is_input ? ANALYZER_CONFIDENCE_NONE : ANALYZER_CONFIDENCE_RELATED);
    if (is_claim && surest.plugins.size() == 1) {
      claim(entry, surest, depth);
    } else if (is_claim) {
      skip(entry->path(), Skipped::error, describe_tie(*entry, surest.plugins));
    } else {
      const std::string content = is_input || !entry->is_folder() ? describe_content(*entry) : "";
      if (is_input) sight_.unclaimed = {entry->address(), entry->path(), content};
      entry->is_folder() ? enter(*entry, entry->children(), depth)
                         : explain(*entry, surest, content);
    }
    // Whole runs may be missing from it.
    if (const std::string damage = entry->archive_damage(); entry != stored && !damage.empty()) {
      skip(entry->path(), Skipped::damaged_archive, damage);
    }
    return entry != stored;
  }

  void claim(const EntryPtr& entry, const Prober::Surest& surest, int depth) {
    const PluginInfo& plugin = *surest.plugins.front();
    Claim& claim = sight_.claims.emplace_back(Claim{plugin.path, entry->address(), entry->path()});
    if (!entry->is_folder()) {
      claim.exported_from = plugins_of_exported_trace(*entry);
    } else if (const auto others = prober_.entries_not_owned(plugin, entry); !others.empty()) {
      enter(*entry, others, depth);
    }
  }

  void enter(const Entry& folder, std::vector<EntryPtr> children, int depth) {
    std::erase_if(children, [](const EntryPtr& child) { return is_hidden(child->name()); });
    if (folder.address().members.empty()) return list(folder, children);
    check_depth(folder.path(), depth + 1);
    for (const EntryPtr& child : children) {
      attempt(child->path(), false, [&] { visit(child, depth + 1); });
    }
  }

  // Of a file that no plugin claims: whether it is a stray, or may be a run that is lost.
  void explain(const Entry& file, const Prober::Surest& surest, const std::string& content) {
    if (!surest.passed_limit.empty()) return skip(file.path(), Skipped::error, surest.passed_limit);
    if (is_saved_result(file)) {
      return skip(
          file.path(), Skipped::saved_result,
          "it is a saved result, whose log may be here too; name it in place of its folder");
    }
    if (surest.confidence == ANALYZER_CONFIDENCE_RELATED) {
      return skip(file.path(), Skipped::unreadable,
                  fmt::format("{} knows its kind but cannot read it; name it alone to see why",
                              surest.plugins[0]->name));
    }
    const std::string problem = problem_in_first_json_record(file);
    if (!problem.empty()) return skip(file.path(), Skipped::unreadable, problem);
    skip(file.path(), Skipped::stray, "no plugin recognises it; it is " + content);
  }

  void list(const Entry& folder, const std::vector<EntryPtr>& children) {
    for (const EntryPtr& child : children) sight_.children.push_back(child->name());
    if (files_are_served()) return;
    std::error_code error;
    for (const auto& each : std::filesystem::directory_iterator(folder.path(), error)) {
      const std::string name = each.path().filename();
      const bool is_link = each.is_symlink(error);
      if (std::ranges::binary_search(sight_.children, name)) {
        if (is_link) sight_.links.push_back(name);
      } else if (!is_hidden(name) && (is_link || each.is_other(error))) {
        explain_unlisted(path_below(folder.path(), name), folder);
      }
    }
    std::ranges::sort(sight_.links);
  }

  // A link or special file that Entry::children() does not give, or that is part of a run.
  void explain_unlisted(const std::string& path, const Entry& folder) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (error) return skip(path, Skipped::unreadable, "it leads nowhere: " + error.message());
    if (is_other(status)) return skip(path, Skipped::stray, "it is no file or folder");
    if (leads_back(folder.path(), path))
      skip(path, Skipped::stray, "it leads back to a folder above it");
  }

  void locate(const std::string& archive) {
    std::vector<Claim> claims = std::exchange(sight_.claims, {});
    // The scanner decides about these once it has seen the whole fleet.
    const auto is_exported = [](const Claim& each) { return !each.exported_from.empty(); };
    std::ranges::copy_if(claims, std::back_inserter(sight_.claims), is_exported);
    std::erase_if(claims, is_exported);

    const ReportSelection wanted = wanted_for_summary();
    prober_.for_each_plugin(archive, [&](const analyzer_plugin& plugin, analyzer_call& call) {
      std::vector<Claim> own;
      for (const Claim& each : claims) {
        if (each.library != call.plugin.path) continue;
        if (plugin.locate) {
          own.push_back({each.library, each.address, each.path, archive});
        } else {
          sight_.units.push_back(unit_of(each));
        }
      }
      if (own.empty()) return;
      call.wanted = &wanted;
      attempt(archive, true, [&] {
        Located located = locate_units(plugin, call, own, true);
        append_all(sight_.skipped, skipped_by(located, own, call.plugin.name));
        append_all(sight_.units, located.units);
      });
    });
  }

  const LookRequest& request_;
  Prober& prober_;
  InputTree& tree_;
  Sight sight_;
};

}  // namespace

Sights look_at(const LookRequest& request, Prober& prober, InputTree& tree) {
  const unsigned failures = system_failures;
  Sights sights;
  for (const std::string& path : request.paths) {
    sights.of_paths.push_back(Look(request, prober, tree).at(path));
  }
  sights.lasting = system_failures == failures;
  return sights;
}

}  // namespace analyzer
