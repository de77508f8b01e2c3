#include "in_process.hpp"

#include <sys/mman.h>

#include "errors.hpp"
#include "files.hpp"
#include "service.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

class Steps {
 public:
  Steps(const Files& files, unsigned chunk_seed)
      : service_(entries_of(files, chunk_seed), activity_) {}

  // An empty reply if it fails.
  template <class Asked>
  typename Asked::Reply ask(const Asked& request) {
    AnyAnswer answer = service_.answer(request);
    const auto* failure = std::get_if<Failure>(&answer);
    if (!failure) return std::get<typename Asked::Reply>(std::move(answer));
    if (is_fault(answer)) throw std::logic_error("the plugin " + failure->message);
    result.errors.push_back({"in", with_place("in", failure->message)});
    return {};
  }

  Result result;

 private:
  Activity activity_;
  Service service_;
};

std::vector<Unit> units_in(Steps& steps, const Words& libraries, const Wanted& wanted) {
  Claims found = steps.ask(ClaimRequest{libraries, {}, "in"});
  append_all(steps.result.errors, found.errors);
  append_all(steps.result.notes, found.notes);
  if (found.unclaimed && libraries.empty()) steps.result.errors.push_back({"in", found.seen});
  if (found.unclaimed && !libraries.empty()) {
    found.claims.emplace_back(*found.unclaimed).library = libraries.front();
  }
  if (found.claims.empty()) return {};
  const std::string library = found.claims.front().library;
  if (!library.empty() && steps.ask(DescribeRequest{library}).has_locate) {
    Located located = steps.ask(LocateRequest{library, {}, wanted, found.claims});
    append_all(steps.result.errors, located.errors);
    return located.units;
  }
  std::vector<Unit> units;
  for (const Claim& claim : found.claims) units.push_back(unit_of(claim));
  return units;
}

}  // namespace

Result analysed(const std::string& plugin, const Files& files, const Reading& how) {
  Steps steps(files, how.chunk_seed);
  Words libraries;
  if (!plugin.empty()) libraries.push_back(BUILD_DIR "/lib/analyzer/plugins/" + plugin + ".so");
  for (const Unit& unit : units_in(steps, libraries, how.wanted)) {
    Result part = steps.ask(AnalyseRequest{unit, {}, how.wanted, how.threads});
    append_all(steps.result.runs, part.runs);
    append_all(steps.result.errors, part.errors);
    append_all(steps.result.notes, part.notes);
  }
  std::size_t number = 0;
  for (RunResult& run : steps.result.runs) run.label = "in#" + std::to_string(++number);
  return std::move(steps.result);
}

std::string written_by(const std::function<void(Output&)>& write) {
  const FileDescriptor file(::memfd_create("output", 0), "a file in memory");
  const std::string path = "/dev/fd/" + std::to_string(file.number());
  Output out(path);
  write(out);
  out.commit();
  return read_file(path);
}

std::string rendered(const Result& result, std::string_view format) {
  return written_by([&](Output& out) { find_named(formats(), format)->render(result, {}, out); });
}

}  // namespace fuzz
