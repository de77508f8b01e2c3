#include "mapping/tasks.hpp"

#include <bit>
#include <cmath>
#include <set>

#include "mapping/group_facts.hpp"
#include "mapping/known_metrics.hpp"

namespace mapping {
namespace {

sdk::Figure figure_of(std::int64_t number) {
  return number == no_amount ? std::nullopt : std::optional(number);
}

Amount amount_at(const std::deque<Amount>& amounts, std::size_t task) {
  return task < amounts.size() ? amounts[task] : no_amount;
}

double real_of(const Metric& metric, Amount amount) {
  return metric.is_whole_number() ? static_cast<double>(amount) : std::bit_cast<double>(amount);
}

std::int64_t saturated_sum(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? (b > 0 ? INT64_MAX : INT64_MIN + 1) : sum;
}

Amount combined(const Metric& metric, Amount earlier, Amount later) {
  if (earlier == no_amount) return later;
  if (!metric.is_additive)
    return real_of(metric, later) > real_of(metric, earlier) ? later : earlier;
  if (metric.is_whole_number()) return saturated_sum(earlier, later);
  return std::bit_cast<Amount>(real_of(metric, earlier) + real_of(metric, later));
}

// A metric as the host knows it.
struct DeclaredMetric {
  const Metric& metric;
  const std::deque<Amount>& amounts;
  sdk::Metric handle;
  bool is_integer;

  sdk::Measure measure(Amount amount) const {
    if (metric.is_whole_number()) return handle(amount);
    const double real = real_of(metric, amount);
    return is_integer ? handle(static_cast<std::int64_t>(real)) : handle(real);
  }
};

// Whole numbers of cores are declared as integers, so that SQL multiplies them exactly.
DeclaredMetric declare(const sdk::Run& run, const Metric& metric,
                       const std::deque<Amount>& amounts) {
  const auto is_whole = [&](Amount each) {
    constexpr double greatest_exact = 0x1p53;
    const double real = real_of(metric, each);
    return each == no_amount || (std::abs(real) < greatest_exact && real == std::floor(real));
  };
  const bool is_integer = metric.is_whole_number() || std::ranges::all_of(amounts, is_whole);
  return {metric, amounts,
          run.metric({metric.name, metric.unit, metric.description,
                      is_integer ? sdk::Type::integer : sdk::Type::real, metric.is_part_of_time,
                      metric.is_additive}),
          is_integer};
}

}  // namespace

void Tasks::add(const NewTask& task) {
  for (std::size_t metric = 0; metric < amounts_.size(); ++metric) {
    if (task.amounts[metric] == no_amount) continue;
    if (amounts_[metric].size() < size()) amounts_[metric].resize(size(), no_amount);
    amounts_[metric].push_back(task.amounts[metric]);
  }
  names_ += task.name;
  tasks_.push_back({task.start_ns.value_or(no_amount), task.duration_ns.value_or(no_amount),
                    names_.size(), task.group, task.resource, task.reason, task.status,
                    task.is_cached});
  for (const sdk::Name value : task.attributes) attributes_.push_back(value);
  if (!mapping_.task.parent.text.empty()) ids_and_parents_.emplace_back(task.id, task.parent);
}

void Tasks::keep_first(std::size_t count) {
  if (count == size()) return;
  tasks_.resize(count);
  names_.resize(count == 0 ? 0 : tasks_.back().name_end);
  for (std::deque<Amount>& amounts : amounts_) amounts.resize(std::min(amounts.size(), count));
  attributes_.resize(count * mapping_.task.attributes.size());
  ids_and_parents_.resize(std::min(ids_and_parents_.size(), count));
  by_name_.clear();
  indexed_ = 0;
}

std::string_view Tasks::name_of(std::size_t task) const {
  const std::size_t start = task == 0 ? 0 : tasks_[task - 1].name_end;
  return std::string_view(names_).substr(start, tasks_[task].name_end - start);
}

std::optional<std::size_t> Tasks::latest_named(std::string_view name) {
  if (tasks_.empty()) return std::nullopt;
  if (name.empty() || name == name_of(size() - 1)) return size() - 1;
  constexpr std::hash<std::string_view> hash;
  for (; indexed_ < size(); ++indexed_) by_name_[hash(name_of(indexed_))] = indexed_;
  const auto found = by_name_.find(hash(name));
  return found != by_name_.end() && name_of(found->second) == name ? std::optional(found->second)
                                                                   : std::nullopt;
}

void Tasks::add_step(std::string_view task_name, std::span<const Amount> amounts) {
  const std::optional<std::size_t> task = latest_named(task_name);
  for (std::size_t metric = 0; task && metric < amounts.size(); ++metric) {
    if (amounts[metric] == no_amount) continue;
    std::deque<Amount>& all = amounts_[metric];
    if (all.size() <= *task) all.resize(*task + 1, no_amount);
    all[*task] = combined(mapping_.metrics[metric], all[*task], amounts[metric]);
  }
}

bool Tasks::has_metric(std::string_view name) const {
  const auto metric = std::ranges::find(mapping_.metrics, name, &Metric::name);
  return metric != mapping_.metrics.end() && !amounts_[metric - mapping_.metrics.begin()].empty();
}

Tasks::Summary Tasks::summary_of(std::size_t task) const {
  return {tasks_[task].group, tasks_[task].status, figure_of(tasks_[task].duration_ns)};
}

std::optional<double> Tasks::amount_of(std::size_t task, std::size_t metric) const {
  const Amount amount = amount_at(amounts_[metric], task);
  return amount == no_amount ? std::nullopt
                             : std::optional(real_of(mapping_.metrics[metric], amount));
}

bool Tasks::has_dates() const {
  return std::ranges::any_of(tasks_,
                             [](const Task& each) { return each.start_ns >= sdk::year_1990_ns; });
}

// A task's own time is the part of it in which none of its children ran. Children may overlap, and
// may outlast their parent.
std::vector<std::int64_t> Tasks::self_times_ns() const {
  boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>> by_id;
  for (std::size_t task = 0; task < size(); ++task) by_id[ids_and_parents_[task].first] = task;
  by_id.erase("");
  const auto is_timed = [&](std::size_t task) {
    return tasks_[task].start_ns != no_amount && tasks_[task].duration_ns >= 0;
  };
  const auto end_of = [&](std::size_t task) {
    return saturated_sum(tasks_[task].start_ns, tasks_[task].duration_ns);
  };
  std::vector<std::tuple<std::size_t, std::int64_t, std::int64_t>> children;  // parent, start, end
  std::vector<std::int64_t> self_ns;
  for (std::size_t task = 0; task < size(); ++task) {
    self_ns.push_back(tasks_[task].duration_ns < 0 ? no_amount : tasks_[task].duration_ns);
    const auto parent = by_id.find(ids_and_parents_[task].second);
    if (parent != by_id.end() && parent->second != task && is_timed(task) &&
        is_timed(parent->second))
      children.emplace_back(parent->second, tasks_[task].start_ns, end_of(task));
  }
  std::ranges::sort(children);
  std::size_t current = size();
  std::int64_t covered_until_ns = 0;
  for (const auto& [parent, start_ns, end_ns] : children) {
    if (std::exchange(current, parent) != parent) covered_until_ns = tasks_[parent].start_ns;
    const std::int64_t from_ns = std::max(start_ns, covered_until_ns);
    const std::int64_t to_ns = std::min(end_ns, end_of(parent));
    if (to_ns <= from_ns) continue;
    self_ns[parent] -= to_ns - from_ns;
    covered_until_ns = to_ns;
  }
  return self_ns;
}

void Tasks::write_to(sdk::Run& run) && {
  by_name_ = {};
  describe_groups(mapping_, *this, run);
  std::vector<DeclaredMetric> metrics;
  // Even a metric without values is declared, so that one query works on every run of the format.
  for (std::size_t i = 0; i < amounts_.size(); ++i)
    metrics.push_back(declare(run, mapping_.metrics[i], amounts_[i]));
  const std::vector<std::int64_t> self_ns =
      ids_and_parents_.empty() ? std::vector<std::int64_t>() : self_times_ns();
  const sdk::Metric self_time =
      self_ns.empty()
          ? sdk::Metric()
          : run.metric({self_time_metric, "ns", "The time in which no child of it ran"});
  std::vector<sdk::Name> keys;
  for (const NamedSql& each : mapping_.task.attributes) keys.push_back(run.name(each.name));
  const sdk::Name task_kind = run.name("task");

  std::set<sdk::Name> resources;
  std::vector<sdk::Measure> measures;
  std::vector<sdk::Attribute> attributes;
  for (std::size_t index = 0; index < size(); ++index) {
    const Task& task = tasks_[index];
    measures.clear();
    for (const DeclaredMetric& each : metrics) {
      const Amount amount = amount_at(each.amounts, index);
      if (amount != no_amount) measures.push_back(each.measure(amount));
    }
    if (!self_ns.empty()) measures.push_back(self_time(figure_of(self_ns[index])));
    attributes.clear();
    for (const sdk::Name key : keys) {
      if (attributes_.front() != 0) attributes.push_back({key, attributes_.front()});
      attributes_.pop_front();
    }
    if (task.resource != 0) resources.insert(task.resource);
    run.add({.kind = task.is_cached ? run.name("cached") : task_kind,
             .name = name_of(index),
             .group = task.group,
             .resource = task.resource,
             .start_ns = figure_of(task.start_ns),
             .duration_ns = figure_of(task.duration_ns),
             .status = task.status,
             .reason = task.reason,
             .attributes = attributes,
             .measures = measures});
  }
  const sdk::Name kind = run.name(mapping_.system.resource_kind);
  for (const sdk::Name name : resources) run.describe_resource({.name = name, .kind = kind});
}

}  // namespace mapping
