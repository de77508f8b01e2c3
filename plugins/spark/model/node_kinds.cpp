#include "spark/model/node_kinds.hpp"

#include "spark/text.hpp"

namespace spark {
namespace {

struct NamePart {
  std::string_view part;
  NodeKind kind;
};

constexpr NodeKind cache_read{"cache", "read cache"};

// The first entry whose text occurs in the node's name applies. It is a substring match, because
// vendors add their own prefixes and suffixes to Spark's names.
constexpr NamePart name_parts[] = {
    {"Subquery", {"subquery"}},
    {"InMemoryTableScan", cache_read},
    {"Scan", {"scan", "scan"}},
    {"Range", {"", "range"}},
    {"InsertInto", {"write", "write"}},
    {"AsSelect", {"write", "write"}},
    {"SaveInto", {"write", "write"}},
    {"AppendData", {"write", "write"}},
    {"Overwrite", {"write", "write"}},
    {"WriteTo", {"write", "write"}},
    {"WriteInto", {"write", "write"}},
    {"WriteFiles", {"", "", true}},
    {"Join", {"join", "join"}},
    {"CartesianProduct", {"join", "join"}},
    {"Generate", {"expand", "explode"}},
    {"Agg", {"aggregate", "aggregate"}},
    {"Filter", {"filter", "filter"}},
    {"Sample", {"filter", "sample"}},
    {"Limit", {"filter", "limit"}},
    {"TakeOrdered", {"filter", "top rows"}},
    {"TopN", {"filter", "top rows"}},
    {"TopK", {"filter", "top rows"}},
    {"Window", {"", "window", true}},
    {"Sort", {"", "sort", true}},
    {"EvalPython", {"", "Python UDF", true}},
    {"InPandas", {"", "Python UDF"}},
    {"InArrow", {"", "Python UDF"}},
    {"BroadcastExchange", {"exchange", "", true}},
    {"Exchange", {"exchange", "shuffle", true}},
    {"ShuffleRead", {"exchange", "", true}},
    {"ShuffleCoalesce", {"exchange", "", true}},
    {"MapPartitions", {"", "map"}},
    {"MapGroups", {"", "map"}},
    {"MapElements", {"", "map", true}},
    {"Project", {"", "", true}},
    {"Union", {"", "", true}},
    {"Coalesce", {"", "", true}},
    {"Columnar", {"", "", true}},
    {"Object", {"", "", true}},
    {"Stage", {"", "", true}},
    {"AdaptiveSparkPlan", {"", "", true}},
    {"PhotonAdapter", {"", "", true}},
};

}  // namespace

NodeKind kind_of(const PlanElement& node) {
  // A cached table's name follows these words, as in "Scan In-memory table orders".
  if (contains(node.name, "In-memory table")) return cache_read;
  // Use only the first word, since a format or table follows it. After "Execute", use the command.
  std::string_view name = node.name;
  if (name.starts_with("Execute ")) name = *text_after(name, " ");
  name = name.substr(0, name.find(' '));
  for (const auto& [part, kind] : name_parts) {
    if (!contains(name, part)) continue;
    // An aggregate that computes nothing only removes duplicates.
    const bool is_distinct = kind.role == "aggregate" && contains(node.description, "functions=[]");
    return is_distinct ? NodeKind{"filter", "distinct"} : kind;
  }
  return {};
}

std::string detail_of(const PlanElement& node) {
  // Cut the text early, since a schema can be megabytes long and label_of() keeps even less.
  constexpr std::size_t max_bytes = 1024;
  std::string_view text = std::string_view(node.description).substr(0, max_bytes);
  if (text.starts_with(node.name)) text.remove_prefix(node.name.size());
  return label_of(without_expression_ids(text));
}

}  // namespace spark
