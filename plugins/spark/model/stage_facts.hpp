// Collects what each stage did, from its tasks, its RDDs and its query's plan. The files beside
// this one turn these facts into causes: why a stage had few tasks, what it computed again, and
// what the driver did after it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "spark/application/application.hpp"
#include "spark/model/plan_metrics.hpp"

namespace spark {

// An RDD that a stage computed, as opposed to one that it took from the cache.
struct ComputedRdd {
  Id id = 0;
  bool is_derived = false;  // it does more than read the stage's source
};

struct StageFacts {
  // These are sums over the successful tasks.
  struct Totals {
    std::int64_t input_bytes = 0, input_records = 0, output_bytes = 0, result_bytes = 0;
    std::int64_t tasks = 0, run_ms = 0;
    std::int64_t shuffle_read_bytes = 0, shuffle_write_bytes = 0, spilled_bytes = 0;

    void add(const TaskMetrics& task);
  } totals;

  // These come from the RDDs.
  std::string_view
      source;          // files, table, jdbc, kafka, parallelize, range, cache, shuffle, or empty
  std::string format;  // of the files, such as "csv"
  std::string path;    // of the files, or the name of the table
  std::string defined_at;                // the call site that created the source's RDD
  std::vector<ComputedRdd> computed;     // from the source onwards
  bool computes_all_partitions = false;  // false for take() and show()
  bool runs_python = false;
  bool is_coalesced = false, is_repartitioned = false;
  bool opens_table = false;  // spark.read started it, and not an action

  // These come from the plan.
  std::set<std::string> operators;
  std::string
      exchange;  // how its output is partitioned, such as "SinglePartition, ENSURE_REQUIREMENTS"
  std::string output_fingerprint;  // equal for two stages only if they shuffle the same result
  Figure files;
  bool join_feeds_same_key = false;

  bool has_operator(std::string_view part) const;
  bool reads_text() const;
};

class StageCatalogue {
 public:
  void add(const StageCompleted& stage);
  void add(const Execution& query, const std::vector<ElementMetrics>& elements);

  // The attempts of a stage share one entry.
  StageFacts& operator[](Id stage) { return stages_[stage]; }
  // Returns default values for a stage of which nothing is known.
  const StageFacts& of(Id stage) const;
  const std::map<Id, StageFacts>& all() const { return stages_; }
  bool has_cached_data() const { return !cached_rdds_.empty(); }

 private:
  std::vector<const Rdd*> rdds_to_compute(const std::vector<Rdd>& rdds) const;

  std::map<Id, StageFacts> stages_;
  std::set<Id> cached_rdds_;  // those that are persisted, and that some stage has computed in full
};

}  // namespace spark
