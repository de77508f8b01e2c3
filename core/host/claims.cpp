#include "claims.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "abi_convert.hpp"
#include "bounds.hpp"
#include "content.hpp"
#include "prober.hpp"
#include "saved_result.hpp"

namespace analyzer {
namespace {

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
      : request_(request), tree_(tree), prober_(libraries, request.options, tree, activity) {}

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
  EntryPtr open_input() {
    try {
      return tree_.at({request_.input});
    } catch (const std::system_error&) {
      std::optional<std::string> path;
      prober_.for_each_plugin(
          request_.input, [&](const analyzer_plugin& plugin, analyzer_call& call) {
            if (path || !plugin.resolve) return;
            call.invoke(Step::glance, [&] {
              return plugin.resolve(&host_interface(), &call, to_abi(request_.input));
            });
            path = call.resolved_path;
          });
      if (!path && request_.input.find("://") != std::string::npos) {
        throw std::runtime_error(request_.input + ": only local files are read, so fetch it first");
      }
      if (!path) throw;
      return tree_.at({*path});
    }
  }

  bool may_enter(const Entry& folder, int depth) const {
    return !request_.one_level || depth == 0 || !folder.address().members.empty();
  }

  static std::optional<std::filesystem::path> target_of(const Entry& link) {
    std::error_code error;
    if (!link.address().members.empty() || !std::filesystem::is_symlink(link.path(), error))
      return std::nullopt;
    return std::filesystem::canonical(link.path(), error);
  }

  // As is the run that `latest` beside it leads to.
  bool is_reached_anyway(const std::filesystem::path& target) const {
    return !request_.one_level && !is_hidden(target.filename()) &&
           entered_.contains(target.parent_path());
  }

  // Links may lead to one folder in many ways, and its runs count once.
  bool is_new(const Entry& folder) {
    std::error_code error;
    const std::string real = std::filesystem::canonical(folder.path(), error);
    return error || !folder.address().members.empty() || entered_.insert(real).second;
  }

  void visit(const EntryPtr& entry, int depth) {
    auto [best, is_claim, went_up] = prober_.surest_of(entry);
    if (!is_claim && depth > 0) best.clear();
    if (best.size() == 1) {
      found_.claims.push_back({best[0]->path, entry->address(), entry->path(), request_.input});
    } else if (best.size() > 1) {
      found_.errors.push_back({entry->path(), describe_tie(*entry, best)});
    } else if (entry->is_folder() && may_enter(*entry, depth) && is_new(*entry)) {
      visit_children(*entry, depth + 1);
    }
  }

  void visit_children(const Entry& folder, int depth) {
    check_depth(folder.path(), depth);
    for (const EntryPtr& child : folder.children()) {
      if (is_hidden(child->name())) continue;
      const auto target = target_of(*child);
      if (target && is_reached_anyway(*target)) continue;
      try {
        const std::size_t before = found_.claims.size();
        // A listing stops at the third link in a row. This walk needs no such bound, so it starts
        // anew.
        const EntryPtr entry = tree_.unpacked(target ? tree_.at(child->address()) : child);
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

  const ClaimRequest& request_;
  InputTree& tree_;
  Prober prober_;
  Claims found_;
  std::set<std::string> entered_;
};

}  // namespace

Claims find_claims(const ClaimRequest& request, const std::vector<const Library*>& libraries,
                   InputTree& tree, Activity& activity) {
  return Walk(request, libraries, tree, activity).run();
}

}  // namespace analyzer
