#include "mapping/row_reader.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mapping {
namespace {

// These are in the order of sdk::Status and sdk::Outcome.
constexpr std::array<std::string_view, 4> status_words{"ok", "failed", "killed", "unfinished"};
constexpr std::array<std::string_view, 3> outcome_words{"unknown", "succeeded", "failed"};

// Returns the enum value at the cell's position in `words`. A null cell gives the first value.
template <class Enum, class Words>
Enum choice_from(const Sql& sql, const Cell& cell, const Words& words) {
  if (is_null(cell)) return Enum{};
  const auto* text = std::get_if<std::string_view>(&cell);
  for (std::size_t i = 0; text && i < words.size(); ++i) {
    if (sdk::equal_ignoring_case(*text, words[i])) return static_cast<Enum>(i);
  }
  const std::string problem = fmt::format("is none of {}", fmt::join(words, ", "));
  throw BadRow(sql.origin, table::BadValue(text_of(cell), problem).what());
}

sdk::Figure whole_number_from(const Sql& sql, const Cell& cell) {
  constexpr double beyond_64_bits = 0x1p63;
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) return *integer;
  const auto* real = std::get_if<double>(&cell);
  if (!real) return std::nullopt;
  if (!(std::abs(*real) < beyond_64_bits)) throw BadRow(sql.origin, "the number is too large");
  return std::llround(*real);
}

sdk::Figure difference(const Sql& sql, sdk::Figure a, sdk::Figure b) {
  std::int64_t result = 0;
  if (!a || !b) return std::nullopt;
  if (__builtin_sub_overflow(*a, *b, &result)) throw BadRow(sql.origin, "the time is too large");
  return result;
}

template <class Convert>
auto converted(const Sql& sql, Convert convert) {
  try {
    return convert();
  } catch (const table::BadValue& error) {
    throw BadRow(sql.origin, error.what());
  }
}

}  // namespace

std::vector<const Sql*> row_expressions(const Mapping& mapping) {
  const TaskFields& task = mapping.task;
  const RunFields& run = mapping.run;
  std::vector<const Sql*> all{
      &task.where,          &task.name,          &task.group,    &task.resource,
      &task.start,          &task.end,           &task.duration, &task.status,
      &task.reason,         &task.cached,        &task.id,       &task.parent,
      &mapping.steps.where, &mapping.steps.task, &run.name,      &run.outcome,
      &run.cause,           &run.start,          &run.end};
  for (const Metric& each : mapping.metrics) all.insert(all.end(), {&each.of_task, &each.of_step});
  for (const NamedSql& each : task.attributes) all.push_back(&each.sql);
  for (const NamedSql& each : run.attributes) all.push_back(&each.sql);
  for (const RowWarning& each : mapping.warnings) all.push_back(&each.when);
  return all;
}

void RowReader::read_text(const Sql& sql, std::string& text) {
  const Cell cell = evaluator_.evaluate(sql);
  const auto* view = std::get_if<std::string_view>(&cell);
  view ? text.assign(*view) : text.assign(text_of(cell));
}

sdk::Name RowReader::name_from(const Sql& sql) {
  read_text(sql, scratch_text_);
  return scratch_text_.empty() ? 0 : run_.name(scratch_text_);
}

// A converted number is in the model's unit already. A cell is not, even if it is all digits: a
// duration of 12 must not silently become 12 ns.
std::optional<std::string_view> RowReader::text_to_convert(const Sql& sql, const Cell& cell) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) return *text;
  if (is_null(cell) || evaluator_.converts_units(sql)) return std::nullopt;
  return scratch_text_ = text_of(cell);
}

sdk::Figure RowReader::time_from(const Sql& sql, bool is_date) {
  const Cell cell = evaluator_.evaluate(sql);
  const auto text = text_to_convert(sql, cell);
  if (!text) return whole_number_from(sql, cell);
  table::ValueReader& values = evaluator_.functions.values;
  return converted(
      sql, [&] { return is_date ? values.timestamp_ns(*text) : values.duration_ns(*text); });
}

Amount RowReader::amount_from(const Sql& sql, const Metric& metric) {
  Cell cell = evaluator_.evaluate(sql);
  if (is_null(cell)) return no_amount;
  table::ValueReader& values = evaluator_.functions.values;
  const auto set_cell = [&](const auto& number) { cell = number ? Cell(*number) : Cell(); };
  if (metric.unit == "ns") {
    set_cell(time_from(sql, false));
  } else if (const auto* text = std::get_if<std::string_view>(&cell)) {
    converted(sql, [&, given = *text] {
      metric.unit == "bytes" ? set_cell(values.size_bytes(given)) : set_cell(values.number(given));
    });
  }
  if (is_null(cell)) return no_amount;
  if (metric.is_whole_number()) {
    const std::int64_t number = *whole_number_from(sql, cell);
    // Two machines' clocks differ a little, so a job can seem to start before it was submitted.
    if (number < 0 && metric.name == "queue_time") return 0;
    return number <= 0 && metric.is_zero_missing ? no_amount : number;
  }
  const auto* integer = std::get_if<std::int64_t>(&cell);
  const double real = integer ? static_cast<double>(*integer) : std::get<double>(cell);
  // Adding 0 turns -0.0, whose bits are those of no_amount, into 0.0.
  return real <= 0 && metric.is_zero_missing ? no_amount : std::bit_cast<Amount>(real + 0.0);
}

void RowReader::read_amounts(Sql Metric::*member, NewTask& task) {
  task.amounts.clear();
  for (const Metric& metric : mapping_.metrics)
    task.amounts.push_back(amount_from(metric.*member, metric));
}

void RowReader::read_task(NewTask& task) {
  const TaskFields& fields = mapping_.task;
  task.start_ns = time_from(fields.start, true);
  task.duration_ns = time_from(fields.duration, false);
  if (!task.start_ns || !task.duration_ns) {
    const sdk::Figure end_ns = time_from(fields.end, true);
    if (!task.start_ns) task.start_ns = difference(fields.end, end_ns, task.duration_ns);
    if (!task.duration_ns) task.duration_ns = difference(fields.end, end_ns, task.start_ns);
  }
  task.status =
      choice_from<sdk::Status>(fields.status, evaluator_.evaluate(fields.status), status_words);
  task.is_cached = evaluator_.is_true(fields.cached);
  read_amounts(&Metric::of_task, task);
  read_text(fields.name, task.name);
  read_text(fields.id, task.id);
  read_text(fields.parent, task.parent);
  task.group = name_from(fields.group);
  if (task.name.empty() && task.group == 0 && !task.start_ns && !task.duration_ns)
    throw BadRow({"task"}, "it has no name, group, start or duration");
  task.resource = name_from(fields.resource);
  task.reason = task.status == sdk::Status::ok ? 0 : name_from(fields.reason);
  task.attributes.clear();
  for (const NamedSql& each : fields.attributes) task.attributes.push_back(name_from(each.sql));
}

void RowReader::read_into(RowResult& result) {
  result.role = RowResult::none;
  if (evaluator_.is_true(mapping_.steps.where)) {
    result.role = RowResult::step;
    read_amounts(&Metric::of_step, result.fields);
    read_text(mapping_.steps.task, result.fields.name);
  } else if (mapping_.task.where.text.empty() || evaluator_.is_true(mapping_.task.where)) {
    result.role = RowResult::task;
    read_task(result.fields);
  }
}

void RowReader::read_into(RunFacts& facts) {
  const RunFields& fields = mapping_.run;
  if (facts.name.empty()) read_text(fields.name, facts.name);
  if (facts.outcome == sdk::Outcome::unknown) {
    facts.outcome = choice_from<sdk::Outcome>(fields.outcome, evaluator_.evaluate(fields.outcome),
                                              outcome_words);
  }
  if (facts.cause.empty()) read_text(fields.cause, facts.cause);
  if (!facts.start_ns) facts.start_ns = time_from(fields.start, true);
  if (!facts.end_ns) facts.end_ns = time_from(fields.end, true);
  for (const NamedSql& each : fields.attributes) {
    if (std::string& value = facts.attributes[each.name]; value.empty()) read_text(each.sql, value);
  }
}

}  // namespace mapping
