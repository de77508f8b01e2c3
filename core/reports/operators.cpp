#include "reports/operators.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

class OperatorReader {
 public:
  explicit OperatorReader(const Run& run) : run_(run) {}

  Operator read(const Group& group) const {
    const auto text = [&](Name key) { return run_.names.text(group.attribute(key)); };
    const auto figure = [&](std::optional<MetricId> metric) -> std::optional<std::int64_t> {
      for (const auto& [id, value] : group.measures) {
        if (id != metric || number_of(value) < 0) continue;
        return optional_of<std::int64_t>(value).value_or(round_to_int64(*number_of(value)));
      }
      return std::nullopt;
    };
    return {&group,
            run_.query_of(group),
            run_.names.text(group.name),
            std::get<std::string_view>(run_.group_label(group.name)),
            text(role_),
            text(source_),
            text(selection_),
            text(detail_),
            figure(rows_in_),
            figure(rows_out_),
            figure(time_),
            figure(bytes_),
            figure(files_)};
  }

 private:
  const Run& run_;
  Name role_ = run_.names.find("role"), source_ = run_.names.find("source"),
       selection_ = run_.names.find("selection"), detail_ = run_.names.find("detail");
  std::optional<MetricId> rows_in_ = run_.known_metric(well_known::rows_in),
                          rows_out_ = run_.known_metric(well_known::rows_out),
                          time_ = run_.known_metric(well_known::operator_time),
                          bytes_ = run_.known_metric(well_known::data_bytes),
                          files_ = run_.known_metric(well_known::files);
};

// In the order of their names.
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
  for (const TaskGroup* stage : stages) total_ns += to_double(stage->tally.total_ns);
  return total_ns;
}

Plans::Plans(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  if (!has_operators(run)) return;
  former_stages_ = former_stages_of(run);
  std::vector<const TaskGroup*> stages(run.names.size());
  for (const TaskGroup& stage : run.info.slice.group_by ? former_stages_ : analysis.task_groups()) {
    if (stage.tally.total_ns > 0) stages[stage.name] = &stage;
  }
  const OperatorReader reader(run);
  operators_.reserve(run.groups.size());
  for (const auto& [name, group] : run.groups) {
    if (!run.is_operator(group)) continue;
    Operator& added = operators_.emplace_back(reader.read(group));
    for (const Name stage : group.runs_in) {
      if (stages[stage]) added.stages.push_back(stages[stage]);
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
  constexpr std::size_t widest_label = 60;
  if (query == no_name) return "the plan";
  const std::string_view name = run.names.text(query);
  const Name label = run.group(query).label;
  if (label == no_name || label == query) return std::string(name);
  return fmt::format("{} ({})", name, elide(std::string(run.names.text(label)), widest_label));
}

Table operators_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const Plans& plans = analysis.plans();
  std::vector<const Operator*> order;
  for (const Operator& each : plans.operators()) order.push_back(&each);
  // Those without a timer follow, by what is known of them.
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
