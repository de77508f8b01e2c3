#include "plugin/call.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "plugin/abi_convert.hpp"

namespace analyzer {
namespace {

struct RunningCall {
  explicit RunningCall(analyzer_call* call) { running_call = call; }
  RunningCall(const RunningCall&) = delete;
  ~RunningCall() { running_call = nullptr; }
};

}  // namespace

std::string& thread_error() {
  thread_local std::string error;
  return error;
}

analyzer_status keep_exception(analyzer_call* call) noexcept {
  analyzer_status status = ANALYZER_UNUSABLE;
  std::string& message = thread_error();
  std::exception_ptr failure = std::current_exception();
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    message = fmt::format("broke a rule of the interface: {}", error.what());
    failure = std::make_exception_ptr(PluginViolation(Fault::mistake, message));
    call = running_call;
  } catch (const std::bad_alloc& error) {
    ++system_failures;
    message = message_of(error);
    failure = std::make_exception_ptr(std::runtime_error(message));
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) status = ANALYZER_MISSING;
    message = error.what();
  } catch (const std::exception& error) {
    message = error.what();
  }
  if (call) {
    const std::lock_guard lock(call->mutex);
    if (!call->fatal_error) call->fatal_error = failure;
  }
  return status;
}

EntryPtr parse_entries(const Library& library, analyzer_call& call,
                       const std::vector<Address>& addresses) {
  std::vector<const analyzer_entry*> handles;
  for (const Address& address : addresses) {
    const Entry& entry = *handles.emplace_back(call.hold(call.tree.at(address)))->entry;
    call.activity.bytes_expected += entry.stored_bytes().value_or(0);
    if (const std::string damage = entry.archive_damage(); !damage.empty())
      call.damage.try_emplace(damage);
  }
  call.invoke(Step::long_call, [&] {
    return library.descriptor().parse(&host_interface(), &call, handles.data(), handles.size());
  });
  for (const auto& [message, damage] : call.damage) {
    if (damage.run >= call.runs.size()) continue;
    analyzer_run& run = call.runs[damage.run];
    if (!run.is_growing() || !damage.only_lacks_end)
      run.sink.warnings.add("a file is damaged, or changed", message, true);
  }
  return handles.front()->entry;
}

void refuse_null_handle() noexcept {
  guarded(nullptr, [] { throw InterfaceViolation("a null handle"); });
}

}  // namespace analyzer

const analyzer_entry* analyzer_call::hold(analyzer::EntryPtr entry) {
  if (!entry) return nullptr;
  const std::lock_guard lock(mutex);
  return &entries.emplace_back(analyzer_entry{std::move(entry)});
}

void analyzer_call::invoke(analyzer::Step step, const std::function<analyzer_status()>& callback) {
  analyzer::thread_error().clear();
  analyzer_status status = ANALYZER_OK;
  const analyzer::RunningCall running(this);
  analyzer::run_plugin_code(activity, step, [&] { status = callback(); });
  if (fatal_error) std::rethrow_exception(fatal_error);
  if (status == ANALYZER_OK) return;
  std::string message = analyzer::thread_error();
  if (message.empty()) {
    throw analyzer::PluginViolation(analyzer::Fault::mistake, "failed and gave no reason");
  }
  if (status == ANALYZER_DEFECT) {
    throw analyzer::PluginViolation(analyzer::Fault::mistake, "failed (" + message + ")");
  }
  if (status == ANALYZER_USAGE) throw analyzer::UsageError(message);
  // A damaged file is often the real cause.
  if (!damage.empty()) message += " (" + damage.begin()->first + ")";
  throw std::runtime_error(message);
}
