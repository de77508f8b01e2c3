// A mapping file as data. A mapping says how to recognise a log, how to cut it into rows, and which
// SQL expression gives each field of a task. docs/reference/mappings.md describes every key.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <analyzer/sdk.hpp>
#include <analyzer/table.hpp>

namespace re2 {
class RE2;
}

namespace mapping {

namespace sdk = analyzer::sdk;
namespace table = analyzer::table;
using Strings = std::vector<std::string>;

// A place in the mapping file.
struct Origin {
  std::string key;  // such as "task.start"
  std::int64_t line = 0;
};

// The mapping's author must fix this, as opposed to a bad row of the input. The message lacks the
// mapping's path.
class Mistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Mistake(const Origin& origin, const std::string& problem)
      : std::runtime_error("line " + std::to_string(origin.line) + ", key " + origin.key + ": " +
                           problem) {}
};

// An SQL expression. Its text is empty if the mapping leaves the key out.
struct Sql {
  std::string text;
  Origin origin;
};

struct NamedSql {
  std::string name;
  Sql sql;
};

// One line of text with `{{ expressions }}` in it.
struct TemplateLine {
  Strings texts;  // one more than there are expressions, since these lie between the texts
  std::vector<Sql> expressions;
};

struct Input {
  bool reads_tables = false, reads_json = false, reads_lines = false;
  // The input must have one column out of each list.
  std::vector<Strings> required_columns;
  Origin required_origin;
  Strings optional_columns;
  std::map<std::string, std::string> synonyms;  // maps heading keys to those that the SQL uses
  Strings missing_words;
  std::shared_ptr<const re2::RE2> required_text, line_pattern;
  table::Layout layout;
  table::Notation notation;
  std::string records_path, nested_key;  // in JSON
  Strings wrapper_keys;
  bool is_one_run = false;
};

struct Metric {
  std::string name, unit, description;
  bool is_additive = true, is_part_of_time = false;
  bool is_zero_missing = false;  // programs write 0 if they did not measure it
  Sql of_task, of_step;

  bool is_whole_number() const { return unit == "ns" || unit == "bytes" || unit == "count"; }
};

struct TaskFields {
  Sql where, name, group, resource, start, end, duration, status, reason, cached, id, parent;
  std::vector<NamedSql> attributes;
};

// A step is a row that only adds metrics to the task of an earlier row.
struct StepFields {
  Sql where, task;
};

struct RunFields {
  Sql name, outcome, cause, start, end;
  std::vector<NamedSql> attributes;
};

struct RowWarning {
  Sql when;
  std::string text;
  bool is_incomplete = false;
};

// What the mapping says about the system that wrote the log.
struct System {
  std::map<std::string, std::string> run_attributes;
  std::string resource_kind = "host";
  std::string tuning_needs;
  std::string completed_by;
  Strings skipped_findings;
};

// The lines between two empty lines of the template for `analyzer tune`.
struct Paragraph {
  std::vector<TemplateLine> before, for_each_group, after;
};

struct SettingsTemplate {
  std::string comment_marker = "# ";
  std::string introduction;
  Sql name, doubt;
  Strings group_metrics;
  std::vector<NamedSql> values;  // the advice can use them too
  std::vector<Paragraph> paragraphs;
};

struct Option {
  std::string name, value_name, choices, help;
};

struct Mapping {
  std::string path;
  std::string name, version, vendor, summary, usage;
  std::vector<Option> options;
  Input input;
  std::vector<NamedSql> values;
  TaskFields task;
  StepFields steps;
  std::vector<Metric> metrics;
  RunFields run;
  std::vector<RowWarning> warnings;
  System system;
  std::map<std::string, TemplateLine, std::less<>> advice;  // by "KIND" or "KIND.CAUSE"
  std::optional<SettingsTemplate> settings;
};

// The options that every mapping has.
constexpr std::string_view date_order_option = "date-order", decimal_mark_option = "decimal-mark";

// Returns nullopt for a TOML file that has another purpose, such as Cargo.toml. Throws Mistake.
std::optional<Mapping> read_mapping(std::string path, std::string_view text);

}  // namespace mapping
