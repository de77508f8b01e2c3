#include "reports/operators.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

// Returns the first value of the metric that is not negative, as an integer.
std::optional<std::int64_t> operator_figure(const Group& group, std::optional<MetricId> metric) {
  for (const auto& [id, value] : group.measures) {
    if (id != metric || number_of(value) < 0) continue;
    return optional_of<std::int64_t>(value).value_or(round_to_int64(*number_of(value)));
  }
  return std::nullopt;
}

// Leaves `stages` empty.
std::vector<Operator> read_operators(const Run& run) {
  const Name role = run.names.find("role"), source = run.names.find("source"),
             selection = run.names.find("selection"), detail = run.names.find("detail");
  const auto rows_in = run.known_metric(well_known::rows_in),
             rows_out = run.known_metric(well_known::rows_out),
             time = run.known_metric(well_known::operator_time),
             bytes = run.known_metric(well_known::data_bytes),
             files = run.known_metric(well_known::files);
  std::vector<Operator> operators;
  operators.reserve(run.groups.size());
  for (const auto& entry : run.groups) {
    const Group& group = entry.second;
    if (!run.is_operator(group)) continue;
    const auto text = [&](Name key) { return run.names.text(group.attribute(key)); };
    operators.push_back({&group, run.query_of(group), run.names.text(group.name),
                         std::get<std::string_view>(run.group_label(group.name)), text(role),
                         text(source), text(selection), text(detail),
                         operator_figure(group, rows_in), operator_figure(group, rows_out),
                         operator_figure(group, time), operator_figure(group, bytes),
                         operator_figure(group, files)});
  }
  return operators;
}

// Returns the stages as they were before --group-by, sorted by name.
std::vector<TaskGroup> former_stages_of(const Run& run) {
  std::vector<TaskGroup> stages;
  for (const auto& [name, former] : run.former_groups) {
    stages.push_back({name,
                      {.total_ns = former.total_ns,
                       .core_ns = former.core_ns,
                       .start_ns = former.start_ns,
                       .end_ns = former.end_ns}});
  }
  std::ranges::sort(stages, {}, [&](const TaskGroup& each) { return run.names.text(each.name); });
  return stages;
}

std::string joined(const Run& run, const std::vector<Name>& names) {
  Strings texts;
  for (const Name name : names) texts.emplace_back(run.names.text(name));
  return join(texts);
}

}  // namespace

double Operator::stages_ns() const {
  double total_ns = 0;
  for (const TaskGroup* stage : stages) total_ns += to_double(stage->totals.total_ns);
  return total_ns;
}

Plans::Plans(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  if (!has_operators(run)) return;
  former_stages_ = former_stages_of(run);
  std::vector<const TaskGroup*> stages(run.names.size());
  for (const TaskGroup& stage : run.info.slice.group_by ? former_stages_ : analysis.task_groups()) {
    if (stage.totals.total_ns > 0) stages[stage.name] = &stage;
  }
  operators_ = read_operators(run);
  for (Operator& each : operators_) {
    for (const Name stage : each.group->runs_in) {
      if (stages[stage]) each.stages.push_back(stages[stage]);
    }
  }
  std::ranges::sort(operators_, [&](const Operator& a, const Operator& b) {
    return a.query == b.query ? natural_less(a.name, b.name)
                              : natural_less(run.names.text(a.query), run.names.text(b.query));
  });
  numbers_.resize(run.names.size());
  for (std::uint32_t i = 0; i < operators_.size(); ++i) numbers_[operators_[i].group->name] = i + 1;
}

const Plans& RunAnalysis::plans() const {
  std::call_once(plans_read_, [this] { plans_ = std::make_shared<const Plans>(*this); });
  return *plans_;
}

bool has_operators(const Run& run) {
  return std::ranges::any_of(run.groups,
                             [&](const auto& each) { return run.is_operator(each.second); });
}

std::string query_text(const Run& run, Name query) {
  constexpr std::size_t max_label_width = 60;
  if (query == no_name) return "the plan";
  const std::string_view name = run.names.text(query);
  const Name label = run.group(query).label;
  if (label == no_name || label == query) return std::string(name);
  return fmt::format("{} ({})", name, elide(run.names.text(label), max_label_width));
}

Table operators_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const Plans& plans = analysis.plans();
  std::vector<const Operator*> order;
  for (const Operator& each : plans.operators()) order.push_back(&each);
  // Operators without a timer come last, sorted by their stages' time and then by their rows.
  std::ranges::stable_sort(order, std::greater(), [](const Operator* each) {
    return std::tuple(each->time_ns, each->stages_ns(), each->rows_out);
  });

  TableBuilder table = start_report("operators");
  for (const Operator* each : order) {
    const Group& group = *each->group;
    table.add({run.names.value(each->query), each->name, each->type, text_or_null(each->source),
               or_null(each->rows_in), or_null(each->rows_out), or_null(each->time_ns),
               or_null(each->bytes), or_null(each->files), text_or_null(each->role),
               text_or_null(joined(run, group.runs_in)), text_or_null(joined(run, group.inputs)),
               plans.find(group.parent) ? run.names.value(group.parent) : Value(),
               text_or_null(each->detail)});
  }
  return std::move(table).finish();
}

}  // namespace analyzer
