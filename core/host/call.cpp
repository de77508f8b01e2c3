#include "call.hpp"

#include <fmt/format.h>

#include "errors.hpp"

namespace analyzer {

ThreadError& thread_error() {
  thread_local ThreadError error;
  return error;
}

analyzer_status keep_exception(analyzer_call* spoiled) noexcept {
  analyzer_status status = ANALYZER_UNUSABLE;
  ThreadError& kept = thread_error();
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    kept = {fmt::format("the plugin broke a rule of the interface: {}", error.what()), false};
  } catch (const std::bad_alloc&) {
    kept = {"out of memory", false};
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) status = ANALYZER_MISSING;
    kept = {error.what(), true};
  } catch (const std::exception& error) {
    kept = {error.what(), true};
  }
  if (spoiled) {
    const std::lock_guard lock(spoiled->mutex);
    if (spoiled->fault.empty()) spoiled->fault = kept.message;
  }
  return status;
}

}  // namespace analyzer

const analyzer_entry* analyzer_call::hold(analyzer::EntryPtr entry) {
  if (!entry) return nullptr;
  const std::lock_guard lock(mutex);
  return &entries.emplace_back(analyzer_entry{std::move(entry)});
}

void analyzer_call::invoke(const std::string& subject,
                           const std::function<analyzer_status()>& callback) {
  analyzer::ThreadError& error = analyzer::thread_error() = {};
  const analyzer_status status = callback();
  const std::string place = subject.empty() ? "" : analyzer::shown_path(subject) + ": ";
  if (!fault.empty()) {
    throw std::runtime_error(fmt::format("{}plugin {}: {}", place, plugin.name, fault));
  }
  if (status == ANALYZER_OK) return;
  if (error.message.empty()) error.message = "plugin " + plugin.name + " failed and gave no reason";
  if (status == ANALYZER_USAGE) throw analyzer::UsageError(error.message);
  const bool placed = error.names_file || error.message.starts_with(analyzer::shown_path(subject));
  std::string message = placed ? error.message : place + error.message;
  // Often the real cause.
  if (!damage.empty()) message += " (" + damage.begin()->first + ")";
  throw std::runtime_error(message);
}
