#include "spark/model/stage_facts.hpp"

#include <array>

#include <fmt/format.h>

#include "spark/log/fields.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

// Tells the kind of a source by its RDD. Hadoop's RDDs are named after the path that they read.
std::string_view source_kind_of(const Rdd& rdd) {
  if (rdd.name.starts_with("Shuffled") || rdd.name == "CoGroupedRDD") return "shuffle";
  if (contains(rdd.name, "JDBC") || contains(rdd.scope, "JDBC")) return "jdbc";
  if (contains(rdd.name, "Kafka")) return "kafka";
  if (rdd.name == "ParallelCollectionRDD")
    return rdd.scope == "WholeStageCodegen" || rdd.scope == "Range" ? "range" : "parallelize";
  constexpr std::array file_readers{"FileScanRDD", "HadoopRDD", "/", "."};
  if (contains_any(rdd.name, file_readers) || contains(rdd.scope, "File")) return "files";
  return contains(rdd.scope, "Scan") ? "table" : "";
}

// Returns "csv" for "Scan csv shop.sales".
std::string format_in(std::string_view scan) {
  if (scan == "textFile") return "text";
  const auto words = sdk::split(scan, ' ');
  return words.size() > 1 && contains(words[0], "Scan") ? lower_case(words[1]) : "";
}

void describe_source(const Rdd& source, bool is_cached, StageFacts& facts) {
  facts.source = is_cached ? "cache" : source_kind_of(source);
  facts.defined_at = label_of(source.call_site);
  if (facts.source != "files") return;
  facts.format = format_in(source.scope);
  if (facts.path.empty() && !source.name.ends_with("RDD")) facts.path = label_of(source.name);
}

// RDD.repartition() is a coalesce too, but of a shuffle that has as many partitions.
void note_narrowing(const Rdd& rdd, const Rdd& source, StageFacts& facts) {
  if (rdd.name != "CoalescedRDD") return;
  const bool follows_shuffle = source.name == "ShuffledRDD" && source.partitions == rdd.partitions;
  facts.is_repartitioned = follows_shuffle;
  facts.is_coalesced = source.partitions > rdd.partitions;
}

// Returns the node's name without its format or table, or the name of the command that it executes.
std::string type_of(const PlanElement& element) {
  const std::string_view name = text_after(element.name, "Execute ").value_or(element.name);
  return label_of(name.substr(0, name.find(' ')));
}

bool is_shuffle(const PlanElement& element) {
  return contains(element.name, "Exchange") && !contains(element.name, "Broadcast") &&
         !contains(element.name, "Reused") && !contains(element.name, "Source");
}

// Returns a hash of each element's subtree, without the ids that differ from query to query.
std::vector<std::size_t> subtree_hashes(const PlanTree& tree) {
  constexpr std::size_t max_hashed_bytes = 4096;
  std::vector<std::size_t> hashes;
  for (const PlanElement& element : tree) {
    std::string text;
    // These nodes only wrap others, and are numbered within their query.
    if (!contains(element.name, "Stage") && !contains(element.name, "AQE")) {
      const std::string_view own =
          std::string_view(element.description).substr(0, max_hashed_bytes);
      text =
          without_expression_ids(own.substr(0, std::min(own.find("[plan_id="), own.find("[id="))));
    }
    for (const std::size_t child : element.children) text += fmt::format(" {:x}", hashes[child]);
    hashes.push_back(std::hash<std::string>()(text));
  }
  return hashes;
}

// Returns, for each element, whether it relies on the partitioning of a shuffled join below it.
// Every aggregate has a partial step beside the join, so only a second step counts.
std::vector<bool> relies_on_join(const PlanTree& tree,
                                 const std::vector<ElementMetrics>& elements) {
  enum Below { nothing, join, partial_aggregate };
  std::vector<Below> below(tree.size(), nothing);
  std::vector<bool> relies(tree.size());
  for (std::size_t i = 0; i < tree.size(); ++i) {
    if (is_shuffle(tree[i])) continue;
    for (const std::size_t child : tree[i].children) below[i] = std::max(below[i], below[child]);
    const std::string& name = tree[i].name;
    const bool aggregates = contains(name, "Agg") && !elements[i].stages.empty();
    relies[i] =
        (aggregates && below[i] == partial_aggregate) || (name == "Window" && below[i] != nothing);
    if (aggregates && below[i] == join) below[i] = partial_aggregate;
    if (contains(name, "SortMergeJoin") || contains(name, "ShuffledHashJoin")) below[i] = join;
  }
  return relies;
}

}  // namespace

void StageFacts::Totals::add(const TaskMetrics& task) {
  const auto add_to = [](std::int64_t& sum, std::int64_t more) {
    sum = std::clamp<std::int64_t>(sum + more, 0, max_count);
  };
  add_to(input_bytes, task.input_bytes);
  add_to(input_records, task.input_records);
  add_to(output_bytes, task.output_bytes);
  add_to(result_bytes, task.result_bytes);
  add_to(tasks, 1);
  add_to(run_ms, task.run_ms);
  add_to(shuffle_read_bytes, task.shuffle_read_bytes());
  add_to(shuffle_write_bytes, task.shuffle_write_bytes);
  add_to(spilled_bytes, task.disk_spilled_bytes);
}

bool StageFacts::has_operator(std::string_view part) const {
  return std::ranges::any_of(operators,
                             [&](const std::string& each) { return contains(each, part); });
}

bool StageFacts::reads_text() const {
  return is_one_of(format, std::array<std::string_view, 4>{"csv", "json", "text", "xml"});
}

// Follows the stage's RDD back to its sources, and stops at any RDD that is in the cache. The
// result is in order of id, so parents come first.
std::vector<const Rdd*> StageCatalogue::rdds_to_compute(const std::vector<Rdd>& rdds) const {
  std::map<Id, const Rdd*> unvisited;
  for (const Rdd& rdd : rdds) unvisited.emplace(rdd.id, &rdd);
  std::vector<const Rdd*> reached;
  const auto visit = [&](Id id) {
    if (const auto found = unvisited.extract(id)) reached.push_back(found.mapped());
  };
  visit(rdds.front().id);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i]->is_persisted && cached_rdds_.contains(reached[i]->id)) continue;
    for (const Id parent : reached[i]->parents) visit(parent);
  }
  std::ranges::sort(reached, {}, &Rdd::id);
  return reached;
}

void StageCatalogue::add(const StageCompleted& stage) {
  if (stage.rdds.empty() || stage.info.id.attempt > 0) return;
  StageFacts& facts = stages_[stage.info.id.stage];
  facts.opens_table = contains(stage.entry_point, "DataFrameReader");
  facts.computes_all_partitions =
      !stage.info.failure && stage.info.task_count >= stage.rdds.front().partitions;
  const std::vector<const Rdd*> rdds = rdds_to_compute(stage.rdds);
  const auto is_cached = [&](const Rdd& rdd) {
    return rdd.is_persisted && cached_rdds_.contains(rdd.id);
  };
  // Of several sources, the one with the most partitions sets the number of tasks.
  const Rdd* source = rdds.front();
  for (const Rdd* rdd : rdds) {
    const bool is_source = is_cached(*rdd) || !source_kind_of(*rdd).empty();
    if (is_source && rdd->partitions > source->partitions) source = rdd;
  }
  describe_source(*source, is_cached(*source), facts);
  facts.computed.clear();
  for (const Rdd* rdd : rdds) {
    note_narrowing(*rdd, *source, facts);
    facts.runs_python = facts.runs_python || rdd->name == "PythonRDD";
    if (is_cached(*rdd)) continue;
    // PySpark adds an RDD of its own to each shuffle.
    const bool only_reads =
        rdd->scope == source->scope || contains(rdd->call_site, "PythonRDD.scala");
    facts.computed.push_back({rdd->id, !only_reads && !rdd->parents.empty()});
  }
  for (const Rdd* rdd : rdds) {
    if (rdd->is_persisted && facts.computes_all_partitions) cached_rdds_.insert(rdd->id);
  }
}

void StageCatalogue::add(const Execution& query, const std::vector<ElementMetrics>& elements) {
  const PlanTree& tree = query.plan.tree();
  const std::vector<std::size_t> hashes = subtree_hashes(tree);
  const std::vector<bool> relies = relies_on_join(tree, elements);
  for (std::size_t i = 0; i < tree.size(); ++i) {
    const ElementMetrics& stats = elements[i];
    for (const StageAttemptId stage : stats.stages) {
      StageFacts& facts = stages_[stage.stage];
      facts.operators.insert(type_of(tree[i]));
      facts.join_feeds_same_key = facts.join_feeds_same_key || relies[i];
      if (stats.kind.role != "scan" || stats.files < facts.files) continue;
      facts.files = stats.files;
      facts.path = source_of_scan(tree[i], query.scan_paths);
    }
    if (!is_shuffle(tree[i]) || stats.stages.empty()) continue;
    // The first of a shuffle's stages writes it, and the others read it.
    StageFacts& writer = stages_[stats.stages.front().stage];
    writer.exchange = detail_of(tree[i]);
    if (stats.rows_out > 0)
      writer.output_fingerprint = fmt::format("{:x} {}", hashes[i], *stats.rows_out);
  }
}

const StageFacts& StageCatalogue::of(Id stage) const {
  static const StageFacts unknown;
  const StageFacts* facts = find_in(stages_, stage);
  return facts ? *facts : unknown;
}

}  // namespace spark
