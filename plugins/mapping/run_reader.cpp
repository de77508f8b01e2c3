#include "mapping/run_reader.hpp"

#include "mapping/file_reader.hpp"

namespace mapping {
namespace {

void describe_run(const Mapping& mapping, const RunFacts& facts, const Tasks& tasks,
                  const sdk::Run& run) {
  const bool has_dates = tasks.has_dates() || facts.start_ns >= sdk::year_1990_ns;
  run.describe({.name = facts.name,
                .clock = has_dates ? sdk::Clock::epoch : sdk::Clock::relative,
                .outcome = facts.outcome,
                .cause = facts.outcome == sdk::Outcome::failed ? facts.cause : "",
                .start_ns = facts.start_ns,
                .end_ns = facts.end_ns,
                .tasks_nest = !mapping.task.parent.text.empty()});
  const System& system = mapping.system;
  for (const auto& [key, value] : system.run_attributes) run.set_attribute(key, value);
  for (const auto& [key, value] : facts.attributes) {
    if (!value.empty()) run.set_attribute(key, value);
  }
  run.set_attribute("default_cores", "unknown");
  if (!system.tuning_needs.empty() && !tasks.has_metric("peak_memory") &&
      !tasks.has_metric("cpu_time"))
    run.set_attribute("tuning_needs", system.tuning_needs);
  for (const std::string& kind : system.skipped_findings) run.waive_rule(kind);
}

// Returns the path of the run's folder or, for files that were named one by one, of the folder that
// holds them all.
std::string_view folder_of(const sdk::Unit& unit) {
  std::string_view common = unit.front().path();
  if (unit.front().is_folder()) return common;
  for (const sdk::Entry& file : unit) {
    const std::string_view path = file.path();
    common = {common.begin(),
              std::mismatch(common.begin(), common.end(), path.begin(), path.end()).first};
  }
  return common.substr(0, common.rfind('/') + 1);
}

std::string_view path_below(std::string_view folder, const sdk::Entry& file) {
  if (!file.path().starts_with(folder)) return file.name();
  const std::string_view below = file.path().substr(folder.size());
  return below.substr(below.starts_with('/') ? 1 : 0);
}

}  // namespace

void read_run(const Mapping& mapping, std::deque<Evaluator>& evaluators, const sdk::Call& call,
              const sdk::Unit& unit) {
  const sdk::Entry& first = unit.front();
  const std::span files = std::span(unit).subspan(first.is_folder() ? 1 : 0);
  if (files.empty()) throw first.error("it holds no file that " + mapping.name + " recognises");
  sdk::Run run = call.open_run();
  FileReader reader(mapping, evaluators, call, run);
  const std::string_view folder = folder_of(unit);
  std::vector<sdk::Error> errors;
  for (const sdk::Entry& file : files) {
    try {
      reader.read(file, path_below(folder, file));
    } catch (const sdk::Error& error) {
      run.warn(sdk::loss_of(file, errors.emplace_back(error)));
    }
  }
  if (errors.size() == files.size()) throw sdk::Error(errors.front());
  describe_run(mapping, reader.facts, reader.tasks, run);
  std::move(reader.tasks).write_to(run);
}

}  // namespace mapping
