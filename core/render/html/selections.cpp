// Builds the pictures that show selected rows of a report: the parts of time, and the query plans.
#include <set>

#include "render/html/pictures.hpp"

namespace analyzer::page {

Json parts_of(const RunView& view) {
  const Table* parts = view.run.report("parts");
  if (!parts || parts->row_count == 0) return "null";
  // The rows are sorted costliest first, so keep the first names of each scope and kind.
  std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> kept, all;
  std::vector<Json> rows;
  parts->for_each_row([&](Row row) {
    const std::pair owner(row.text("scope"), row.text("kind"));
    const std::string_view name = row.text("name");
    all[owner].insert(name);
    if (kept[owner].size() < view.budget(200, 10) || view.has_finding_on(name)) {
      kept[owner].insert(name);
    }
    if (kept[owner].contains(name)) rows.push_back(row_json(row));
  });
  std::vector<Json> totals;
  for (const auto& [owner, names] : all) {
    totals.push_back(cells({owner.first, owner.second, std::ssize(names)}));
  }
  return object({{"table", table_with(*parts, list(rows))}, {"totals", list(totals)}});
}

Json plans_of(const RunView& view) {
  const Table* operators = view.run.report("operators");
  const Table* breakdown = view.run.report("breakdown");
  if (!operators || !breakdown || operators->row_count == 0) return "null";
  const std::size_t query_at = operators->column_at("query"),
                    name_at = operators->column_at("operator");
  std::set<Value> named_by_findings;
  for (const Finding& each : view.run.findings) named_by_findings.insert(or_null(each.group));

  struct Plan {
    bool has_finding = false;
    double time_ns = 0;
    std::size_t nodes = 0;
    Value label, elapsed_ns;
  };
  std::map<Value, Plan> plans;  // by query
  operators->for_each_row([&](Row row) {
    Plan& plan = plans[row[query_at]];
    plan.has_finding = plan.has_finding || named_by_findings.contains(row[name_at]);
    ++plan.nodes;
  });
  for (const Row& row : breakdown->rows()) {
    if (const auto plan = plans.find(row["group"]); plan != plans.end()) {
      plan->second.time_ns = row.number("total_ns");
      plan->second.label = row["label"];
      plan->second.elapsed_ns = row["span_ns"];
    }
  }
  std::vector<std::pair<Value, Plan>> order(plans.begin(), plans.end());
  std::ranges::stable_sort(order, std::greater(), [](const auto& each) {
    return std::pair(each.second.has_finding, each.second.time_ns);
  });

  std::set<Value> chosen;
  std::vector<Json> queries, rows;
  std::size_t nodes = 0;
  for (const auto& [query, plan] : order) {
    if (chosen.size() == view.budget(20, 2) || nodes + plan.nodes > view.budget(4000, 200))
      continue;
    nodes += plan.nodes;
    chosen.insert(query);
    queries.push_back(cells({query, plan.label, plan.time_ns, plan.elapsed_ns}));
  }
  operators->for_each_row([&](Row row) {
    if (chosen.contains(row[query_at])) rows.push_back(row_json(row));
  });
  return object({{"queries", list(queries)},
                 {"total", count(plans.size())},
                 {"operators", table_with(*operators, list(rows))}});
}

}  // namespace analyzer::page
