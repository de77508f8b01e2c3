#include "spark/model/databricks.hpp"

#include <analyzer/json.hpp>

#include "spark/text.hpp"

namespace spark {
namespace {

// Parses [{"key": "JobId", "value": "11"}, ...]. Spark may have redacted the whole list.
Properties tags_in(std::string_view list) {
  namespace json = analyzer::json;
  Properties tags;
  std::string key, value;
  json::Node root;
  json::Node& tag = root.elements();
  tag["key"].on_value([&](const json::Value& given) { key = given.text; });
  tag["value"].on_value([&](const json::Value& given) { value = given.text; });
  tag.on_end([&] { tags[std::exchange(key, {})] = std::exchange(value, {}); });
  json::Reader(root).read_text(list);
  return tags;
}

}  // namespace

DatabricksJob databricks_job_of(const Application& app) {
  Properties tags = tags_in(app.property("spark.databricks.clusterUsageTags.clusterAllTags"));
  std::string cluster(app.property("spark.databricks.clusterUsageTags.clusterName"));
  if (cluster.empty()) cluster = tags["ClusterName"];

  // A job's cluster is named job-ID-run-NUMBER, followed by the cluster's key if there are several.
  const std::vector<std::string_view> parts = sdk::split(cluster, '-');
  const bool is_job_cluster = parts.size() >= 4 && parts[0] == "job" && parts[2] == "run";
  std::string id = tags["JobId"];
  if (id.empty() && is_job_cluster) id = parts[1];
  if (id.empty()) return {.name = cluster};

  id.insert(0, "job ");
  for (std::size_t i = 4; is_job_cluster && i < parts.size(); ++i)
    id.append(i == 4 ? " " : "-").append(parts[i]);
  return {tags["RunName"].empty() ? id : tags["RunName"], id};
}

}  // namespace spark
