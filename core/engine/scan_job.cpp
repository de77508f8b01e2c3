#include "engine/scan_job.hpp"

#include <filesystem>

#include <analyzer/json.hpp>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "draft/sample.hpp"
#include "engine/locate_job.hpp"
#include "engine/prober.hpp"
#include "input/bounds.hpp"
#include "input/content.hpp"
#include "input/disk_entry.hpp"
#include "input/limits.hpp"
#include "input/served_entry.hpp"
#include "store/saved_result.hpp"

namespace analyzer {
namespace {

// No plugin can recognise a JSON log that is cut off in its first record, or that exceeds a limit
// there. Returns that problem, or an empty string for any other file.
std::string problem_in_first_json_record(const Entry& file) {
  constexpr std::uint64_t max_bytes = 4 << 20;
  PeekedSource source(open_content(file, Content::text));
  const std::size_t first = source.head().find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos ||
      (source.head()[first] != '{' && source.head()[first] != '['))
    return "";
  const json::Node nothing;
  json::Reader reader(nothing);
  const json::Ending ending = reader.limit(max_bytes).read(read_function(source));
  if (is_limit_message(ending.cause)) return ending.cause;
  return ending.state == json::Ending::truncated ? "it is JSON that is cut off in its first record"
                                                 : "";
}

// If --format=trace wrote the file, returns the plugins that read its runs.
Strings plugins_of_exported_trace(const Entry& file) {
  // Every version of our trace writer has begun its output like this.
  constexpr std::string_view start =
      "{\"traceEvents\":[\n"
      R"({"ph":"M","name":"process_name","pid":1,"tid":1,)";
  Strings plugins;
  try {
    PeekedSource source(open_content(file, Content::text));
    if (!source.head().starts_with(start)) return plugins;
    json::Node root;
    root["otherData"]["runs"].elements()["plugin"].on_value([&](const json::Value& name) {
      if (!contains(plugins, name.text)) plugins.emplace_back(name.text);
    });
    json::Reader reader(root);
    reader.read(read_function(source));
  } catch (const std::runtime_error&) {
    // The plugin that claimed the file says what is wrong with it.
    plugins.clear();
  }
  return plugins;
}

bool is_table(const Entry& entry) {
  try {
    return read_table_sample(entry).has_value();
  } catch (const std::runtime_error&) {
    return false;  // explain() says what is wrong with it
  }
}

std::string describe_tie(const Entry& entry, const std::vector<const PluginInfo*>& tied) {
  Strings flags;
  for (const PluginInfo* plugin : tied) flags.push_back("--plugin=" + plugin->name);
  return fmt::format("{}: {} plugins are equally sure of it; it is {}; choose with {}",
                     display_path(entry.path()), tied.size(), describe_content(entry),
                     join(flags, " or "));
}

class PathScanner {
 public:
  PathScanner(const ScanJob& job, WorkerContext& context)
      : job_(job), context_(context), prober_(job, context) {}

  PathScan scan(const std::string& path) && {
    skip_on_error(path, job_.are_named, [&] {
      const EntryPtr stored = job_.are_named ? open_input(path) : context_.tree.at({path});
      // A saved result is read only if the user names it, since its log may be in the same folder.
      if (job_.are_named && is_saved_result(*stored)) {
        return scan_.claims.push_back({"", stored->address(), stored->path()});
      }
      const bool was_archive = visit(stored, 0);
      // The archive's units are made now, so that it need not be unpacked again.
      if (was_archive && job_.fleet_reports) locate(path);
    });
    return std::move(scan_);
  }

 private:
  void skip(const std::string& path, Skipped::Kind kind, std::string reason) {
    // Whatever lies beyond a limit is lost, so that is never just a warning.
    if (is_limit_message(reason)) kind = Skipped::error;
    scan_.skipped.push_back({path, kind, std::move(reason)});
  }

  template <class Work>
  void skip_on_error(const std::string& path, bool is_named, Work work) {
    try {
      work();
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      skip(path, is_named ? Skipped::error : Skipped::unreadable, error.what());
    }
  }

  // An INPUT that is not a path may be a plugin's locator, such as file:jobstore.
  EntryPtr open_input(const std::string& input) {
    try {
      return context_.tree.at({input});
    } catch (const std::system_error&) {
      scan_.resolved_path = prober_.resolve(input);
      if (!scan_.resolved_path.empty()) return context_.tree.at({scan_.resolved_path});
      if (files_are_served() || input.find("://") == std::string::npos) throw;
      throw std::runtime_error(input + ": only local files are read, so fetch it first");
    }
  }

  // Probes the entry and anything packed in it. Returns whether the entry is an archive.
  bool visit(const EntryPtr& stored, int depth) {
    const EntryPtr entry = context_.tree.unpacked(stored);
    const bool is_input = job_.are_named && depth == 0;
    const BestMatch best = prober_.best_match(entry);
    if (depth == 0) scan_.depends_on_folder = best.looked_at_parent && !entry->is_folder();

    const bool is_claim =
        best.confidence > (is_input ? ANALYZER_CONFIDENCE_NONE : ANALYZER_CONFIDENCE_RELATED);
    if (is_claim && best.plugins.size() == 1) {
      claim(entry, best, depth);
    } else if (is_claim) {
      skip(entry->path(), Skipped::error, describe_tie(*entry, best.plugins));
    } else {
      const std::string content = is_input || !entry->is_folder() ? describe_content(*entry) : "";
      if (is_input) scan_.unclaimed = {entry->address(), entry->path(), content, is_table(*entry)};
      entry->is_folder() ? enter(*entry, entry->children(), depth) : explain(*entry, best, content);
    }
    // Report a damaged archive, since whole runs may be missing from it.
    if (const std::string damage = entry->archive_damage(); entry != stored && !damage.empty()) {
      skip(entry->path(), Skipped::damaged_archive, damage);
    }
    return entry != stored;
  }

  void claim(const EntryPtr& entry, const BestMatch& best, int depth) {
    const PluginInfo& plugin = *best.plugins.front();
    Claim& claim = scan_.claims.emplace_back(Claim{plugin.name, entry->address(), entry->path()});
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
      skip_on_error(child->path(), false, [&] { visit(child, depth + 1); });
    }
  }

  // Records why no plugin claims the file: it is unrelated, or it may be a run that cannot be read.
  void explain(const Entry& file, const BestMatch& best, const std::string& content) {
    if (!best.exceeded_limit.empty()) return skip(file.path(), Skipped::error, best.exceeded_limit);
    if (is_saved_result(file)) {
      return skip(
          file.path(), Skipped::saved_result,
          "it is a saved result, whose log may be here too; name it in place of its folder");
    }
    if (best.confidence == ANALYZER_CONFIDENCE_RELATED) {
      return skip(file.path(), Skipped::unreadable,
                  fmt::format("{} knows its kind but cannot read it; name it alone to see why",
                              best.plugins[0]->name));
    }
    const std::string problem = problem_in_first_json_record(file);
    if (!problem.empty()) return skip(file.path(), Skipped::unreadable, problem);
    skip(file.path(), Skipped::stray, "no plugin recognises it; it is " + content);
  }

  void list(const Entry& folder, const std::vector<EntryPtr>& children) {
    for (const EntryPtr& child : children) scan_.children.push_back(child->name());
    if (files_are_served()) return;
    std::error_code error;
    for (const auto& each : std::filesystem::directory_iterator(folder.path(), error)) {
      const std::string name = each.path().filename();
      const bool is_link = each.is_symlink(error);
      if (std::ranges::binary_search(scan_.children, name)) {
        if (is_link) scan_.links.push_back(name);
      } else if (!is_hidden(name) && (is_link || each.is_other(error))) {
        explain_unlisted(path_below(folder.path(), name), folder);
      }
    }
    std::ranges::sort(scan_.links);
  }

  // Records why the scan leaves out a link or a special file, unless it is part of a run.
  void explain_unlisted(const std::string& path, const Entry& folder) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (error) return skip(path, Skipped::unreadable, "it leads nowhere: " + error.message());
    if (is_other(status)) return skip(path, Skipped::stray, "it is no file or folder");
    if (is_link_cycle(folder.path(), path))
      skip(path, Skipped::stray, "it leads back to a folder above it");
  }

  void locate(const std::string& archive) {
    std::vector<Claim> claims = std::exchange(scan_.claims, {});
    // The scanner decides about exported traces once it has seen the whole fleet.
    const auto is_exported = [](const Claim& each) { return !each.exported_from.empty(); };
    std::ranges::copy_if(claims, std::back_inserter(scan_.claims), is_exported);
    std::erase_if(claims, is_exported);
    prober_.for_each_plugin(archive, [&](const Library& library, analyzer_call&) {
      LocateJob job{library.info().ref(), job_.options, *job_.fleet_reports, {}, true};
      for (Claim each : claims) {
        if (each.plugin != job.plugin.name) continue;
        each.input = archive;
        library.info().has_locate ? job.claims.push_back(each)
                                  : scan_.units.push_back(each.as_unit());
      }
      if (job.claims.empty()) return;
      skip_on_error(archive, true, [&] {
        Located located = job.locate(library, context_);
        append_all(scan_.skipped, skipped_by(located, job.claims));
        append_all(scan_.units, located.units);
      });
    });
  }

  const ScanJob& job_;
  WorkerContext& context_;
  Prober prober_;
  PathScan scan_;
};

}  // namespace

ScanJob::Reply ScanJob::run(WorkerContext& context) const {
  const unsigned failures_before = system_failures;
  Reply reply;
  for (const std::string& path : paths)
    reply.scans.push_back(PathScanner(*this, context).scan(path));
  reply.is_cacheable = system_failures == failures_before;
  return reply;
}

}  // namespace analyzer
