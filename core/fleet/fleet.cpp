#include "fleet/fleet.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "engine/report_checks.hpp"
#include "fleet/cache.hpp"
#include "fleet/merge.hpp"
#include "fleet/search_round.hpp"
#include "fleet/summary_lines.hpp"
#include "fleet/trends.hpp"
#include "input/disk_entry.hpp"
#include "input/pipe_entry.hpp"
#include "plugin/search_path.hpp"

namespace analyzer::fleet {
namespace {

// The id is the same in every process, wherever the unit's plugin is installed.
std::string unit_id(const Unit& unit) {
  Strings parts{unit.plugin};
  for (const Address& entry : unit.entries) {
    parts.push_back(entry.path);
    parts.insert(parts.end(), entry.members.begin(), entry.members.end());
  }
  return id_of(parts);
}

// Runs in the worker, and returns a packed vector<Record>.
Blob summarise_unit(const Unit& unit, const Result& result) {
  std::vector<Record> records;
  for (const RunResult& run : result.runs) {
    records.push_back({.id = id_of({unit_id(unit), std::to_string(records.size())}),
                       .input = run.saved_in.empty() ? run.info.input : run.saved_in,
                       .number = std::ssize(records),
                       .plugin = run.info.plugin,
                       .content = summary_of(run)});
  }
  for (const InputError& error : result.errors) {
    records.push_back(error_record(error.input.empty() ? unit.path : error.input,
                                   ErrorKind::unreadable, error.message, unit.plugin));
  }
  return pack(records).bytes;
}

Record skipped_record(const Skipped& skipped) {
  ErrorKind kind = ErrorKind::unclaimed;
  if (skipped.kind == Skipped::plugin_fault) kind = ErrorKind::plugin_fault;
  if (skipped.kind == Skipped::unreadable || skipped.kind == Skipped::damaged_archive ||
      skipped.kind == Skipped::error) {
    kind = ErrorKind::unreadable;
  }
  return error_record(skipped.path, kind, skipped.reason, skipped.plugin);
}

// Returns the paths on which a unit's cached summary depends. A folder covers all that is in it.
Strings dependencies_of(const Unit& unit, const Strings& files_outside = {}) {
  Strings paths{unit.entries.front().path};
  const std::string top = path_below(paths.front(), "");
  for (const Address& entry : unit.entries) {
    if (entry.path != paths.back() && !entry.path.starts_with(top)) paths.push_back(entry.path);
  }
  const std::set<std::string> outside(files_outside.begin(), files_outside.end());
  paths.insert(paths.end(), outside.begin(), outside.end());
  return paths;
}

// Keeps the first few messages and counts the rest, since the reports have them all.
struct FirstMessages {
  void add(const std::string& message) {
    constexpr std::size_t max_shown = 3;
    if (first.size() < max_shown) {
      first.push_back(message);
    } else {
      ++more;
    }
  }
  Strings lines(const std::string& noun, std::string_view where_else) && {
    if (more > 0)
      first.push_back(
          fmt::format("and {} with {}", count_with_noun(more, "more " + noun), where_else));
    return std::move(first);
  }

  Strings first;
  std::int64_t more = 0;
};

class FleetPass {
 public:
  FleetPass(Engine& engine, const Request& request, const Options& options)
      : engine_(engine), request_(request), options_(options) {}

  Result run() && {
    if (options_.step == Step::find || options_.step == Step::map) {
      read_logs([&](const Record& record) {
        count_messages(record);
        options_.write_line(line_of(record));
      });
    } else {
      make_reports();
    }
    append_all(result_.warnings, std::move(warnings_).lines("run", "warnings; see --report=runs"));
    for (std::string& line : std::move(errors_).lines("input", "errors; see --report=errors")) {
      result_.errors.push_back({"", std::move(line)});
    }
    result_.inputs = request_.inputs;
    return std::move(result_);
  }

 private:
  using RecordSink = std::function<void(Record)>;

  void count_messages(const Record& record) {
    const auto* run = std::get_if<RunSummary>(&record.content);
    const auto* error = std::get_if<Error>(&record.content);
    if (run && run->warnings > 0) warnings_.add(run->warning);
    if (error && error->kind != ErrorKind::unclaimed) errors_.add(error->reason);
  }

  Result finish(Merge merge) {
    const double min_change = std::min(request_.gate.slowdown.value_or(1), default_min_slowdown);
    Result result = std::move(merge).finish(request_.reports.options.price, min_change,
                                            [&](const Record& kept) { count_messages(kept); });
    result.gate_failures = request_.gate.failures(result);
    keep_selected(result.tables, "", request_.reports);
    sort_and_limit(result, request_);
    return result;
  }

  void make_reports() {
    check_report_names(request_.reports, fleet_reports(), "report of a fleet");
    finish(Merge());  // reports a mistake in --order-by before any work is done
    Merge merge;
    if (options_.step == Step::merge) {
      read_summaries(merge);
    } else {
      read_logs([&](Record record) { merge.add(std::move(record)); });
    }
    Result messages = std::exchange(result_, finish(std::move(merge)));
    result_.append(std::move(messages));
    if (result_.fleet_totals().integer("runs") == 0) {
      result_.errors.push_back({"", "no run was found in " + list_in_prose(request_.inputs)});
    }
  }

  void read_file_of_lines(const std::string& path, const std::function<void(Line)>& take) {
    try {
      const EntryPtr file = is_pipe(path) ? engine_.read_pipe(path) : disk_entry(path);
      if (file->is_folder())
        throw std::runtime_error("it is a folder; name the files that `fleet map` wrote");
      read_lines(*file, take);
    } catch (const std::runtime_error& error) {
      take(error_record(display_path(path), ErrorKind::unreadable, error.what()));
    }
  }

  void read_summaries(Merge& merge) {
    std::int64_t repeats = 0;
    for (const std::string& path : request_.inputs) {
      read_file_of_lines(path, [&](Line line) {
        auto* record = std::get_if<Record>(&line);
        if (!record)
          throw std::invalid_argument("this unit was found, but `fleet map -` has not read it");
        if (!merge.add(std::move(*record))) ++repeats;
      });
    }
    if (repeats == 0) return;
    result_.notes.push_back(count_with_noun(repeats, "line") +
                            " repeated an earlier one's input, and the first was kept");
  }

  // Reads what `fleet find` wrote, from standard input.
  Found read_found(const std::vector<PluginInfo>& plugins) {
    Found found;
    read_file_of_lines("-", [&](Line line) {
      auto* unit = std::get_if<Unit>(&line);
      if (!unit) return found.errors.push_back(std::get<Record>(std::move(line)));
      if (unit->is_saved() || find_named(plugins, unit->plugin))
        return found.units.push_back(std::move(*unit));
      found.errors.push_back(error_record(unit->path, ErrorKind::unreadable,
                                          "the plugin " + unit->plugin + " is not installed here",
                                          unit->plugin));
    });
    return found;
  }

  Found find(Request request) {
    std::ranges::transform(request_.inputs, std::back_inserter(request.inputs),
                           without_trailing_slashes);
    Discovery discovery =
        request_.inputs == Strings{"-"}
            ? search_one_round(engine_, request, *engine_.read_pipe("-"), options_.write_line)
            : engine_.find(request);
    append_all(result_.notes, discovery.messages.notes);
    Found found{std::move(discovery.units)};
    for (const Skipped& each : discovery.skipped) found.errors.push_back(skipped_record(each));
    return found;
  }

  std::unique_ptr<Cache> open_cache(const std::vector<PluginInfo>& plugins) const {
    if (!options_.cache_path) return std::make_unique<Cache>();
    Strings programs{program_file(), mapping_library()}, settings = options_.cache_settings;
    for (const PluginInfo& plugin : plugins) programs.push_back(plugin.path);
    for (const auto& [name, value] : request_.plugin_options)
      settings.insert(settings.end(), {name, value});
    return std::make_unique<Cache>(*options_.cache_path, programs, settings,
                                   engine_.pool().cores());
  }

  void read_logs(const RecordSink& take) {
    const bool reads_list = options_.step == Step::map && request_.inputs == Strings{"-"};
    const auto plugins =
        plugins_for(request_, engine_.catalog(), reads_list ? &result_.notes : nullptr);
    const auto cache = open_cache(plugins);
    const ReportSelection summary_inputs{
        .implied = {"overview", "groups", "breakdown", "resources"},
        .options = {.findings = true},
        .lists_files = true};
    const Request reading{.plugin = request_.plugin,
                          .plugin_options = request_.plugin_options,
                          .reports = summary_inputs,
                          .fleet = Request::Fleet{cache.get(), summarise_unit}};
    Found found = reads_list ? read_found(plugins) : find(reading);
    if (options_.before_reading) options_.before_reading(found);
    for (Record& error : found.errors) {
      if (!cache->is_at(error.input)) take(std::move(error));
    }
    if (options_.step == Step::find) {
      for (const Unit& unit : found.units) options_.write_line(line_of(unit));
    } else {
      summarise(found.units, reading, *cache, take);
    }
    cache->compact();
    append_all(result_.notes, Strings(cache->notes()));
  }

  // Passes on at least one record for each unit, in the order of the units.
  void summarise(const std::vector<Unit>& units, Request request, Cache& cache,
                 const RecordSink& take) {
    std::map<std::size_t, Blob> waiting;
    std::size_t next = 0;
    const auto add = [&](std::size_t index, Blob records) {
      waiting[index] = std::move(records);
      for (; const auto ready = waiting.extract(next); ++next) {
        for (Record& record : unpack<std::vector<Record>>(ready.mapped())) take(std::move(record));
      }
    };
    std::vector<std::size_t> uncached;
    request.units.emplace();
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (const auto cached = cache.find(unit_id(units[i]), dependencies_of(units[i]))) {
        add(i, *cached);
      } else {
        uncached.push_back(i);
        request.units->push_back(units[i]);
      }
    }
    request.fleet->take = [&](std::size_t i, Answer<UnitSummary> answer) {
      const Unit& unit = units[uncached[i]];
      if (const auto* failure = std::get_if<Failure>(&answer)) {
        const Record error = skipped_record(skipped_from(unit.path, unit.plugin, *failure));
        return add(uncached[i], pack(std::vector{error}).bytes);
      }
      const auto& [records, files_outside, is_cacheable] = std::get<UnitSummary>(answer);
      if (is_cacheable) cache.keep(unit_id(unit), dependencies_of(unit, files_outside), records);
      add(uncached[i], records);
    };
    engine_.run(request);
  }

  Engine& engine_;
  const Request& request_;
  const Options& options_;
  Result result_;
  FirstMessages warnings_, errors_;
};

}  // namespace

Result analyse(Engine& engine, const Request& request, const Options& options) {
  return FleetPass(engine, request, options).run();
}

}  // namespace analyzer::fleet
