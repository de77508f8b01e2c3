#include "toil/labels.hpp"

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

namespace toil {
namespace {

// Only CWL and WDL names qualify. In a Python workflow, a number in a name could mean anything.
bool is_step_path(std::string_view type) {
  return type.starts_with("CWL") || type.starts_with("ResolveIndirect ") ||
         type.ends_with(".command") || type.ends_with(".inputs");
}

}  // namespace

std::string folded_label(std::string_view type) {
  if (!is_step_path(type)) return std::string(type);
  std::vector<std::string_view> parts = analyzer::sdk::split(type, '.');
  std::erase_if(parts,
                [](std::string_view part) { return analyzer::sdk::whole_number(part) >= 0; });
  // A tool defined inline in a workflow has a random id. Its start is enough to tell tools apart.
  constexpr std::size_t shown_of_id = 10;
  for (std::string_view& part : parts) {
    if (part.starts_with("_:")) part = part.substr(0, shown_of_id);
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

}  // namespace toil
