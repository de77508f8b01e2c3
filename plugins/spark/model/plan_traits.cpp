#include "spark/model/plan_traits.hpp"

#include <array>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/model/plan_expressions.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

using Texts = std::vector<std::string_view>;

struct JoinType {
  std::string_view name;
  std::string_view broadcastable;  // a side whose unmatched rows are kept cannot be broadcast
  bool stops_at_first_match = false;
};

constexpr JoinType join_types[] = {
    {"Inner", "either"},         {"Cross", "either"},         {"LeftOuter", "right"},
    {"LeftSingle", "right"},     {"RightOuter", "left"},      {"FullOuter", ""},
    {"LeftSemi", "right", true}, {"LeftAnti", "right", true}, {"ExistenceJoin", "right", true}};

// Returns the description without the node's type.
std::string_view arguments_text(const PlanElement& node) {
  return text_after(node.description, " ").value_or("");
}

std::string_view join_method(std::string_view name) {
  if (contains(name, "NestedLoop")) return "nested_loop";
  if (contains(name, "Cartesian")) return "cartesian";
  if (contains(name, "Broadcast")) return "broadcast";
  return contains(name, "SortMerge") || contains(name, "Shuffle") ? "shuffle" : "";
}

// Vendors order a join's arguments differently, so each is recognised by its form.
Traits join_traits(const PlanElement& join) {
  JoinType type;
  Texts predicates;
  for (const std::string_view argument : split_outside_brackets(arguments_text(join), ",")) {
    const auto* named =
        std::ranges::find(join_types, argument.substr(0, argument.find('(')), &JoinType::name);
    if (named != std::end(join_types)) {
      type = *named;
    } else if (!argument.starts_with('[') && contains(argument, "#")) {
      predicates.push_back(argument);
    }
  }
  // An EXISTS without a condition only tests whether one side is empty.
  const std::string_view method = join_method(join.name);
  if (method == "nested_loop" && type.stops_at_first_match && predicates.empty()) return {};
  return {{"method", std::string(method)},
          {"broadcastable", std::string(type.broadcastable)},
          {"condition", written_condition(predicates)}};
}

std::string_view python_method(const PlanElement& node) {
  // This evaluation type is an ordinary UDF with useArrow=True, which still gets single rows.
  constexpr std::string_view arrow_row_type = ", 101";
  if (contains(node.name, "BatchEval") || contains(node.name, "UDTF") ||
      node.description.ends_with(arrow_row_type))
    return "row";
  if (contains(node.name, "EvalPython")) return "batch";
  return contains(node.name, "MapIn") ? "partition" : "group";
}

// Returns "parse(url), clean(name)". Only a call has an id right after its closing parenthesis.
std::string python_calls(const PlanElement& node) {
  Texts calls;
  for (const std::string_view argument : split_outside_brackets(arguments_text(node), ",")) {
    for (const std::string_view item :
         argument.starts_with('[') ? items_of_first_list(argument) : Texts{argument}) {
      if (contains(item, ")#")) calls.push_back(item.substr(0, item.rfind(")#") + 1));
    }
    if (!calls.empty()) break;
  }
  return plan_label_of(fmt::format("{}", fmt::join(calls, ", ")));
}

// The plan's metadata has a scan's lists whole. GPU and DataSource V2 scans have them only in their
// description, cut short.
std::optional<std::string_view> scan_field(const PlanElement& scan, const Text& metadata,
                                           std::string_view label) {
  return metadata ? std::optional<std::string_view>(*metadata)
                  : text_after(scan.description, label);
}

std::string column_list(const Texts& columns) {
  return plan_label_of(fmt::format("{}", fmt::join(columns, ", ")));
}

// A file scan outputs the columns that it reads from the files, and then the partition columns.
std::string file_partition_columns(const PlanElement& scan) {
  constexpr std::array hidden_prefixes{"_", "file_", "row_index"};
  const auto fields =
      text_after(scan_field(scan, scan.read_schema, "ReadSchema: ").value_or(""), "struct<");
  const Texts output = items_of_first_list(scan.description);
  if (!fields || contains(*fields, "...") || (!output.empty() && contains(output.back(), "...")))
    return "";
  std::set<std::string> in_files;
  for (const std::string_view field : sdk::split(*fields, ','))
    in_files.insert(lower_case(field.substr(0, field.find(':'))));
  Texts columns;
  for (const std::string_view column : output) {
    if (!in_files.contains(lower_case(column.substr(0, column.find('#')))) &&
        !starts_with_any(column, hidden_prefixes))
      columns.push_back(column);
  }
  return column_list(columns);
}

Traits file_scan_traits(const PlanElement& scan, const ElementMetrics& stats) {
  const auto condition_in = [&](const Text& metadata, std::string_view label) {
    return written_condition(items_of_first_list(scan_field(scan, metadata, label).value_or("")));
  };
  Traits traits;
  // Photon applies all of the filters in the scan, and counts the rows before them.
  if (stats.rows_in || !condition_in(scan.pushed_filters, "PushedFilters: ").empty()) {
    traits.emplace_back("condition", condition_in(scan.data_filters, "DataFilters: "));
  }
  if (!scan_field(scan, scan.partition_filters, "PartitionFilters: ")) return traits;
  // A DataSource V2 scan does not count its partitions, so only its columns show that it has any.
  // It outputs a partition column only if the query uses it.
  if (!stats.partitions && !contains(scan.name, "BatchScan")) return traits;
  const std::string columns = file_partition_columns(scan);
  if (!stats.partitions && columns.empty()) return traits;
  const bool is_pruned = stats.skipped_files > 0 ||
                         !condition_in(scan.partition_filters, "PartitionFilters: ").empty() ||
                         !condition_in({}, "RuntimeFilters: ").empty();
  traits.emplace_back("pruning", is_pruned ? "some" : "none");
  traits.emplace_back("partition_columns", columns);
  return traits;
}

// From Spark 3.1, `relation` is "[table, serde, Data Cols: [...], Partition Cols: [...]]", and
// before that "table, serde, [columns], [partition columns]". The partition filters follow it.
// Spark cuts long lists short, so their brackets need not match.
Traits hive_scan_traits(std::string_view relation) {
  const auto rest = text_after(relation, relation.starts_with('[') ? "Partition Cols: " : "], ");
  const Texts columns = items_of_first_list(rest.value_or(""));
  if (columns.empty()) return {};
  const std::size_t filters_at = std::min(rest->find("], ["), rest->size());
  const bool is_pruned = !written_condition(items_of_first_list(rest->substr(filters_at))).empty();
  return {{"pruning", is_pruned ? "some" : "none"},
          {"partition_columns", contains(columns.back(), "...") ? "" : column_list(columns)}};
}

// Only a shuffle that Spark added for the next operator would go away with that operator.
Traits exchange_traits(const PlanElement& exchange) {
  if (exchange.name == "ReusedExchange" || !contains(exchange.description, "hashpartitioning("))
    return {};
  const bool was_asked_for =
      contains_any(exchange.description, std::array{"REPARTITION", "REBALANCE"});
  return {{"method", was_asked_for ? "repartition" : "shuffle"}};
}

}  // namespace

Traits traits_of(const PlanElement& node, const ElementMetrics& stats) {
  const std::string_view role = stats.kind.role;
  if (role == "join") return join_traits(node);
  if (role == "exchange") return exchange_traits(node);
  if (role == "python")
    return {{"method", std::string(python_method(node))}, {"function", python_calls(node)}};
  if (role == "scan") {
    const auto relation = text_after(node.description, "HiveTableRelation ");
    return relation ? hive_scan_traits(*relation) : file_scan_traits(node, stats);
  }
  if (stats.kind.activity == "filter")
    return {{"condition", written_condition({arguments_text(node)})}};
  return {};
}

}  // namespace spark
