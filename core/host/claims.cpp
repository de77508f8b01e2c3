#include "claims.hpp"

#include <fmt/format.h>

#include "abi_convert.hpp"
#include "call.hpp"
#include "content.hpp"
#include "saved_result.hpp"

namespace analyzer {
namespace {

// Deeper than any real folder of logs; the bound keeps an odd archive from using up the stack.
constexpr int deepest_folder = 200;

void check_archive(const Entry& entry) {
  if (const std::string damage = entry.archive_damage(); !damage.empty()) {
    throw std::runtime_error(damage);
  }
}

void refuse_folder_of_results(const Entry& top) {
  constexpr std::size_t most_tried = 100;
  if (!top.is_folder()) return;
  const std::vector<EntryPtr> children = top.children();
  for (const EntryPtr& child : std::span(children).first(std::min(children.size(), most_tried))) {
    if (!is_saved_result(*child)) continue;
    throw std::runtime_error(
        fmt::format("{}: it holds no log. A saved result, such as {}, must be named itself",
                    shown_path(top.path()), child->name()));
  }
}

class Walk {
 public:
  Walk(const ClaimRequest& request, const std::vector<const Library*>& libraries, InputTree& tree,
       Activity& activity)
      : request_(request), libraries_(libraries), tree_(tree), activity_(activity) {}

  Claims run() && {
    const EntryPtr top = tree_.unpacked(open_input());
    // Not within a folder, where its run would count twice beside its log.
    if (is_saved_result(*top))
      return {.claims = {{"", top->address(), top->path(), request_.input}}};
    visit(top, 0);
    if (found_.claims.empty() && found_.errors.empty()) {
      check_archive(*top);
      refuse_folder_of_results(*top);
      found_.unclaimed = Claim{"", top->address(), top->path(), request_.input, true};
      found_.seen = describe_content(*top);
    }
    return std::move(found_);
  }

 private:
  // Runs `callback` for each plugin, and lets the parent know whose code it is, in case of a fault.
  template <class Callback>
  void for_each_plugin(const std::string& path, Callback callback) {
    activity_.entry[path.copy(activity_.entry.data(), activity_.entry.size() - 1)] = 0;
    for (std::size_t index = 0; index < libraries_.size(); ++index) {
      analyzer_call call{libraries_[index]->info(), request_.options, tree_, activity_};
      activity_.library = static_cast<int>(index);
      callback(libraries_[index]->descriptor(), call);
    }
    activity_.library = -1;
  }

  EntryPtr open_input() {
    try {
      return tree_.at({request_.input});
    } catch (const std::system_error&) {
      std::optional<std::string> path;
      for_each_plugin(request_.input, [&](const analyzer_plugin& plugin, analyzer_call& call) {
        if (path || !plugin.resolve) return;
        call.invoke(Step::glance, [&] {
          return plugin.resolve(&host_interface(), &call, to_abi(request_.input));
        });
        path = call.resolved_path;
      });
      if (!path) throw;
      return tree_.at({*path});
    }
  }

  // The plugins that are surest of the entry, and at least `least` sure.
  std::vector<const PluginInfo*> best_plugins(const EntryPtr& entry, std::int32_t least) {
    std::vector<const PluginInfo*> best;
    for_each_plugin(entry->path(), [&](const analyzer_plugin& plugin, analyzer_call& call) {
      std::int32_t confidence = 0;
      call.invoke(Step::glance, [&] {
        confidence = plugin.probe(&host_interface(), &call, call.hold(entry));
        return confidence < 0 ? ANALYZER_DEFECT : ANALYZER_OK;
      });
      confidence = std::min<std::int32_t>(confidence, ANALYZER_CONFIDENCE_CERTAIN);
      if (confidence > least) best.clear();
      if (confidence >= least) best.push_back(&call.plugin);
      least = std::max(least, confidence);
    });
    return best;
  }

  bool may_enter(const Entry& folder, int depth) const {
    if (depth >= deepest_folder) return false;
    return !request_.one_level || depth == 0 || !folder.address().members.empty();
  }

  void visit(const EntryPtr& entry, int depth) {
    const auto best = best_plugins(
        entry, (depth == 0 ? ANALYZER_CONFIDENCE_NONE : ANALYZER_CONFIDENCE_RELATED) + 1);
    if (best.size() == 1) {
      found_.claims.push_back({best[0]->path, entry->address(), entry->path(), request_.input});
    } else if (best.size() > 1) {
      report_tie(*entry, best);
    } else if (entry->is_folder() && may_enter(*entry, depth)) {
      visit_children(*entry, depth + 1);
    }
  }

  void visit_children(const Entry& folder, int depth) {
    for (const EntryPtr& child : folder.children()) {
      // A zip from macOS repeats its folders under __MACOSX, with nothing but dot files in them.
      if (child->name().starts_with('.') || child->name() == "__MACOSX") continue;
      try {
        const std::size_t before = found_.claims.size();
        const EntryPtr entry = tree_.unpacked(child);
        visit(entry, depth);
        if (found_.claims.size() > before) continue;
        // A stray file is passed over in silence, but one that cannot be read may be a run.
        if (!entry->is_folder()) check_readable(*entry);
        if (entry != child) check_archive(*entry);
      } catch (const std::runtime_error& error) {
        found_.notes.push_back(fmt::format("skipped {}", error.what()));
      }
    }
  }

  void report_tie(const Entry& entry, const std::vector<const PluginInfo*>& tied) {
    Words flags;
    for (const PluginInfo* plugin : tied) flags.push_back("--plugin=" + plugin->name);
    found_.errors.push_back(
        {entry.path(),
         fmt::format("{}: {} plugins are equally sure of it; it is {}; choose with {}",
                     shown_path(entry.path()), tied.size(), describe_content(entry),
                     join(flags, " or "))});
  }

  const ClaimRequest& request_;
  const std::vector<const Library*>& libraries_;
  InputTree& tree_;
  Activity& activity_;
  Claims found_;
};

}  // namespace

Claims find_claims(const ClaimRequest& request, const std::vector<const Library*>& libraries,
                   InputTree& tree, Activity& activity) {
  return Walk(request, libraries, tree, activity).run();
}

}  // namespace analyzer
