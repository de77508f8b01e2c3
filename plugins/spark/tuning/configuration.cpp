// Works out the version, the platform and the settings that a change must suit.
#include "spark/tuning/configuration.hpp"

#include <array>

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {
namespace {

// Each entry is the first Databricks runtime that was built on that version of Spark.
constexpr std::pair<Version, Version> spark_of_runtimes[] = {
    {{17, 0}, {4, 0}}, {{14, 0}, {3, 5}}, {{13, 0}, {3, 4}}, {{11, 0}, {3, 3}},
    {{10, 0}, {3, 2}}, {{8, 0}, {3, 1}},  {{7, 0}, {3, 0}},  {{5, 0}, {2, 4}}};

}  // namespace

std::string_view Configuration::setting(std::string_view name) const {
  const auto of_session = of_group_ ? of_group_->text(name) : session_value(name);
  return of_session.value_or(settings_.text(name).value_or(""));
}

std::optional<std::string_view> Configuration::session_value(std::string_view name) const {
  return settings_.text(fmt::format("{} (session)", name));
}

double Configuration::value(const Setting& each) const {
  return each.read(setting(each.name)).value_or(each.by_default);
}

double Configuration::positive(std::string_view name, double by_default) const {
  const double stated = value({name, ValueType::fraction});
  return stated > 0 ? stated : by_default;
}

double Configuration::run_figure(std::string_view name) const {
  return static_cast<double>(whole_number(run_text(name)).value_or(0));
}

bool Configuration::is_on(std::string_view name, bool by_default) const {
  return setting(name).empty() ? by_default : lower_case(setting(name)) == "true";
}

std::string Configuration::with_value(std::string_view name, std::string_view by_default) const {
  return fmt::format("{} (now {})", name, setting(name).empty() ? by_default : setting(name));
}

Version Configuration::version() const {
  const std::string_view text = run_text("spark_version");
  const auto parts = analyzer::sdk::split(text, '.');
  // Only the oldest logs have no version.
  const Version stated{whole_number(parts[0]).value_or(1),
                       parts.size() > 1 ? whole_number(parts[1]).value_or(0) : 0};
  // A runtime is named like "13.3.x-scala2.12".
  if (!contains(text, ".x")) return stated;
  for (const auto& [runtime, spark] : spark_of_runtimes) {
    if (stated >= runtime) return spark;
  }
  return {2, 3};
}

Platform Configuration::platform() const {
  const std::string_view master = setting("spark.master");
  if (run_text("platform") == "databricks") return Platform::databricks;
  if (is_local_master(master)) return Platform::local;
  if (master.starts_with("k8s")) return Platform::kubernetes;
  if (master.starts_with("custom") || master.starts_with("dataproc") || master == "jes")
    return Platform::managed;
  return master.starts_with("yarn") ? Platform::yarn : Platform::other;
}

bool Configuration::is_standalone() const {
  return platform() == Platform::other &&
         starts_with_any(setting("spark.master"), std::array{"spark://", "local-cluster"});
}

bool Configuration::has_fixed_executor_sizes() const {
  return platform() == Platform::databricks || platform() == Platform::managed;
}

bool Configuration::is_streaming() const {
  return !of_group_.value_or(of_run_).text("streaming").value_or("").empty();
}

bool Configuration::is_adaptive() const {
  if (is_streaming() || version() < Version(3, 0)) return false;
  if (platform() == Platform::databricks && !is_set(conf::adaptive))
    return is_on("spark.databricks.optimizer.adaptive.enabled", true);
  return is_on(conf::adaptive.name, version() >= Version(3, 2));
}

bool Configuration::merges_partitions() const {
  return is_adaptive() && is_on(conf::merging.name, true);
}

std::string Configuration::spelled(const Setting& each, double value) const {
  // Before Spark 3, the sizes of SQL are plain numbers of bytes, and a suffix fails the query.
  const bool is_plain = each.type == ValueType::size && each.name.starts_with("spark.sql.") &&
                        version() < Version(3, 0);
  return is_plain ? each.plain(value) : each.spelled(value);
}

Suggestion Configuration::change(const Setting& each, double new_value, std::string reason) const {
  // A flag is suggested only where it has the other value, whatever this version's default.
  const bool is_flag = each.type == ValueType::flag;
  const double current = is_flag ? 1 - new_value : value(each);
  return {.setting = std::string(each.name),
          .current = is_flag || is_set(each) || each.by_default > 0 ? each.plain(current) : "",
          .suggested = each.plain(new_value),
          .reason = std::move(reason)};
}

}  // namespace spark
