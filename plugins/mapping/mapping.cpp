// Turns the TOML of a mapping file into a Mapping.
#include "mapping/mapping.hpp"

#include <re2/re2.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapping/known_metrics.hpp"
#include "mapping/section.hpp"
#include "mapping/templates.hpp"

namespace mapping {
namespace {

std::shared_ptr<const RE2> pattern_at(const Section& input, std::string_view key) {
  if (!input.has(key)) return nullptr;
  // The host passes bytes that are not UTF-8 on, and a line that has one must still match.
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  auto pattern = std::make_shared<const RE2>("(?m)" + input.text(key), options);
  if (pattern->ok()) return pattern;
  throw Mistake(input.origin(key), "it is not a regular expression: " + pattern->error());
}

Input input_in(const Section& section) {
  section.with_keys({"format", "has_columns", "has_text", "optional_columns", "synonyms", "missing",
                     "one_run", "separator", "columns", "widths", "rest_of_line",
                     "multiline_columns", "date_order", "decimal_mark", "records", "nested_in",
                     "wrappers", "pattern"});
  section.require("format");
  const Strings formats = section.texts("format", {"table", "json", "lines"});
  Input input{.reads_tables = sdk::is_one_of("table", formats),
              .reads_json = sdk::is_one_of("json", formats),
              .reads_lines = sdk::is_one_of("lines", formats),
              .required_origin = section.origin("has_columns"),
              .optional_columns = section.texts("optional_columns"),
              .missing_words = section.texts("missing"),
              .required_text = pattern_at(section, "has_text"),
              .line_pattern = pattern_at(section, "pattern"),
              .layout = {.columns = section.texts("columns"),
                         .separator = section.text("separator"),
                         .widths = section.positive_numbers("widths"),
                         .rest_of_line = section.text("rest_of_line"),
                         .multiline_columns = section.texts("multiline_columns")},
              .records_path = section.text("records"),
              .nested_key = section.text("nested_in"),
              .wrapper_keys = section.texts("wrappers"),
              .is_one_run = section.flag("one_run")};
  if (formats.empty() || (input.reads_lines && formats.size() > 1))
    throw Mistake(section.origin("format"), "name one format, or both table and json");
  if (!input.nested_key.empty() && !input.records_path.ends_with("[]") &&
      !input.records_path.ends_with("*"))
    throw Mistake(section.origin("nested_in"),
                  "it needs input.records, with a path that ends in [] or *");
  if (input.reads_lines) section.require("pattern");
  for (const std::string& choices : section.texts("has_columns")) {
    const auto names = sdk::split(choices, '|');
    input.required_columns.emplace_back(names.begin(), names.end());
    input.optional_columns.insert(input.optional_columns.end(), names.begin(), names.end());
  }
  const Section synonyms = section.section("synonyms");
  for (const std::string& other : synonyms.keys())
    input.synonyms[table::heading_key(other)] = table::heading_key(synonyms.text(other));
  if (const std::string order = section.choice("date_order", {"dmy", "mdy"}); !order.empty())
    input.notation.has_day_first = order == "dmy";
  if (const std::string mark = section.choice("decimal_mark", {"point", "comma"}); !mark.empty())
    input.notation.has_decimal_comma = mark == "comma";
  return input;
}

TaskFields task_in(const Section& task) {
  task.with_keys({"where", "name", "group", "resource", "start", "end", "duration", "status",
                  "reason", "cached", "id", "parent", "metrics", "attributes"});
  if (!task.has("start") || !task.has("end")) {
    if (!task.has("duration"))
      throw Mistake(task.origin("duration"), "a task needs a duration, or a start and an end");
  }
  if (task.has("parent")) task.require("id");
  return {task.sql("where"),
          task.sql("name"),
          task.sql("group"),
          task.sql("resource"),
          task.sql("start"),
          task.sql("end"),
          task.sql("duration"),
          task.sql("status"),
          task.sql("reason"),
          task.sql("cached"),
          task.sql("id"),
          task.sql("parent"),
          task.section("attributes").named_expressions()};
}

// A metric is an expression, or a table with the expression under `value`.
Metric new_metric(const Section& metrics, const std::string& name) {
  const auto& known = known_metrics();
  if (const auto found = std::ranges::find(known, name, &Metric::name); found != known.end())
    return *found;
  if (metrics.has_table(name)) {
    const Section own = metrics.section(name);
    return {name, own.text("unit"), own.text("description"), own.flag("additive", true),
            own.flag("part_of_time")};
  }
  Strings known_names;
  for (const Metric& each : known) known_names.push_back(each.name);
  constexpr std::size_t most_typos = 2;
  if (const std::string near = sdk::nearest_word(name, known_names);
      !near.empty() && sdk::edit_distance(name, near) <= most_typos) {
    throw Mistake(metrics.origin(name),
                  fmt::format("did you mean '{}'? For a metric of your own, write "
                              "{} = {{ value = \"...\", unit = \"...\" }}",
                              near, name));
  }
  const std::string sql = metrics.text(name);
  return {name, sql.starts_with("duration(") ? "ns" : (sql.starts_with("size(") ? "bytes" : "")};
}

void add_metrics(const Section& section, Sql Metric::*member, std::vector<Metric>& metrics) {
  for (const std::string& name : section.keys()) {
    if (name == self_time_metric)
      throw Mistake(section.origin(name), "analyzer works this out from task.id and task.parent");
    const auto found = std::ranges::find(metrics, name, &Metric::name);
    Metric& metric =
        found == metrics.end() ? metrics.emplace_back(new_metric(section, name)) : *found;
    if (!section.has_table(name)) {
      metric.*member = section.sql(name);
      continue;
    }
    const Section own = section.section(name);
    own.with_keys({"value", "unit", "description", "additive", "part_of_time"}).require("value");
    if (own.text("unit", metric.unit) != metric.unit)
      throw Mistake(own.origin("unit"), fmt::format("the unit of {} is '{}'", name, metric.unit));
    metric.*member = own.sql("value");
  }
}

System system_in(const Section& section) {
  const Strings words{"task_noun", "group_noun", "slot_noun", "coordinator_noun", "blind_spots"};
  Strings keys{"resource_noun",     "tuning_needs",  "requests",
               "independent_tasks", "skip_findings", "completed_by"};
  keys.insert(keys.end(), words.begin(), words.end());
  section.with_keys(keys);
  System system{.resource_kind = section.text("resource_noun", "host"),
                .tuning_needs = on_one_line(section.text("tuning_needs")),
                .completed_by = section.text("completed_by"),
                .skipped_findings = section.texts("skip_findings")};
  for (const std::string& word : words) {
    if (section.has(word)) system.run_attributes[word] = on_one_line(section.text(word));
  }
  if (section.has("requests")) {
    const Strings requests = section.texts("requests", {"memory", "cores", "time"});
    system.run_attributes["requests"] =
        requests.empty() ? "none" : fmt::to_string(fmt::join(requests, ","));
  }
  if (section.flag("independent_tasks")) system.run_attributes["independent_tasks"] = "true";
  return system;
}

// TOML reads the key `idle.gaps` as a table `idle` with the key `gaps`.
void add_advice(const Section& section, const std::string& kind, Mapping& mapping) {
  for (const std::string& key : section.keys()) {
    if (section.has_table(key) && kind.empty()) {
      add_advice(section.section(key), key + ".", mapping);
    } else {
      mapping.advice[kind + key] = parse_line(on_one_line(section.text(key)), section.origin(key));
    }
  }
}

SettingsTemplate settings_in(const Section& section, const std::vector<Metric>& metrics) {
  section
      .with_keys(
          {"comment", "introduction", "name", "doubt", "group_metrics", "values", "template"})
      .require("template");
  Strings metric_names{""};  // an empty list would allow any name
  for (const Metric& each : metrics) metric_names.push_back(each.name);
  return {section.text("comment", "#") + " ",
          on_one_line(section.text("introduction")),
          section.sql("name"),
          section.sql("doubt"),
          section.texts("group_metrics", metric_names),
          section.section("values").named_expressions(),
          parse_paragraphs(section.text("template"), section.origin("template"))};
}

std::vector<Option> options_in(const Section& section) {
  std::vector<Option> options;
  for (const std::string& name : section.keys()) {
    const Section own = section.section(name);
    own.with_keys({"value", "help"}).require("help");
    options.push_back({name, own.text("value", "VALUE"), "", on_one_line(own.text("help"))});
  }
  options.push_back({std::string(date_order_option), "ORDER", "dmy,mdy",
                     "Whether the day or the month comes first in a date such as 01/02/2025. It is "
                     "needed only if no date in the file shows that."});
  options.push_back({std::string(decimal_mark_option), "MARK", "point,comma",
                     "The decimal mark of the file's numbers. It is needed only if no number in "
                     "the file shows what 1,234 means."});
  return options;
}

toml::table parse_toml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Mistake(fmt::format("line {}, column {}: it is not valid TOML: {}",
                              error.source().begin.line, error.source().begin.column,
                              error.description()));
  }
}

}  // namespace

std::optional<Mapping> read_mapping(std::string path, std::string_view text) {
  const toml::table document = parse_toml(text);
  const Section top(&document, "");
  if (!top.has("input") && !top.has("task")) return std::nullopt;
  top.with_keys({"name", "version", "vendor", "summary", "usage", "options", "input", "values",
                 "task", "steps", "run", "warnings", "system", "advice", "settings"});
  for (const char* key : {"name", "input", "task"}) top.require(key);

  const Section task = top.section("task"), steps = top.section("steps"), run = top.section("run");
  steps.with_keys({"where", "task", "metrics"});
  if (steps.exists()) steps.require("where");
  run.with_keys({"name", "outcome", "cause", "start", "end", "attributes"});
  Mapping mapping{.path = std::move(path),
                  .name = top.text("name"),
                  .version = top.text("version", "1"),
                  .vendor = top.text("vendor"),
                  .summary = top.text("summary"),
                  .usage = on_one_line(top.text("usage")),
                  .options = options_in(top.section("options")),
                  .input = input_in(top.section("input")),
                  .values = top.section("values").named_expressions(),
                  .task = task_in(task),
                  .steps = {steps.sql("where"), steps.sql("task")},
                  .run = {run.sql("name"), run.sql("outcome"), run.sql("cause"), run.sql("start"),
                          run.sql("end"), run.section("attributes").named_expressions()},
                  .system = system_in(top.section("system"))};
  add_metrics(task.section("metrics"), &Metric::of_task, mapping.metrics);
  add_metrics(steps.section("metrics"), &Metric::of_step, mapping.metrics);
  for (const Section& each : top.sections("warnings")) {
    each.with_keys({"when", "text", "incomplete"});
    for (const char* key : {"when", "text"}) each.require(key);
    mapping.warnings.push_back(
        {each.sql("when"), on_one_line(each.text("text")), each.flag("incomplete")});
  }
  add_advice(top.section("advice"), "", mapping);
  if (top.has("settings")) mapping.settings = settings_in(top.section("settings"), mapping.metrics);
  return mapping;
}

}  // namespace mapping
