#include "spark/log/scan_paths.hpp"

#include "spark/text.hpp"

namespace spark {

std::string_view first_in_brackets(std::string_view text) {
  const std::string_view list = text_after(text, "[").value_or("");
  return list.substr(0, list.find_first_of(",]\n"));
}

std::vector<ScanPath> scan_paths_in(std::string_view plan_text) {
  constexpr std::string_view location = "\nLocation: ";
  std::vector<ScanPath> paths;
  for (std::size_t at = 0; (at = plan_text.find(location)) != std::string_view::npos;) {
    const std::string_view before = plan_text.substr(0, at);
    plan_text.remove_prefix(at + location.size());
    const std::size_t output = before.rfind("\nOutput");
    if (output == std::string_view::npos) continue;
    const std::string_view columns = text_after(before.substr(output), ": ").value_or("");
    paths.push_back({label_of(first_in_brackets(columns)), label_of(first_in_brackets(plan_text))});
  }
  return paths;
}

}  // namespace spark
