#include "engine/worker_context.hpp"

#include "base/errors.hpp"
#include "engine/run_results.hpp"
#include "engine/scan_job.hpp"
#include "fleet/unit_summaries.hpp"
#include "model/masking.hpp"
#include "plugin/call.hpp"
#include "plugin/library.hpp"
#include "store/saved_result.hpp"

namespace analyzer {

Service::Service(std::vector<EntryPtr> pipes, Activity& activity)
    : tree_(std::move(pipes)), activity_(activity) {}

Service::~Service() = default;

AnyAnswer Service::answer(const Request& request) {
  activity_.bytes_read = activity_.bytes_expected = activity_.pieces_done = activity_.pieces = 0;
  activity_.library = -1;
  activity_.entry[0] = 0;
  try {
    return std::visit([this](const auto& each) { return AnyAnswer(handle(each)); }, request);
  } catch (const PluginViolation& error) {
    return Failure{.message = error.what(), .fault = error.fault};
  } catch (const UsageError& error) {
    return Failure{.message = error.what(), .usage = true};
  } catch (const std::exception& error) {
    return Failure{message_of(error)};
  }
}

void Service::tidy() { last_parse_.reset(); }

const Library& Service::load(const std::string& path) {
  std::unique_ptr<Library>& library = libraries_[path];
  if (!library) library = std::make_unique<Library>(path, activity_);
  return *library;
}

PluginInfo Service::handle(const DescribeRequest& request) { return load(request.library).info(); }

std::vector<const Library*> Service::load_all(const Strings& paths) {
  std::vector<const Library*> libraries;
  for (const std::string& path : paths) {
    activity_.library = static_cast<int>(libraries.size());
    libraries.push_back(&load(path));
  }
  activity_.library = -1;
  return libraries;
}

Sights Service::handle(const LookRequest& request) {
  const std::vector<const Library*> libraries = load_all(request.libraries);
  Prober prober(libraries, request.options, tree_, activity_);
  return look_at(request, prober, tree_);
}

Located Service::handle(const LocateRequest& request) {
  const Library& library = load(request.library);
  analyzer_call call{library.info(), request.options, tree_, activity_, &request.wanted};
  return locate_units(library.descriptor(), call, request.claims, request.in_fleet);
}

Summaries Service::handle(const SummariseRequest& request) {
  const unsigned failures = system_failures;
  const AnalyseRequest analysis{request.unit, request.options, wanted_for_summary(),
                                request.threads};
  Result result;
  try {
    result = handle(analysis);
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    result.errors.push_back({request.unit.path, error.what()});
    if (last_parse_) result.files_read = std::move(last_parse_->files_read);
  }
  Summaries summaries = summaries_of(request, result);
  summaries.lasting = system_failures == failures;
  return summaries;
}

Result Service::handle(const AnalyseRequest& request) {
  if (request.unit.is_saved()) {
    Result saved = load_saved_result(*tree_.at(request.unit.entries.front()), request.wanted);
    mask_result(saved);
    return saved;
  }
  const Library& library = load(request.unit.library);
  last_parse_.reset(new analyzer_call{library.info(), request.options, tree_, activity_,
                                      &request.wanted, request.threads});
  analyzer_call& call = *last_parse_;
  std::vector<EntryPtr> entries;
  std::vector<const analyzer_entry*> handles;
  for (const Address& address : request.unit.entries) {
    handles.push_back(call.hold(entries.emplace_back(tree_.at(address))));
    activity_.bytes_expected += entries.back()->stored_bytes().value_or(0);
    if (const std::string damage = entries.back()->archive_damage(); !damage.empty()) {
      call.damage.try_emplace(damage, 0);
    }
  }
  call.invoke(Step::work, [&] {
    return library.descriptor().parse(&host_interface(), &call, handles.data(), handles.size());
  });
  Result result = result_of(library.descriptor(), call, entries.front());
  mask_result(result, call.secrets);
  return result;
}

}  // namespace analyzer
