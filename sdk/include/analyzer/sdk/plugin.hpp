// A plugin presents itself to the host by filling in a `Plugin` and exporting it with
// `ANALYZER_PLUGIN`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input.hpp"
#include "run.hpp"
#include "secrets.hpp"

namespace analyzer::sdk {

// The first argument of `parse` and `locate`. It says which options the user gave, and which output
// is wanted, so that a plugin can skip work that no output needs.
class Call {
 public:
  // The SDK calls this.
  explicit Call(detail::Link link) : link_(link) {}

  // Returns the last value that the user gave for the plugin's option with this `Option::name`, or
  // nullopt if the option was not given. A switch that was given has an empty value.
  std::optional<std::string_view> option(std::string_view name) const {
    analyzer_text value{};
    if (!link_.host->option(link_.call, detail::to_abi(name), &value)) return std::nullopt;
    return detail::from_abi(value);
  }

  // Returns whether the user asked for this report of the plugin. Build no others.
  bool wants_report(std::string_view name) const {
    return link_.host->report->wants_report(link_.call, detail::to_abi(name)) != 0;
  }
  // Returns whether to write the classic layout, which is the original tool's output, instead of
  // tables. If so, write it for the wanted reports, or write that tool's default output if no
  // report is wanted.
  bool wants_classic() const { return link_.host->report->wants_classic(link_.call) != 0; }
  // Returns whether any output needs events. If none does, the plugin may skip adding them.
  bool wants_events() const { return link_.host->event->wants_events(link_.call) != 0; }
  // Returns whether any output needs an event's name, resource or attributes, or any measure other
  // than "requested_cores". If none does, the host discards these, so the plugin may skip them.
  bool wants_details() const {
    const auto* api = link_.ability<analyzer_details_api>(ANALYZER_ABILITY_DETAILS);
    return !api || api->wanted(link_.call) != 0;
  }

  // Looks up a path on disk, for `locate` to add to a unit. An archive is returned as a folder.
  // Returns nullopt if the path does not exist.
  std::optional<Entry> at_path(std::string_view path) const {
    return Entry::if_found(link_, link_.host->input->at_path(link_.call, detail::to_abi(path)));
  }

  // Reports that one of several inputs is unusable. The callback continues with the others.
  void reject(const Error& error) const {
    const analyzer_problem problem = detail::problem_of(error);
    link_.check(link_.host->reject(link_.call, &problem));
  }

  // Starts a run, which ends when `parse` returns. Only `parse` may call it, once for each run that
  // its input holds.
  Run open_run() const { return {link_, link_.checked(link_.host->event->open_run(link_.call))}; }

 private:
  detail::Link link_;
};

// The entries that one call of `parse` reads. It is a single entry, unless `locate` groups several.
using Unit = std::vector<Entry>;

// A file or folder that the host has assigned to the plugin, usually because of `probe`.
// `Plugin::locate` receives the claims.
struct Claim {
  // The file or folder that was claimed.
  Entry entry;
  // The command-line argument in which the entry was found, as the user typed it.
  std::string_view input;
  // Whether `probe` claimed nothing in that input, but the user named the plugin with `--plugin`.
  bool forced;
  // Whether the input holds many runs, as it does for `analyzer fleet`. If so, do not merge two
  // claims merely because they share their input.
  bool in_fleet = false;
};

// A command-line option of the plugin. The user can give it together with `--plugin=NAME`, and the
// plugin reads it with `Call::option()`.
struct Option {
  // The option's name without dashes, made of letters, digits, "_" and "-". The names `plugin`,
  // `plugin-dir`, `report`, `list-reports`, `format`, `output`, `order-by`, `limit`, `strict`,
  // `jobs`, `in-process`, `plugin-timeout`, `max-memory`, `help`, `version`, `h`, `j` and `o` are
  // reserved. If the host has an option with any other name that you choose, yours replaces it.
  std::string_view name{};
  // Other spellings, joined by commas. A single letter makes a short option, such as `-m`.
  std::string_view aliases{};
  // What the help calls the value, such as "PATH". Leave it empty for a switch, which has no value.
  std::string_view value_name{};
  // The values that are allowed, joined by commas. If it is empty, any value is allowed.
  std::string_view choices{};
  // A sentence that explains the option in `--help`.
  std::string_view help{};
  // Any of the `ANALYZER_OPTION_` flags, joined with `|`.
  std::uint64_t flags = 0;
};

// A table that the plugin offers beside the host's reports. `Run::table()` declares its columns.
struct Report {
  // The name for `--report`, made of letters, digits, "_" and "-". The names `overview`, `groups`,
  // `breakdown`, `resources`, `slowest`, `events`, `metrics`, `findings`, `failures`, `operators`,
  // `critical_path`, `scaling`, `all`, `runs` and `changes` are reserved. If the host has a report
  // with any other name that you choose, yours replaces it.
  std::string_view name{};
  // A phrase that says what the report shows.
  std::string_view title{};
  // `ANALYZER_REPORT_HAS_CLASSIC`, or 0.
  std::uint64_t flags = 0;
};

// Describes a plugin. Only `name`, `probe` and `parse` are required. Its texts, and those of its
// options and reports, must live as long as the library, as string literals do.
struct Plugin {
  // The name for `--plugin`, made of letters, digits, "_" and "-". Call the library NAME.so or
  // libNAME.so, so that `--plugin=NAME` needs to load no other library.
  std::string_view name{};
  // The plugin's own version, such as "1.0.0". `analyzer plugins check` requires it.
  std::string_view version{};
  // Who makes the plugin, for `analyzer plugins list`.
  std::string_view vendor{};
  // One line that says what the plugin reads. `analyzer plugins check` requires it.
  std::string_view summary{};
  // Help text that says which inputs the plugin accepts, and how a user gets one.
  std::string_view usage{};
  // Whether the plugin can reproduce the original tool's output, for `--format=classic`.
  bool has_classic = false;
  // The plugin's command-line options.
  std::vector<Option> options{};
  // The plugin's own reports.
  std::vector<Report> reports{};
  // Returns how sure the plugin is that it can read a file or folder, as an `ANALYZER_CONFIDENCE_`
  // value. The host calls it for each file and folder of an input, from the top down. It must have
  // no side effects, and should read at most 1 MiB. Throwing `Error` counts as
  // `ANALYZER_CONFIDENCE_NONE`.
  int (*probe)(const Entry& entry) = nullptr;
  // Reads one unit, and reports what it holds through `Call::open_run()`. With `--plugin`, it also
  // receives an input that `probe` declined, so it must check its input and say what is wrong.
  void (*parse)(const Call& call, const Unit& unit) = nullptr;
  // Receives all the claims, and returns the units to parse. It may merge, drop or add entries, as
  // when one run has a file for each machine. Without `locate`, each claim is one unit.
  std::vector<Unit> (*locate)(const Call& call, const std::vector<Claim>& claims) = nullptr;
  // Receives an input that is not a path, such as "file:jobstore". Returns the path that it stands
  // for, or nullopt if the plugin does not recognise it. It may also throw an `Error` with advice.
  std::optional<std::string> (*resolve)(std::string_view locator) = nullptr;
  // Receives each of the host's findings after `parse`. Returns what to change, in the terms of the
  // format's users, or "" to keep the host's advice.
  std::string (*advise)(const Case& found) = nullptr;
  // Returns whether an entry of a claimed folder is part of that folder's run. The host searches
  // the other entries for more runs. Without `owns`, it does not search a claimed folder. Throwing
  // `Error` counts as false.
  bool (*owns)(const Entry& folder, const Entry& entry) = nullptr;
  // Works like `probe`, but is called only for a file that no plugin has claimed, and may read the
  // whole file. Use it if the format may be recognisable only after the first MiB.
  int (*probe_further)(const Entry& file) = nullptr;
  // Receives all the suggestions for a job, among which a setting may recur, and returns the final
  // ones. It may change, drop and add suggestions. Without `tune`, the greatest value of each
  // setting wins, and a decrease needs the support of every run.
  Suggestions (*tune)(const Tuning& tuning) = nullptr;
  // Returns the file that `analyzer tune` prints, in the system's own syntax. The texts that it
  // receives have no control characters, but they come from an input, so quote or check each that
  // you write outside a comment. Without `write_settings`, the host writes TOML.
  std::string (*write_settings)(const Tuning& tuning) = nullptr;
  // The name of the plugin that reads a batch system's records of this plugin's tasks, such as
  // "slurm". If the user gives inputs of both, each task that has the attribute "batch_job_id" gets
  // the requests and the usage that it lacks from the task of that name.
  std::string_view completed_by{};
};

namespace detail {

// The C descriptor of the plugin that `Describe` returns.
template <Plugin (*Describe)()>
class Exported {
 public:
  static const analyzer_plugin* descriptor() noexcept { return &self().descriptor_; }

 private:
  Exported() {
    for (const Option& each : plugin_.options) {
      options_.push_back({sizeof(analyzer_option), to_abi(each.name), to_abi(each.aliases),
                          to_abi(each.value_name), to_abi(each.choices), to_abi(each.help),
                          each.flags});
    }
    for (const Report& each : plugin_.reports) {
      reports_.push_back(
          {sizeof(analyzer_report), to_abi(each.name), to_abi(each.title), each.flags});
    }
    descriptor_ = {sizeof descriptor_,
                   ANALYZER_INTERFACE_VERSION,
                   plugin_.has_classic ? std::uint32_t{ANALYZER_PLUGIN_HAS_CLASSIC} : 0,
                   to_abi(plugin_.name),
                   to_abi(plugin_.version),
                   to_abi(plugin_.vendor),
                   to_abi(plugin_.summary),
                   to_abi(plugin_.usage),
                   options_.data(),
                   options_.size(),
                   reports_.data(),
                   reports_.size(),
                   plugin_.probe ? probe<&Plugin::probe> : nullptr,
                   plugin_.parse ? parse : nullptr,
                   plugin_.locate ? locate : nullptr,
                   plugin_.resolve ? resolve : nullptr,
                   plugin_.advise ? advise : nullptr,
                   plugin_.owns ? owns : nullptr,
                   plugin_.probe_further ? probe<&Plugin::probe_further> : nullptr,
                   plugin_.tune ? tune : nullptr,
                   plugin_.write_settings ? write_settings : nullptr,
                   to_abi(plugin_.completed_by)};
  }

  static const Exported& self() {
    static const Exported exported;
    return exported;
  }

  static Link enter(const analyzer_host* host, analyzer_call* call) {
    const Link link{host, call};
    if (const auto* given = link.ability<analyzer_limits>(ANALYZER_ABILITY_LIMITS)) {
      detail::limits = {given->nesting, given->record_bytes};
    }
    secrets = link.ability<analyzer_secrets_api>(ANALYZER_ABILITY_SECRETS);
    return link;
  }

  template <auto Member>
  static std::int32_t probe(const analyzer_host* host, analyzer_call* call,
                            const analyzer_entry* entry) {
    int confidence = ANALYZER_CONFIDENCE_NONE;
    const analyzer_status status = at_boundary(
        *host, [&] { confidence = (self().plugin_.*Member)(Entry(enter(host, call), entry)); });
    return status == ANALYZER_DEFECT ? ANALYZER_CONFIDENCE_DEFECT : confidence;
  }

  static std::int32_t owns(const analyzer_host* host, analyzer_call* call,
                           const analyzer_entry* folder, const analyzer_entry* entry) {
    bool is_owned = false;
    at_boundary(*host, [&] {
      const Link link = enter(host, call);
      is_owned = self().plugin_.owns(Entry(link, folder), Entry(link, entry));
    });
    return is_owned ? 1 : 0;
  }

  static analyzer_status parse(const analyzer_host* host, analyzer_call* call,
                               const analyzer_entry* const* entries, std::size_t count) {
    return at_boundary(*host, [&] {
      const Link link = enter(host, call);
      Unit unit;
      for (std::size_t i = 0; i < count; ++i) unit.emplace_back(link, entries[i]);
      self().plugin_.parse(Call(link), unit);
    });
  }

  static analyzer_status locate(const analyzer_host* host, analyzer_call* call,
                                const analyzer_claim* first, std::size_t count) {
    return at_boundary(*host, [&] {
      const Link link = enter(host, call);
      std::vector<Claim> claims;
      for (std::size_t i = 0; i < count; ++i) {
        const analyzer_claim& claim = element_of(first, i);
        claims.push_back({Entry(link, claim.entry), from_abi(claim.input),
                          (claim.flags & ANALYZER_CLAIM_FORCED) != 0,
                          (claim.flags & ANALYZER_CLAIM_IN_FLEET) != 0});
      }
      for (const Unit& unit : self().plugin_.locate(Call(link), claims)) {
        std::vector<const analyzer_entry*> handles;
        for (const Entry& entry : unit) handles.push_back(entry.handle());
        link.check(host->add_unit(call, handles.data(), handles.size()));
      }
    });
  }

  static analyzer_status resolve(const analyzer_host* host, analyzer_call* call,
                                 analyzer_text locator) {
    return at_boundary(*host, [&] {
      const std::optional<std::string> path = self().plugin_.resolve(from_abi(locator));
      if (path) Link{host, call}.check(host->resolve_to(call, to_abi(*path)));
    });
  }

  static analyzer_status advise(const analyzer_host* host, analyzer_call* call,
                                const analyzer_case* found) {
    return at_boundary(*host, [&] {
      Suggestions made;
      const std::string advice = self().plugin_.advise(Case(*found, &made));
      const Link link{host, call};
      suggest(link, made);
      const auto* api = link.ability<analyzer_diagnosis_api>(ANALYZER_ABILITY_DIAGNOSIS);
      if (!advice.empty()) link.check(api->give_advice(call, to_abi(advice)));
    });
  }

  // An older host has no use for suggestions.
  static void suggest(const Link& link, const Suggestions& suggestions) {
    const auto* api = link.ability<analyzer_tuning_api>(ANALYZER_ABILITY_TUNING);
    for (const Suggestion& each : suggestions) {
      const analyzer_suggestion converted = to_abi(each);
      if (api) link.check(api->suggest(link.call, &converted));
    }
  }

  static analyzer_status tune(const analyzer_host* host, analyzer_call* call,
                              const analyzer_tuning* tuning) {
    return at_boundary(*host, [&] { suggest({host, call}, self().plugin_.tune(Tuning(*tuning))); });
  }

  static analyzer_status write_settings(const analyzer_host* host, analyzer_call* call,
                                        const analyzer_tuning* tuning) {
    return at_boundary(*host, [&] {
      const std::string text = self().plugin_.write_settings(Tuning(*tuning));
      const Link link{host, call};
      link.check(
          link.ability<analyzer_tuning_api>(ANALYZER_ABILITY_TUNING)->write(call, to_abi(text)));
    });
  }

  Plugin plugin_ = Describe();
  std::vector<analyzer_option> options_;
  std::vector<analyzer_report> reports_;
  analyzer_plugin descriptor_{};
};

}  // namespace detail
}  // namespace analyzer::sdk

// Exports the plugin that the function `describe` returns. Use it once, outside any namespace.
#define ANALYZER_PLUGIN(describe)                                     \
  extern "C" const analyzer_plugin* analyzer_plugin_descriptor() {    \
    return ::analyzer::sdk::detail::Exported<describe>::descriptor(); \
  }
