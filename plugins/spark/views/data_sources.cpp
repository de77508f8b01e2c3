#include "spark/views/data_sources.hpp"

#include <algorithm>
#include <array>

#include <analyzer/unicode.hpp>

#include "spark/text.hpp"
#include "spark/views/views.hpp"

namespace spark {
namespace {

constexpr const char* unknown = "unknown";

std::string bare_schema(std::string_view schema) {
  if (schema.starts_with("struct<")) schema = *text_after(schema, "<");
  if (schema.ends_with('>')) schema.remove_suffix(1);
  return std::string(schema);
}

std::optional<DataSource> v1_source(const PlanElement& scan) {
  constexpr std::array prefixes{"Scan", "NativeScan", "PhotonScan"};
  if (!scan.read_schema || !starts_with_any(scan.name, prefixes)) return std::nullopt;
  return DataSource{.format = scan.format.value_or(unknown),
                    .location = scan.location.value_or(unknown),
                    .pushed_filters = scan.pushed_filters.value_or(unknown),
                    .schema = bare_schema(*scan.read_schema)};
}

std::optional<DataSource> hive_source(const PlanElement& scan) {
  constexpr std::array<std::pair<const char*, const char*>, 5> formats{
      {{"LazySimpleSerDe", "HiveText"},
       {"ParquetHiveSerDe", "HiveParquet"},
       {"AvroSerDe", "HiveAvro"},
       {"OpenCSVSerde", "HiveCSV"},
       {"OrcSerde", "HiveORC"}}};
  if (!lower_case(scan.name).starts_with("scan hive")) return std::nullopt;
  const auto* format = std::ranges::find_if(
      formats, [&](const auto& each) { return contains(scan.description, each.first); });
  return DataSource{.format = format == formats.end() ? unknown : format->second,
                    .location = "HiveTableRelation",
                    .pushed_filters = unknown};
}

// As in the profiler, the value ends at the first ", ", so only the first filter is kept.
Text field_of(const PlanElement& scan, std::string_view label) {
  const auto rest = text_after(scan.description, label);
  return rest ? Text(rest->substr(0, rest->find(", "))) : std::nullopt;
}

Text list_field_of(const PlanElement& scan, std::string_view label) {
  Text field = field_of(scan, label);
  if (!field || !contains(*field, "[")) return field;
  field->erase(0, field->find('[') + 1);
  std::erase(*field, ']');
  return field;
}

std::string jdbc_table(std::string_view name) {
  const std::string_view rest = text_after(name, "JDBCRelation(").value_or("");
  return contains(rest, ")") ? std::string(rest.substr(0, rest.rfind(')'))) : unknown;
}

// These scans have no metadata, so every field is parsed from the description.
std::optional<DataSource> described_source(const PlanElement& scan) {
  constexpr std::array marks{"GpuScan", "GpuBatchScan", "JDBCRelation"};
  if (!scan.name.starts_with("BatchScan") && !contains_any(scan.name, marks)) return std::nullopt;
  Text format = field_of(scan, "Format: ");
  if (format && scan.name.starts_with("Gpu")) *format += "(GPU)";
  return DataSource{
      .format = format.value_or(contains(scan.name, "JDBCRelation") ? "JDBC" : unknown),
      .location = list_field_of(scan, "Location: ").value_or(jdbc_table(scan.name)),
      .pushed_filters = list_field_of(scan, "PushedFilters: ").value_or(unknown),
      .schema = bare_schema(field_of(scan, "ReadSchema: ").value_or(""))};
}

// If several metrics have this name, the profiler keeps the one with the greatest id.
Int128 total_of(const Application& app, Id execution, const PlanElement& node,
                std::string_view name) {
  std::map<Id, Int128> totals;
  for (const PlanMetric& metric : node.metrics) {
    if (metric.name != name) continue;
    const auto figures = app.accumulators.in_execution(execution, metric.accumulator);
    if (figures) totals[metric.accumulator] = figures->total;
  }
  return totals.empty() ? 0 : totals.rbegin()->second;
}

bool comes_before(const DataSource& a, const DataSource& b) {
  return a.location == b.location ? analyzer::unicode::utf16_less(a.schema, b.schema)
                                  : analyzer::unicode::utf16_less(a.location, b.location);
}

}  // namespace

std::vector<DataSource> data_sources_of(const Plan& plan) {
  std::vector<DataSource> sources;
  const auto add = [&](std::optional<DataSource> source, std::optional<NodeId> node) {
    if (source) sources.emplace_back(std::move(*source)).node = node;
  };
  // V1 and Hive scans are found in the tree, so a scan below a reused exchange is listed again.
  for (const auto source_of : {v1_source, hive_source}) {
    for (std::size_t i = 0; i < plan.tree().size(); ++i) {
      add(source_of(plan.tree()[i]), plan.node_of(i));
    }
  }
  for (const NodeId node : plan.order()) add(described_source(plan[node]), node);
  return sources;
}

void views::data_source_information(Applications apps, Sheet& sheet) {
  using namespace column;
  // The timers have no unit here, since each is in ms or ns depending on its metricType.
  sheet.start({app_index(), integer("sqlID"), integer("nodeId"), text("format"),
               integer("buffer_time"), integer("scan_time"), bytes("data_size"),
               integer("decode_time"), text("location"), text("pushedFilters"), text("schema")});
  for (const Application& app : apps) {
    for (const auto& entry : app.executions) {
      const Id id = entry.first;
      const Plan& plan = entry.second.plan;
      std::vector<DataSource> sources = data_sources_of(plan);
      std::ranges::stable_sort(sources, comes_before);
      for (const DataSource& source : sources) {
        const auto total = [&](std::string_view metric) {
          return sheet.cell_of(source.node ? total_of(app, id, plan[*source.node], metric) : 0);
        };
        sheet.add({app.index, id, source.node, source.format, total("buffer time"),
                   total("scan time"), total("size of files read"), total("GPU decode time"),
                   source.location, source.pushed_filters, source.schema});
      }
    }
  }
}

}  // namespace spark
