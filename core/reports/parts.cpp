// The report `parts`, which divides time into the disjoint parts that a plugin declares.
#include <map>

#include "reports/run_analysis.hpp"

namespace analyzer {
namespace {

using namespace std::string_view_literals;

struct Division {
  Int128 whole_ns = 0;
  std::vector<Int128> parts_ns;  // in the order of the metrics, or empty

  void add(const Division& other) {
    whole_ns += other.whole_ns;
    if (parts_ns.empty()) parts_ns.resize(other.parts_ns.size());
    for (std::size_t i = 0; i < other.parts_ns.size(); ++i) parts_ns[i] += other.parts_ns[i];
  }
};

// The divisions for one kind of event, or for one kind of group or resource that has its own parts.
struct Divisions {
  Division of_run;
  std::vector<Division> by_group, by_resource;  // by name

  static Division& at(std::vector<Division>& divisions, Name name) {
    if (name >= divisions.size()) divisions.resize(name + 1);
    return divisions[name];
  }
};

class Parts {
 public:
  explicit Parts(RunAnalysis& analysis) : analysis_(analysis), run_(analysis.run) {
    for (const MetricId id : run_.sorted_metrics()) {
      if (run_.metrics[id].part_of_time && run_.metrics[id].unit == "ns") metrics_.push_back(id);
    }
    if (metrics_.empty()) return;
    add_events();
    // The figures of a whole group, resource or run cannot be narrowed to the events of a slice.
    if (run_.info.slice.where.empty()) add_stated_totals();
  }

  Table table() && {
    std::map<std::string_view, const Divisions*> sorted;
    for (const auto& [kind, divisions] : by_kind_) sorted[run_.names.text(kind)] = &divisions;
    for (const auto& [kind, each] : sorted) add_rows("run", kind, {}, each->of_run);
    if (analysis_.options.for_summary) return std::move(table_).finish();
    for (const auto& [kind, each] : sorted) add_rows("group", kind, each->by_group);
    for (const auto& [kind, each] : sorted) add_rows("resource", kind, each->by_resource);
    return std::move(table_).finish();
  }

 private:
  // Fills `division.parts_ns`. Returns false if `value_of` gives null for every part.
  template <class ValueOf>
  bool read_parts(ValueOf value_of, Division& division) const {
    bool has_any = false;
    division.parts_ns.resize(metrics_.size());
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
      const Value value = value_of(metrics_[i]);
      const auto* real = std::get_if<double>(&value);
      division.parts_ns[i] = std::max<std::int64_t>(
          0, real ? round_to_int64(*real) : optional_of<std::int64_t>(value).value_or(0));
      has_any = has_any || !is_null(value);
    }
    return has_any;
  }

  [[gnu::flatten]] void add_events() {
    Division own;
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      const Event event = run_.events[row];
      if (!event.duration_ns ||
          !read_parts([&](MetricId id) { return run_.measure(row, id); }, own))
        continue;
      own.whole_ns = *event.duration_ns;
      Divisions& divisions = by_kind_[event.kind];
      divisions.of_run.add(own);
      if (analysis_.options.for_summary) continue;
      if (event.group != no_name) Divisions::at(divisions.by_group, event.group).add(own);
      if (event.resource != no_name) Divisions::at(divisions.by_resource, event.resource).add(own);
    }
  }

  std::optional<Division> stated_in(const std::vector<Measure>& measures,
                                    OptionalInt128 whole_ns) const {
    const auto value_of = [&](MetricId id) { return find_measure(measures, id); };
    Division own{whole_ns.value_or(0)};
    return !measures.empty() && read_parts(value_of, own) ? std::optional(own) : std::nullopt;
  }

  void add_stated_totals() {
    for (const auto& [name, group] : run_.groups) {
      const auto own =
          stated_in(group.measures, group.totals ? group.totals->total_ns : std::nullopt);
      if (!own) continue;
      by_kind_[group.kind].of_run.add(*own);
      Divisions::at(by_kind_[group.kind].by_group, name).add(*own);
    }
    for (const auto& [name, resource] : run_.resources) {
      const auto own = stated_in(resource.measures, lifetime_ns(resource));
      if (!own) continue;
      by_kind_[resource.kind].of_run.add(*own);
      Divisions::at(by_kind_[resource.kind].by_resource, name).add(*own);
    }
    if (const auto own = stated_in(run_.measures, analysis_.extent().wall_ns))
      by_kind_[no_name].of_run.add(*own);
  }

  void add_rows(std::string_view scope, std::string_view kind,
                const std::vector<Division>& by_name) {
    std::vector<Name> names;
    for (Name name = 0; name < by_name.size(); ++name) {
      if (!by_name[name].parts_ns.empty()) names.push_back(name);
    }
    std::ranges::sort(names, [&](Name a, Name b) {
      return costlier(run_.names, by_name[a].whole_ns, a, by_name[b].whole_ns, b);
    });
    for (const Name name : names) add_rows(scope, kind, run_.names.value(name), by_name[name]);
  }

  void add_rows(std::string_view scope, std::string_view kind, Value name,
                const Division& division) {
    std::vector<std::pair<std::string_view, Int128>> parts;
    Int128 sum_ns = 0;
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
      if (division.parts_ns[i] > 0)
        parts.emplace_back(run_.metrics[metrics_[i]].name, division.parts_ns[i]);
      sum_ns += division.parts_ns[i];
    }
    std::ranges::stable_sort(parts,
                             [](const auto& a, const auto& b) { return a.second > b.second; });
    if (division.whole_ns > sum_ns) parts.emplace_back("other"sv, division.whole_ns - sum_ns);
    // Timers are inexact, so the parts may add up to more than the whole.
    const Int128 whole_ns = std::max(sum_ns, division.whole_ns);
    for (const auto& [part, time_ns] : parts) {
      table_.add({scope, text_or_null(kind), name, part, analysis_.cell(time_ns),
                  ratio(time_ns, whole_ns)});
    }
  }

  RunAnalysis& analysis_;
  const Run& run_;
  std::vector<MetricId> metrics_;
  std::map<Name, Divisions> by_kind_;
  TableBuilder table_ = start_report("parts");
};

}  // namespace

Table parts_report(RunAnalysis& analysis) { return Parts(analysis).table(); }

}  // namespace analyzer
