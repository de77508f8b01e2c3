// How a plugin presents itself to the host: fill in a Plugin and export it with ANALYZER_PLUGIN.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input.hpp"
#include "run.hpp"
#include "secrets.hpp"

namespace analyzer::sdk {

// One callback of the plugin. It says which options the user gave, and which output is wanted.
class Call {
 public:
  explicit Call(detail::Link link) : link_(link) {}

  // Returns nullopt if the option was not given. A switch that was given has an empty value.
  std::optional<std::string_view> option(std::string_view name) const {
    analyzer_text value{};
    if (!link_.host->option(link_.call, detail::to_abi(name), &value)) return std::nullopt;
    return detail::from_abi(value);
  }

  // These let a plugin skip work that no output needs. See `wants_report` and `wants_classic` in
  // <analyzer/abi/report.h>, `wants_events` in event.h, and `analyzer_details_api` in plugin.h.
  bool wants_report(std::string_view name) const {
    return link_.host->report->wants_report(link_.call, detail::to_abi(name)) != 0;
  }
  bool wants_classic() const { return link_.host->report->wants_classic(link_.call) != 0; }
  bool wants_events() const { return link_.host->event->wants_events(link_.call) != 0; }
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

  // Starts a run. Only `parse` may call it.
  Run open_run() const { return {link_, link_.checked(link_.host->event->open_run(link_.call))}; }

 private:
  detail::Link link_;
};

// The entries that one call of `parse` reads: a single entry, unless `locate` groups several.
using Unit = std::vector<Entry>;

struct Claim {
  Entry entry;
  std::string_view input;  // the INPUT in which it was found
  bool forced;             // `probe` claimed nothing there, but the user named the plugin
  bool in_fleet = false;   // the INPUT has many runs: do not merge claims for sharing it
};

// <analyzer/abi/plugin.h> and report.h say what the members of the next three structs mean. Their
// texts must live as long as the library, as string literals do.
struct Option {
  std::string_view name{};
  std::string_view aliases{};
  std::string_view value_name{};
  std::string_view choices{};
  std::string_view help{};
  std::uint64_t flags = 0;
};

struct Report {
  std::string_view name{};
  std::string_view title{};
  std::uint64_t flags = 0;
};

struct Plugin {
  std::string_view name{};
  std::string_view version{};
  std::string_view vendor{};
  std::string_view summary{};
  std::string_view usage{};
  bool has_classic = false;
  std::vector<Option> options{};
  std::vector<Report> reports{};
  // Returns an ANALYZER_CONFIDENCE value. Throwing Error counts as ANALYZER_CONFIDENCE_NONE.
  int (*probe)(const Entry& entry) = nullptr;
  void (*parse)(const Call& call, const Unit& unit) = nullptr;
  std::vector<Unit> (*locate)(const Call& call, const std::vector<Claim>& claims) = nullptr;
  // Returns the path that a locator stands for, or nullopt if the plugin does not recognise it.
  std::optional<std::string> (*resolve)(std::string_view locator) = nullptr;
  // Returns what to change, in the terms of the format's users, or "" to keep the host's advice.
  std::string (*advise)(const Case& found) = nullptr;
  // Returns whether an entry of a claimed folder is part of its run. An Error counts as false.
  bool (*owns)(const Entry& folder, const Entry& entry) = nullptr;
  // Like `probe`, for a file that no plugin has claimed. It may read the whole file.
  int (*probe_further)(const Entry& file) = nullptr;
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
                   plugin_.probe_further ? probe<&Plugin::probe_further> : nullptr};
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
        // A later host may have a larger analyzer_claim, so step by the size that it gives.
        const auto& claim = *reinterpret_cast<const analyzer_claim*>(
            reinterpret_cast<const char*>(first) + i * first->size);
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
      const std::string advice = self().plugin_.advise(Case(*found));
      const Link link{host, call};
      const auto* api = link.ability<analyzer_diagnosis_api>(ANALYZER_ABILITY_DIAGNOSIS);
      if (!advice.empty()) link.check(api->give_advice(call, to_abi(advice)));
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
