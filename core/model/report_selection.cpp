#include "model/report_selection.hpp"

#include <analyzer/sdk/text.hpp>

namespace analyzer {

bool ReportSelection::includes(std::string_view plugin, const OfferedReport& report) const {
  if (contains(named, report.name)) return true;
  if (classic) return all && report.has_classic;
  return all || (!report.of_plugin && contains(implied, report.name)) ||
         (!sql_tables.empty() &&
          contains(sql_tables, sql_table_name(report.of_plugin ? plugin : "", report.name)));
}

Strings ReportSelection::select(std::string_view plugin,
                                const std::vector<OfferedReport>& offered) const {
  Strings names = named;
  const auto consider = [&](const OfferedReport& report) {
    if (includes(plugin, report) && !contains(names, report.name)) names.push_back(report.name);
  };
  for (const std::string& name : all ? Strings() : implied) {
    if (const OfferedReport* report = find_named(offered, name)) consider(*report);
  }
  std::ranges::for_each(offered, consider);
  return names;
}

std::string sql_table_name(std::string_view plugin, std::string_view report) {
  if (plugin.empty() && report == "overview") return "runs";
  std::string name =
      sdk::lower_case(plugin) + (plugin.empty() ? "" : "_") + sdk::lower_case(report);
  std::ranges::replace(name, '-', '_');
  // SQLite reserves the names that start with "sqlite_".
  return name.starts_with("sqlite_") ? "_" + name : name;
}

}  // namespace analyzer
