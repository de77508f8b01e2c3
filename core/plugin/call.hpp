// Defines analyzer_call, the host's state during one callback of a plugin, and the helpers with
// which the *_api.cpp files implement the host's functions.
#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>

#include <analyzer/abi/plugin.h>

#include "base/secrets.hpp"
#include "input/tree.hpp"
#include "model/result.hpp"
#include "plugin/library.hpp"
#include "plugin/run_builder.hpp"

namespace analyzer {

// What the host wants of a plugin's `locate` and `parse`, so that the plugin can skip the rest.
struct ParseNeeds {
  Strings reports;
  bool classic = false;
  bool events = false;
  bool event_details = false;  // the events' names, resources, attributes and metrics
  bool lists_files = false;    // the host notes each file that the plugin opens
  // The input may still be growing. The host also notes each path that the plugin lists or seeks.
  bool is_watched = false;
  std::size_t most_plugin_rows = SIZE_MAX;  // as in ReportSelection
};

}  // namespace analyzer

struct analyzer_entry {
  analyzer::EntryPtr entry;
};

struct analyzer_call {
  const analyzer::PluginInfo& plugin;
  const analyzer::OptionValues& options;
  analyzer::InputTree& tree;
  analyzer::Activity& activity;
  std::optional<analyzer::ParseNeeds> needs;  // only in `locate` and `parse`
  unsigned threads = 0;                       // only in `parse`

  std::shared_mutex secrets_mutex;
  analyzer::Secrets secrets;  // learns from each setting that the plugin reports

  std::mutex mutex;  // guards the tree and all below
  std::deque<analyzer_entry> entries;
  std::deque<std::vector<const analyzer_entry*>> listings;
  std::optional<std::string> resolved_path;
  std::optional<std::string> advice;                 // only in `advise`
  std::optional<analyzer::Suggestions> suggestions;  // only in `advise` and `tune`
  std::optional<std::string> settings_file;          // only in `write_settings`
  std::vector<analyzer::Unit> units;
  std::vector<analyzer::InputError> rejected;
  std::deque<analyzer_run> runs;
  analyzer::Strings files_read;
  std::atomic<bool> looked_at_parent = false;  // the plugin asked for an entry's parent
  struct Damage {
    std::size_t run = 0;  // the index of the run that was open when it was found
    bool only_lacks_end = false;
  };
  std::map<std::string, Damage> damage;  // the problems that the host found in streams
  std::exception_ptr fatal_error;        // fails the call, whatever the plugin returns

  bool is_watched() const { return needs && needs->is_watched; }
  // Returns a handle that lasts as long as the call, or null for a null entry.
  const analyzer_entry* hold(analyzer::EntryPtr entry);
  // Runs the plugin's callback. A failure throws PluginViolation, UsageError or std::runtime_error.
  void invoke(analyzer::Step step, const std::function<analyzer_status()>& callback);
};

namespace analyzer {

const analyzer_host& host_interface();
extern const analyzer_input_api input_api;
extern const analyzer_event_api event_api;
extern const analyzer_metric_api metric_api;
extern const analyzer_report_api report_api;
extern const analyzer_diagnosis_api diagnosis_api;
extern const analyzer_tuning_api tuning_api;

// Calls the plugin's `parse`, which leaves the runs in `call`, and returns the first entry. This
// function and the next throw the same errors as analyzer_call::invoke().
EntryPtr parse_entries(const Library& library, analyzer_call& call,
                       const std::vector<Address>& addresses);
// Lets the plugin replace the finding's advice, and add suggestions to it unless `settled` holds
// their final values. `outer` supplies the options and the input tree.
void ask_for_advice(const Library& library, const analyzer_call& outer, const Run& run,
                    Finding& finding, const Suggestions& settled = {});

// The host's form of analyzer_tuning.
struct TuningInput {
  RunInfo run;
  Suggestions suggestions;
  std::size_t run_count = 1;
  Strings summary, other_causes;
  std::size_t outdated_run_count = 0;
  Suggestions outdated;
};
// These two call the plugin's `tune` and `write_settings`, which it must have.
Suggestions ask_to_tune(const Library& library, const analyzer_call& outer,
                        const TuningInput& input);
std::string ask_to_write_settings(const Library& library, const analyzer_call& outer,
                                  const TuningInput& input);

// The results of these two point into their arguments.
std::vector<analyzer_fact> abi_facts(const TextMap& texts);
std::vector<analyzer_suggestion> abi_suggestions(const Suggestions& suggestions);

// Returns how many threads the caller may use, including its own.
std::uint32_t allowed_threads(analyzer_call* call);

// The callback that is running, or null. Host functions that get no handle use this.
inline std::atomic<analyzer_call*> running_call = nullptr;

// Returns this thread's error message, which `fail` sets and `last_error` reads.
std::string& thread_error();

// Saves the exception being handled for `last_error`, and makes it the fatal error of `call` unless
// that is null. An interface violation is always fatal to the running call.
analyzer_status keep_exception(analyzer_call* call) noexcept;

// Runs a host function's body, since no exception may reach the plugin.
template <class Body>
analyzer_status guarded(analyzer_call* call, Body body) noexcept {
  try {
    body();
    return ANALYZER_OK;
  } catch (...) {
    return keep_exception(call);
  }
}

// Like guarded(), for a body that returns a handle or an id. Returns null or 0 after a failure.
template <class Body>
auto guarded_value(analyzer_call* call, Body body) noexcept {
  decltype(body()) value{};
  guarded(call, [&] { value = body(); });
  return value;
}

template <class T>
constexpr bool is_handle =
    std::is_same_v<T, analyzer_call*> || std::is_same_v<T, analyzer_run*> ||
    std::is_same_v<T, analyzer_sink*> || std::is_same_v<T, analyzer_stream*> ||
    std::is_same_v<T, const analyzer_entry*>;

void refuse_null_handle() noexcept;

// Wraps `Function` in a check that none of its handles is null, since a plugin may pass on the null
// that a failed function returned.
template <auto Function>
constexpr auto with_handles = []<class Returned, class... Given>(Returned (*)(Given...)) {
  return +[](Given... given) -> Returned {
    const auto is_null_handle = []<class T>(const T& each) {
      if constexpr (is_handle<T>) return each == nullptr;
      return false;
    };
    if (!(is_null_handle(given) || ...)) return Function(given...);
    refuse_null_handle();
    if constexpr (std::is_same_v<Returned, analyzer_status>) return ANALYZER_UNUSABLE;
    return Returned();
  };
}(Function);

}  // namespace analyzer
