#include "cli/complaints.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"

namespace analyzer {

void Complaints::FirstFew::add(const std::string& line) {
  constexpr std::size_t most_said = 3;
  first.size() < most_said ? first.push_back(line) : void(++more);
}

Strings Complaints::FirstFew::lines(const std::string& noun, std::string_view where_else) const {
  Strings all = first;
  if (more > 0)
    all.push_back(fmt::format("and {} with {}", count_with_noun(more, "more " + noun), where_else));
  return all;
}

void Complaints::add(const fleet::Record& record) {
  const auto* run = std::get_if<fleet::RunSummary>(&record.content);
  const auto* error = std::get_if<fleet::Error>(&record.content);
  if (run && run->warnings > 0) warnings_.add(run->warning);
  if (error && error->kind != fleet::ErrorKind::unclaimed) errors_.add(error->reason);
}

ExitCode Complaints::conclude(Result said, bool strict, const Strings& objections) const {
  append_all(said.warnings, warnings_.lines("run", "warnings; see --report=runs"));
  for (std::string& line : errors_.lines("input", "errors; see --report=errors")) {
    said.errors.push_back({"", std::move(line)});
  }
  return analyzer::conclude(said, strict, objections);
}

}  // namespace analyzer
