#include "look.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "bounds.hpp"
#include "content.hpp"
#include "errors.hpp"
#include "saved_result.hpp"
#include "served_entry.hpp"
#include "summaries.hpp"

namespace analyzer {
namespace {

using fleet::ErrorKind;

class Look {
 public:
  Look(const LookRequest& request, Prober& prober, InputTree& tree)
      : request_(request), prober_(prober), tree_(tree) {}

  Sight at(const std::string& path) && {
    attempt(path, [&] {
      const EntryPtr entry = tree_.at({path});
      if (request_.are_named && is_saved_result(*entry)) {
        return sight_.units.push_back({"", {entry->address()}, path});
      }
      const bool was_archive = visit(entry, 0);
      // Here, while it is unpacked.
      if (was_archive && !sight_.claims.empty()) locate(path);
    });
    return std::move(sight_);
  }

 private:
  void add(const std::string& path, ErrorKind kind, std::string reason) {
    sight_.errors.push_back(fleet::error_record(path, kind, std::move(reason)));
  }

  template <class Work>
  void attempt(const std::string& path, Work work) {
    try {
      work();
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      add(path, ErrorKind::unreadable, error.what());
    }
  }

  // Tells whether it is an archive.
  bool visit(const EntryPtr& stored, int depth) {
    const EntryPtr entry = tree_.unpacked(stored);
    const auto [plugins, is_claim, went_up] = prober_.surest_of(entry, request_.spared);
    if (depth == 0) sight_.needs_neighbours = went_up && !entry->is_folder();
    if (is_claim && plugins.size() == 1) {
      sight_.claims.push_back({plugins[0]->path, entry->address(), entry->path()});
      return entry != stored;
    }
    if (is_claim) {
      add(entry->path(), ErrorKind::unreadable, describe_tie(*entry, plugins));
    } else if (!entry->is_folder()) {
      add(entry->path(), ErrorKind::unclaimed, why_unclaimed(*entry, plugins));
    } else if (entry->address().members.empty()) {
      list(*entry);
    } else {
      visit_members(*entry, depth + 1);
    }
    // Whole runs may be missing from it.
    if (const std::string damage = entry->archive_damage(); entry != stored && !damage.empty()) {
      add(entry->path(), ErrorKind::unreadable, damage);
    }
    return entry != stored;
  }

  void visit_members(const Entry& folder, int depth) {
    check_depth(folder.path(), depth);
    for (const EntryPtr& child : folder.children()) {
      if (!is_hidden(child->name())) attempt(child->path(), [&] { visit(child, depth); });
    }
  }

  static std::string why_unclaimed(const Entry& file, const std::vector<const PluginInfo*>& near) {
    // First, as it throws for a file that cannot be read.
    const std::string content = describe_content(file);
    if (!near.empty()) {
      return fmt::format("{} knows its kind, but it is no run; `analyzer FILE` says why",
                         near[0]->name);
    }
    if (is_saved_result(file)) {
      return "it is a saved result, whose log may be here too; name it in place of its folder";
    }
    return "no plugin recognises it; it is " + content;
  }

  void list(const Entry& folder) {
    for (const EntryPtr& child : folder.children()) {
      if (!is_hidden(child->name())) sight_.children.push_back(child->name());
    }
    if (files_are_served()) return;
    for (const auto& each : std::filesystem::directory_iterator(folder.path())) {
      const std::string name = each.path().filename();
      std::error_code error;
      if (std::ranges::binary_search(sight_.children, name)) {
        if (each.is_symlink(error)) sight_.links.push_back(name);
      } else if (!is_hidden(name)) {
        add_left_out(path_below(folder.path(), name));
      }
    }
    std::ranges::sort(sight_.links);
  }

  // One that Entry::children() does not give.
  void add_left_out(const std::string& path) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (error) return add(path, ErrorKind::unreadable, "it leads nowhere: " + error.message());
    if (is_regular_file(status))
      return add(path, ErrorKind::unclaimed, "it has only just appeared");
    add(path, ErrorKind::unclaimed,
        is_directory(status) ? "it leads back to a folder above it" : "it is no file or folder");
  }

  void locate(const std::string& archive) {
    const std::vector<Claim> claims = std::exchange(sight_.claims, {});
    const Wanted wanted = wanted_for_summary();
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
      attempt(archive, [&] {
        Located located = locate_units(plugin, call, own, true);
        append_all(sight_.errors, errors_of(located, own, call.plugin.name));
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
