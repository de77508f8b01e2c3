#include "call.hpp"

#include <fmt/format.h>

#include "errors.hpp"

namespace analyzer {

std::string& thread_error() {
  thread_local std::string error;
  return error;
}

analyzer_status keep_exception(analyzer_call* spoiled) noexcept {
  analyzer_status status = ANALYZER_UNUSABLE;
  std::string& kept = thread_error();
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    kept = fmt::format("the plugin broke a rule of the interface: {}", error.what());
  } catch (const std::bad_alloc&) {
    kept = "out of memory";
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) status = ANALYZER_MISSING;
    kept = error.what();
  } catch (const std::exception& error) {
    kept = error.what();
  }
  if (spoiled) {
    const std::lock_guard lock(spoiled->mutex);
    if (spoiled->fault.empty()) spoiled->fault = kept;
  }
  return status;
}

}  // namespace analyzer

const analyzer_entry* analyzer_call::hold(analyzer::EntryPtr entry) {
  if (!entry) return nullptr;
  const std::lock_guard lock(mutex);
  return &entries.emplace_back(analyzer_entry{std::move(entry)});
}

void analyzer_call::invoke(const std::function<analyzer_status()>& callback) {
  analyzer::thread_error().clear();
  const analyzer_status status = callback();
  if (!fault.empty()) throw std::runtime_error(fmt::format("plugin {}: {}", plugin.name, fault));
  if (status == ANALYZER_OK) return;
  std::string message = analyzer::thread_error();
  if (message.empty()) message = "the plugin " + plugin.name + " failed and gave no reason";
  if (status == ANALYZER_USAGE) throw analyzer::UsageError(message);
  // Often the real cause.
  if (!damage.empty()) message += " (" + damage.begin()->first + ")";
  throw std::runtime_error(message);
}
