// What stands behind the interface's handle for one callback of a plugin.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include <analyzer/abi/plugin.h>

#include "messages.hpp"
#include "run_builder.hpp"
#include "tree.hpp"

struct analyzer_entry {
  analyzer::EntryPtr entry;
};

struct analyzer_call {
  const analyzer::PluginInfo& plugin;
  const analyzer::OptionValues& options;
  analyzer::InputTree& tree;
  analyzer::Activity& activity;
  const analyzer::Wanted* wanted = nullptr;  // only in `locate` and `parse`
  unsigned threads = 0;                      // only in `parse`

  std::mutex mutex;  // guards the tree and all below
  std::deque<analyzer_entry> entries;
  std::deque<std::vector<const analyzer_entry*>> listings;
  std::optional<std::string> resolved_path;
  std::vector<analyzer::Unit> units;
  std::vector<analyzer::InputError> rejected;
  std::deque<analyzer_run> runs;
  analyzer::Words files_read;
  // What the host found wrong with the streams, for the run that was open or came next.
  std::map<std::string, std::size_t> damage;
  std::string fault;  // the first failure that spoils the call, whatever the plugin returns

  // A handle that lasts as long as the call. Null for null.
  const analyzer_entry* hold(analyzer::EntryPtr entry);
  // Runs the plugin's callback, and throws its error: a UsageError or else a std::runtime_error.
  void invoke(const std::function<analyzer_status()>& callback);
};

namespace analyzer {

const analyzer_host& host_interface();
extern const analyzer_input_api input_api;
extern const analyzer_event_api event_api;
extern const analyzer_metric_api metric_api;
extern const analyzer_report_api report_api;

// The text behind `last_error` and `fail`.
std::string& thread_error();

// For a catch block: keeps the exception for `last_error`, and spoils the call if one is given.
analyzer_status keep_exception(analyzer_call* spoiled) noexcept;

// Runs a host function's body, since no exception may reach the plugin.
template <class Body>
analyzer_status guarded(analyzer_call* spoiled, Body body) noexcept {
  try {
    body();
    return ANALYZER_OK;
  } catch (...) {
    return keep_exception(spoiled);
  }
}

// The same for a body that gives a handle or an id, which is null or 0 after a failure.
template <class Body>
auto guarded_value(analyzer_call* spoiled, Body body) noexcept {
  decltype(body()) value{};
  guarded(spoiled, [&] { value = body(); });
  return value;
}

}  // namespace analyzer
