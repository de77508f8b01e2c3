// The views of Spark and system properties, and of the RAPIDS plugin's jars and build.
#include <array>
#include <set>

#include <analyzer/sdk/secrets.hpp>
#include <analyzer/unicode.hpp>
#include <fmt/format.h>

#include "spark/application/profile.hpp"
#include "spark/text.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

using namespace column;
using SortedTexts = std::set<std::string_view, decltype(&analyzer::unicode::utf16_less)>;

// Writes a row for each chosen property, and a column for each application that has any of them.
void side_by_side(Applications apps, Sheet& sheet, Properties Application::*properties,
                  bool (*is_chosen)(std::string_view name)) {
  SortedTexts names(analyzer::unicode::utf16_less);
  std::vector<const Properties*> shown;
  std::vector<Column> columns{text("propertyName")};
  for (const Application& app : apps) {
    bool has_any = false;
    for (const auto& [name, value] : app.*properties) {
      if (!is_chosen(name)) continue;
      names.insert(name);
      has_any = true;
    }
    if (!has_any && apps.size() > 1) continue;
    shown.push_back(&(app.*properties));
    columns.push_back(text(fmt::format("appIndex_{}", app.index)).null_as(Column::spelled));
  }
  sheet.start(std::move(columns));
  for (const std::string_view name : names) {
    std::vector<sdk::Value> row{name};
    std::vector<Text> values;
    for (const Properties* each : shown) {
      const auto found = each->find(name);
      values.push_back(found == each->end() ? Text() : sdk::masked(found->second, name));
    }
    row.insert(row.end(), values.begin(), values.end());
    sheet.add(row);
  }
}

bool is_rapids_jar(std::string_view path) {
  return path.ends_with("jar") && (contains(path, "rapids-4-spark") || contains(path, "cudf"));
}

SortedTexts rapids_jars_of(const Application& app) {
  SortedTexts jars(analyzer::unicode::utf16_less);
  for (const auto& [path, origin] : app.classpath) {
    if (is_rapids_jar(path)) jars.insert(path);
  }
  if (!jars.empty()) return jars;
  for (const char* name : {"spark.driver.extraClassPath", "spark.executor.extraClassPath",
                           "spark.yarn.dist.jars", "spark.repl.local.jars"}) {
    if (!is_rapids_jar(app.property(name))) continue;
    for (const std::string_view path : sdk::split(app.property(name), ',')) {
      if (is_rapids_jar(path)) jars.insert(path);
    }
  }
  return jars;
}

}  // namespace

void rapids_parameters(Applications apps, Sheet& sheet) {
  side_by_side(apps, sheet, &Application::spark_properties, [](std::string_view name) {
    constexpr std::array prefixes{"spark.rapids", "spark.executorEnv.UCX", "spark.shuffle.manager"};
    return starts_with_any(name, prefixes) || name == "spark.shuffle.service.enabled";
  });
}

void spark_properties(Applications apps, Sheet& sheet) {
  side_by_side(apps, sheet, &Application::spark_properties,
               [](std::string_view name) { return !contains(name, "spark.rapids"); });
}

void system_properties(Applications apps, Sheet& sheet) {
  side_by_side(apps, sheet, &Application::system_properties, [](std::string_view name) {
    constexpr std::array chosen{"file.encoding", "java.version", "os.arch",
                                "os.name",       "os.version",   "user.timezone"};
    return is_one_of(name, chosen);
  });
}

void rapids_jars(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), text("Rapids4Spark jars")});
  for (const Application& app : apps) {
    if (!is_rapids_enabled(app)) continue;
    for (const std::string_view jar : rapids_jars_of(app)) sheet.add({app.index, jar});
  }
}

void rapids_build_info(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), text("section"), text("key"), text("value")});
  for (const Application& app : apps) {
    for (std::size_t i = 0; i < app.build_info.sections.size(); ++i) {
      for (const auto& [key, value] : app.build_info.sections[i]) {
        sheet.add({app.index, RapidsBuildInfo::section_names[i], key, value});
      }
    }
  }
}

}  // namespace spark::views
