#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/human_units.hpp"
#include "cli/complaints.hpp"
#include "cli/context.hpp"
#include "cli/help.hpp"
#include "cli/inputs.hpp"
#include "cli/output_writer.hpp"
#include "cli/overwriting.hpp"
#include "fleet/find.hpp"
#include "fleet/map.hpp"
#include "fleet/merge.hpp"
#include "fleet/summary_lines.hpp"
#include "fleet/trends.hpp"
#include "input/disk_entry.hpp"
#include "input/pipe_entry.hpp"
#include "plugin/search_path.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

using fleet::ErrorKind;
using fleet::Record;

class FleetCommand {
 public:
  explicit FleetCommand(const Context& context) : context_(context), line_(context.line) {
    const Strings& words = line_.operands;
    if (words.size() > 1 && contains(fleet_steps, words[1])) step_ = words[1];
    inputs_.assign(words.begin() + (step_.empty() ? 1 : 2), words.end());
    check_options();
  }

  ExitCode run() && { return step_ == "find" || step_ == "map" ? write_lines() : report(); }

 private:
  void check_options() const {
    if (inputs_.empty())
      throw UsageError(fmt::format("usage: {}, or {}", fleet_usage, fleet_steps_usage));
    if (step_ == "merge" && line_.cache)
      throw UsageError("fleet merge reads no logs, so drop --cache");
    const bool shapes_reports = line_.format || !line_.reports.empty() || line_.limit ||
                                !line_.order.empty() || line_.price || line_.gate.severity ||
                                line_.gate.slowdown;
    if (shapes_reports && (step_ == "find" || step_ == "map")) {
      throw UsageError("fleet " + step_ +
                       " writes JSON Lines; the options for reports go to fleet merge");
    }
    if (step_ != "merge" && std::ranges::any_of(inputs_, is_pipe) && !reads_list()) {
      throw UsageError(
          "a fleet is read from folders; only `fleet map -` and `fleet merge -` take a pipe");
    }
  }

  bool reads_list() const { return step_ == "map" && inputs_ == Strings{"-"}; }

  void read_lines(const std::string& path, const std::function<void(fleet::Line)>& take) {
    try {
      const EntryPtr file = is_pipe(path) ? read_pipe(context_, path) : disk_entry(path);
      if (file->is_folder())
        throw std::runtime_error("it is a folder; name the files that `fleet map` wrote");
      fleet::read_lines(*file, take);
    } catch (const std::runtime_error& error) {
      take(fleet::error_record(shown_path(path), ErrorKind::unreadable, error.what()));
    }
  }

  fleet::Found read_list(const std::vector<PluginInfo>& plugins) {
    fleet::Found found;
    read_lines("-", [&](fleet::Line line) {
      if (auto* record = std::get_if<Record>(&line))
        return found.errors.push_back(std::move(*record));
      auto& [name, path, entries] = std::get<fleet::ListedUnit>(line);
      const PluginInfo* plugin = find_named(plugins, name);
      if (plugin || name.empty())
        return found.units.push_back({plugin ? plugin->path : "", entries, path});
      found.errors.push_back(fleet::error_record(
          path, ErrorKind::unreadable, "the plugin " + name + " is not installed here", name));
    });
    return found;
  }

  std::unique_ptr<fleet::Cache> open_cache(const std::vector<PluginInfo>& plugins) {
    if (!line_.cache) return std::make_unique<fleet::Cache>();
    Strings programs{program_file()}, settings;
    for (const auto& [name, value] : line_.host_options) {
      if (name.starts_with("max-") && name != "max-memory")
        settings.insert(settings.end(), {name, value});
    }
    for (const PluginInfo& plugin : plugins) programs.push_back(plugin.path);
    for (const auto& [name, value] : line_.plugin_options)
      settings.insert(settings.end(), {name, value});
    return std::make_unique<fleet::Cache>(*line_.cache, programs, settings, context_.pool.cores());
  }

  bool is_the_cache(const std::string& path) const {
    std::error_code ignored;
    return line_.cache && path.ends_with(fs::path(*line_.cache).filename().string()) &&
           fs::equivalent(path, *line_.cache, ignored);
  }

  // Gives the records or, if `take_unit` is set, leaves the units to that.
  void read_logs(const fleet::RecordSink& take,
                 const std::function<void(fleet::ListedUnit)>& take_unit = {}) {
    const auto plugins =
        context_.plugin ? std::vector{*context_.plugin} : context_.catalog.usable(said_.notes);
    const auto cache = open_cache(plugins);
    const fleet::Crew crew{context_.pool, plugins, line_.plugin_options, *cache};
    fleet::Found found = reads_list() ? read_list(plugins) : find_units(crew, inputs_);
    append_all(said_.notes, found.notes);
    protect_inputs(found);
    for (Record& error : found.errors) {
      if (!is_the_cache(error.input)) take(std::move(error));
    }
    if (take_unit) {
      for (const Unit& unit : found.units)
        take_unit({crew.plugin_name(unit.library), unit.path, unit.entries});
    } else {
      map_units(crew, found.units, take);
    }
    cache->tidy();
    std::ranges::copy(cache->notes(), std::back_inserter(said_.notes));
  }

  // Before the work, which may take hours.
  void protect_inputs(const fleet::Found& found) const {
    if (!line_.output) return;
    if (is_the_cache(*line_.output)) throw UsageError("-o and --cache name the same file");
    refuse_to_replace_input(*line_.output, inputs_, {});
    refuse_to_replace_part_of(found, *line_.output);
  }

  ExitCode write_lines() {
    Output out(line_.output == "-" ? std::nullopt : line_.output);
    std::function<void(fleet::ListedUnit)> take_unit;
    if (step_ == "find")
      take_unit = [&](const fleet::ListedUnit& unit) { out.write(text_of(unit)); };
    read_logs(
        [&](const Record& record) {
          complaints_.add(record);
          out.write(text_of(record));
        },
        take_unit);
    context_.progress.clear();
    out.commit();
    return complaints_.conclude(said_, line_.strict, {});
  }

  void read_summaries(fleet::Merge& merge) {
    std::int64_t repeats = 0;
    for (const std::string& path : inputs_) {
      read_lines(path, [&](fleet::Line line) {
        auto* record = std::get_if<Record>(&line);
        if (!record)
          throw std::invalid_argument("this unit was found, but `fleet map -` has not read it");
        merge.has(record->id) ? void(++repeats) : merge.add(std::move(*record));
      });
    }
    if (repeats == 0) return;
    said_.notes.push_back(count_with_noun(repeats, "line") +
                          " repeated an earlier one's input, and the first was kept");
  }

  ExitCode report() {
    const Delivery delivery(context_, context_.plugin, Delivery::Subject::fleet);
    const double least_change =
        std::min(line_.gate.slowdown.value_or(1), fleet::default_least_slowdown);
    // The columns are known before the work.
    delivery.check_order_of(fleet::Merge().finish(line_.price, least_change));
    fleet::Merge merge;
    if (step_ == "merge") {
      read_summaries(merge);
    } else {
      read_logs([&](Record record) { merge.add(std::move(record)); });
    }
    FleetReport report = std::move(merge).finish(
        line_.price, least_change, [&](const Record& kept) { complaints_.add(kept); });
    context_.progress.clear();
    if (report.totals.runs == 0)
      said_.errors.push_back({"", "no run was found in " + list_in_prose(inputs_)});
    const Strings objections = line_.gate.objections(report);
    delivery.deliver_fleet(std::move(report), inputs_, said_);
    return complaints_.conclude(said_, line_.strict, objections);
  }

  const Context& context_;
  const CommandLine& line_;
  std::string step_;  // empty for all of them
  Strings inputs_;
  Result said_;  // notes, and errors that are of no input
  Complaints complaints_;
};

}  // namespace

ExitCode fleet_command(const Context& context) {
  return context.line.list_reports ? print(fleet_reports_help().substr(1))
                                   : FleetCommand(context).run();
}

}  // namespace analyzer
