#include "service.hpp"

#include "abi_convert.hpp"
#include "call.hpp"
#include "claims.hpp"
#include "errors.hpp"
#include "library.hpp"
#include "run_result.hpp"
#include "saved_result.hpp"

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
  } catch (const Misconduct& error) {
    return Failure{.message = error.what(), .fault = error.fault};
  } catch (const UsageError& error) {
    return Failure{.message = error.what(), .usage = true};
  } catch (const std::exception& error) {
    return Failure{error.what()};
  }
}

void Service::tidy() { last_parse_.reset(); }

const Library& Service::load(const std::string& path) {
  std::unique_ptr<Library>& library = libraries_[path];
  if (!library) library = std::make_unique<Library>(path, activity_);
  return *library;
}

PluginInfo Service::handle(const DescribeRequest& request) { return load(request.library).info(); }

Claims Service::handle(const ClaimRequest& request) {
  std::vector<const Library*> libraries;
  for (const std::string& path : request.libraries) {
    activity_.library = static_cast<int>(libraries.size());
    libraries.push_back(&load(path));
  }
  activity_.library = -1;
  return find_claims(request, libraries, tree_, activity_);
}

Located Service::handle(const LocateRequest& request) {
  const Library& library = load(request.library);
  analyzer_call call{library.info(), request.options, tree_, activity_, &request.wanted};
  std::vector<analyzer_claim> claims;
  for (const Claim& claim : request.claims) {
    claims.push_back({sizeof(analyzer_claim), call.hold(tree_.at(claim.address)),
                      to_abi(claim.input),
                      claim.forced ? std::uint64_t{ANALYZER_CLAIM_FORCED} : 0});
  }
  call.invoke(Step::work, [&] {
    return library.descriptor().locate(&host_interface(), &call, claims.data(), claims.size());
  });
  return {std::move(call.units), std::move(call.rejected)};
}

Result Service::handle(const AnalyseRequest& request) {
  if (request.unit.is_saved()) {
    return load_saved_result(*tree_.at(request.unit.entries.front()), request.wanted);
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
  return result_of(library.descriptor(), call, entries.front());
}

}  // namespace analyzer
