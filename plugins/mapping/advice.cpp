#include "mapping/advice.hpp"

#include <cmath>

#include <fmt/format.h>

#include "mapping/templates.hpp"

namespace mapping {
namespace {

// The templates get each request in the units that systems use, rounded up.
struct RequestColumn {
  std::string_view name;
  std::string_view setting;   // in a suggestion
  std::string_view evidence;  // in a finding
  double unit;
};
constexpr RequestColumn request_columns[] = {
    {"cores", "requested_cores", "suggested_cores", 1},
    {"memory_bytes", "requested_memory", "suggested_bytes", 1},
    {"memory_mib", "requested_memory", "suggested_bytes", 1 << 20},
    {"memory_mb", "requested_memory", "suggested_bytes", 1e6},
    {"minutes", "requested_time", "suggested_ns", 60e9}};

std::string in_unit(const RequestColumn& column, double amount) {
  return fmt::to_string(std::ceil(amount / column.unit));
}

// Reads the words that describe_groups() wrote. With several runs, each name recurs.
template <class Variables>
void add_details(std::string_view details, Variables& variables) {
  table::ValueReader reader({.has_decimal_comma = false});
  for (const std::string_view word : sdk::split(details, ' ')) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view value = word.substr(equals + 1);
    std::string& known = variables.emplace(word.substr(0, equals), value).first->second;
    const bool is_less = reader.number(value) < reader.number(known);
    if (word.starts_with("least_") ? is_less : !is_less) known = value;
  }
}

void add_expressions(const std::vector<TemplateLine>& lines, std::vector<const Sql*>& all) {
  for (const TemplateLine& line : lines) {
    for (const Sql& each : line.expressions) all.push_back(&each);
  }
}

std::vector<const Sql*> settings_expressions(const Mapping& mapping) {
  if (!mapping.settings) return {};
  std::vector<const Sql*> all;
  if (!mapping.settings->name.text.empty()) all.push_back(&mapping.settings->name);
  for (const Paragraph& each : mapping.settings->paragraphs) {
    for (const auto* lines : {&each.before, &each.for_each_group, &each.after})
      add_expressions(*lines, all);
  }
  return all;
}

std::vector<const Sql*> template_expressions(const Mapping& mapping) {
  std::vector<const Sql*> all = settings_expressions(mapping);
  for (const auto& [kind, line] : mapping.advice) {
    for (const Sql& each : line.expressions) all.push_back(&each);
  }
  return all;
}

}  // namespace

struct Adviser::GroupRequests {
  Variables variables;
  std::map<std::string_view, std::pair<double, std::string>> amounts_and_reasons;  // by setting
};

Adviser::Adviser(const Mapping& mapping)
    : mapping_(mapping),
      evaluator_(template_expressions(mapping),
                 mapping.settings ? mapping.settings->values : std::span<const NamedSql>()) {
  evaluator_.start_file({.has_decimal_comma = false});
  if (mapping.settings) check_settings_columns();
}

void Adviser::check_settings_columns() const {
  Strings known{"group_name", "name"};
  for (const RequestColumn& each : request_columns) known.emplace_back(each.name);
  for (const std::string& metric : mapping_.settings->group_metrics)
    known.insert(known.end(), {"least_" + metric, "greatest_" + metric});
  for (const Sql* sql : settings_expressions(mapping_)) {
    for (const InputColumn& column : evaluator_.columns()) {
      if (evaluator_.reads(*sql, column.name) && !sdk::is_one_of(column.name, known))
        throw Mistake(sql->origin, sdk::unknown_word_message("column", column.name, known));
    }
  }
}

void Adviser::set_row(const Variables& variables) {
  cells_.clear();
  for (const InputColumn& column : evaluator_.columns()) {
    const auto found = variables.find(column.name);
    cells_.push_back(found == variables.end() ? std::string_view() : found->second);
  }
  evaluator_.set_row(cells_);
}

std::string Adviser::advise(const sdk::Case& found) {
  Variables variables{{"group_name", std::string(found.group)},
                      {"resource", std::string(found.resource)}};
  add_details(found.group_attributes.text("request_details").value_or(""), variables);
  for (const RequestColumn& each : request_columns) {
    if (const auto amount = found.evidence.number(each.evidence))
      variables.emplace(each.name, in_unit(each, *amount));
  }
  for (const InputColumn& column : evaluator_.columns()) {
    const auto number = found.evidence.number(column.name);
    variables.emplace(column.name,
                      number ? fmt::to_string(*number)
                             : std::string(found.evidence.text(column.name).value_or("")));
  }
  set_row(variables);
  for (const std::string& key :
       {fmt::format("{}.{}", found.kind, found.cause), std::string(found.kind)}) {
    const auto line = mapping_.advice.find(key);
    if (line == mapping_.advice.end()) continue;
    if (const auto advice = fill(line->second, evaluator_)) return *advice;
  }
  return "";
}

// If several groups have one name in the settings, the greatest request counts.
std::map<std::string, Adviser::GroupRequests> Adviser::requests_by_name(const sdk::Tuning& tuning,
                                                                        std::string& notes) {
  const SettingsTemplate& settings = *mapping_.settings;
  std::map<std::string, GroupRequests> all;
  for (const sdk::Suggestion& each : tuning.suggestions) {
    if (each.samples == 0) continue;  // the request stays as it is
    Variables variables{{"group_name", each.group}};
    set_row(variables);
    const std::string name =
        settings.name.text.empty() ? each.group : text_of(evaluator_.evaluate(settings.name));
    if (name.empty()) {
      notes += sdk::as_comment(
          fmt::format("{} has no name in this syntax. Its {} would be {}. {}",
                      sdk::in_quotes(each.group), each.setting,
                      each.suggested.empty() ? "unknown" : each.suggested, each.reason),
          settings.comment_marker);
      continue;
    }
    variables["name"] = name;
    add_details(each.group_details, variables);
    GroupRequests& group = all.try_emplace(name, GroupRequests{variables}).first->second;
    const double amount = table::ValueReader().number(each.suggested).value_or(0);
    auto& [greatest, reason] = group.amounts_and_reasons[each.setting];
    if (amount <= greatest && !reason.empty()) continue;
    greatest = amount;
    reason = each.reason;
    for (const RequestColumn& column : request_columns) {
      if (column.setting == each.setting && amount > 0)
        group.variables[std::string(column.name)] = in_unit(column, amount);
    }
  }
  return all;
}

// A line that uses a request follows the reason for it. Returns nothing if no line does.
std::string Adviser::lines_for_group(const std::vector<TemplateLine>& lines,
                                     const GroupRequests& group) {
  set_row(group.variables);
  auto reasons_to_give = group.amounts_and_reasons;
  bool has_request = false;
  std::string text;
  for (const TemplateLine& line : lines) {
    const std::string& start = line.texts.front();
    const std::string marker =
        start.substr(0, start.find_first_not_of(" \t")) + mapping_.settings->comment_marker;
    for (const RequestColumn& column : request_columns) {
      const auto reads_it = [&](const Sql& sql) { return evaluator_.reads(sql, column.name); };
      if (std::ranges::none_of(line.expressions, reads_it)) continue;
      if (const auto request = reasons_to_give.extract(column.setting)) {
        text += sdk::as_comment(request.mapped().second, marker);
        has_request = true;
      }
    }
    if (const auto filled = fill(line, evaluator_)) text += *filled + "\n";
  }
  return has_request ? text : "";
}

std::string Adviser::plain_lines(const std::vector<TemplateLine>& lines) {
  set_row({});
  std::string text;
  for (const TemplateLine& line : lines) {
    if (const auto filled = fill(line, evaluator_)) text += *filled + "\n";
  }
  return text;
}

std::string Adviser::write_settings(const sdk::Tuning& tuning) {
  const SettingsTemplate& settings = *mapping_.settings;
  std::string notes;
  const auto groups = requests_by_name(tuning, notes);
  std::string text = sdk::as_comment(settings.introduction, settings.comment_marker) +
                     sdk::as_comments(tuning.summary, settings.comment_marker);
  for (const Paragraph& paragraph : settings.paragraphs) {
    std::string body;
    for (const auto& [name, group] : groups)
      body += lines_for_group(paragraph.for_each_group, group);
    // If no group has lines here, the paragraph is left out. Some systems reject a heading, such as
    // a YAML key, that has nothing under it.
    if (body.empty() && !paragraph.for_each_group.empty()) continue;
    body = plain_lines(paragraph.before) + body + plain_lines(paragraph.after);
    if (!body.empty()) text += (body.starts_with('\n') ? "" : "\n") + body;
  }
  return text + (notes.empty() ? "" : "\n" + notes) +
         sdk::as_comments(tuning.other_causes, settings.comment_marker);
}

}  // namespace mapping
