#include "toil/job_types.hpp"

#include <analyzer/sdk.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace toil {
namespace {

using analyzer::sdk::split;

// Only CWL and WDL names qualify. In a Python workflow, a number in a name could mean anything.
bool is_step_path(std::string_view type) {
  return type.starts_with("CWL") || type.starts_with("ResolveIndirect ") ||
         type.ends_with(".command") || type.ends_with(".inputs");
}

// Turns "CWLJob main.cwl.align.17.bwa.cwl" into "CWLJob main.cwl.align.bwa.cwl".
std::string without_indexes(std::string_view path) {
  std::vector<std::string_view> parts = split(path, '.');
  std::erase_if(parts,
                [](std::string_view part) { return analyzer::sdk::whole_number(part) >= 0; });
  // A tool defined inline in a workflow has a random id. Its start is enough to tell tools apart.
  constexpr std::size_t shown_of_id = 10;
  for (std::string_view& part : parts) {
    if (part.starts_with("_:")) part = part.substr(0, shown_of_id);
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

std::string label_of(std::string_view type) {
  if (wraps_function(type)) return std::string(type.substr(type.rfind('.') + 1));
  return is_step_path(type) ? without_indexes(type) : std::string(type);
}

}  // namespace

bool wraps_function(std::string_view type) {
  const std::size_t dot = type.find('.');
  return dot != type.rfind('.') && !type.ends_with('.') &&
         type.substr(0, dot).ends_with("FunctionWrappingJob");
}

JobTypes describe_job_types(const std::vector<std::string_view>& types) {
  JobTypes described;
  std::map<std::string, std::size_t> types_with_label;
  for (const std::string_view type : types) {
    const auto [entry, is_new] = described.try_emplace(type);
    if (is_new) ++types_with_label[entry->second.label = label_of(type)];
  }
  for (auto& [type, own] : described) {
    if (types_with_label[own.label] == 1) continue;
    if (wraps_function(type)) {
      // Functions of the same name keep their modules.
      own.label = type.substr(type.find('.') + 1);
    } else if (!described.contains(own.label)) {
      own.scatter = own.label;
    }
  }
  return described;
}

bool is_runner_job(std::string_view type, std::string_view language) {
  if (language == "CWL") return !type.starts_with("CWLJob ") && type != "CWLJob";
  return language == "WDL" && !type.ends_with(".command") && type != "WDLTaskJob";
}

std::string_view language_of(const JobTypes& types) {
  for (const auto& [type, described] : types) {
    if (type.starts_with("CWL")) return "CWL";
    if (type.starts_with("WDL") || type.ends_with(".command")) return "WDL";
  }
  return "Python";
}

}  // namespace toil
