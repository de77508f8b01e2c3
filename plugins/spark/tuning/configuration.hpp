// What a change of settings must suit: the log's Spark version, its platform, the settings that
// were in force, and the figures that model/tuning_facts.hpp recorded.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <analyzer/sdk.hpp>

#include "spark/tuning/settings.hpp"

namespace spark {

using analyzer::sdk::Facts;
using analyzer::sdk::Suggestion;
using analyzer::sdk::Suggestions;
using Version = std::pair<std::int64_t, std::int64_t>;

// `managed` is a service such as EMR Serverless, which allows only certain sizes of worker.
enum class Platform { local, databricks, kubernetes, yarn, managed, other };

class Configuration {
 public:
  // Without `of_group`, it describes the whole run, with the last values that its session set.
  Configuration(Facts settings, Facts of_run, std::optional<Facts> of_group = std::nullopt)
      : settings_(settings), of_run_(of_run), of_group_(of_group) {}

  // Returns the session's value, or else the application's, or else an empty string.
  std::string_view setting(std::string_view name) const;
  bool is_set(const Setting& each) const { return !setting(each.name).empty(); }
  // Says whether the setting has a value that we cannot read, such as Databricks' "auto".
  bool is_unreadable(const Setting& each) const {
    return is_set(each) && !each.read(setting(each.name));
  }
  // Returns the value that the program gave a setting while it ran, if it did.
  std::optional<std::string_view> session_value(std::string_view name) const;
  // Returns the default if the setting is absent or cannot be read.
  double value(const Setting& each) const;
  // Returns the default unless the setting is a positive number.
  double positive(std::string_view name, double by_default) const;
  bool is_on(std::string_view name, bool by_default) const;
  // Returns text such as "spark.x (now 4g)".
  std::string with_value(std::string_view name, std::string_view by_default) const;

  // These three return an attribute of the run. One that is missing counts as "", false or 0.
  std::string_view run_text(std::string_view name) const { return of_run_.text(name).value_or(""); }
  bool run_has(std::string_view name) const { return !run_text(name).empty(); }
  double run_figure(std::string_view name) const;

  // On Databricks, returns the version of Spark that the runtime is built on.
  Version version() const;
  Platform platform() const;
  bool is_local() const { return platform() == Platform::local; }
  bool is_standalone() const;
  // Says whether the size of an executor comes with the type of its node, and not from a setting.
  bool has_fixed_executor_sizes() const;
  bool is_streaming() const;
  bool has_barrier_stage() const { return run_has("barrier"); }
  bool allocates_dynamically() const { return is_on(conf::dynamic_allocation.name, false); }
  // These two say whether adaptive query execution applies.
  bool is_adaptive() const;
  bool merges_partitions() const;

  // Writes a value as this version of Spark takes it.
  std::string spelled(const Setting& each, double value) const;
  Suggestion change(const Setting& each, double new_value, std::string reason = {}) const;

 private:
  Facts settings_, of_run_;
  std::optional<Facts> of_group_;
};

}  // namespace spark
