// The Spark events and fields that the reports use. Each struct is named after its event, without
// the prefix SparkListener. Times are milliseconds since 1970.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <analyzer/sdk/model.hpp>

namespace spark {

namespace sdk = analyzer::sdk;

using Id = std::int64_t;
using Figure = sdk::Figure;
using Text = std::optional<std::string>;
using Properties = std::map<std::string, std::string, std::less<>>;

// Returns a pointer to the key's value, or null if the map lacks the key.
template <class Map, class Key>
auto* find_in(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

// Returns nullopt if either time is unknown or the end precedes the start. Spark writes 0 for a
// time that it never set.
inline Figure elapsed(Figure start, Figure end) {
  return start > 0 && end >= start ? Figure(*end - *start) : std::nullopt;
}

inline Figure to_ns(Figure ms) { return ms ? Figure(*ms * 1'000'000) : std::nullopt; }

// The fields that are expensive to decode or keep. The decoder skips each one that is false.
struct WantedFields {
  bool task_metrics = false;
  bool accumulables = false;
  bool plans = false;
  bool plan_updates = false;  // with `plans`: also the versions from adaptive execution
  bool plan_texts = false;
  bool descriptions = false;  // a query's description can be megabytes of SQL
  bool plan_hashes = false;
  bool operator_totals = false;  // the accumulator totals from stages and the driver
  bool task_values = false;      // with `accumulables`: also the running total in each task
};

// Databricks calls this event DBCEventLoggingListenerMetadata, and writes it atop each file.
struct LogStart {
  Text spark_version;
  Figure rollover_number;
};

struct ApplicationStart {
  Text name, id, attempt_id, user;
  Figure time_ms;
};

struct ApplicationEnd {
  Figure time_ms;
  Figure exit_code;  // from Spark 4.0
};

// The properties that the profiler hides are redacted during decoding.
struct EnvironmentUpdate {
  Properties spark_properties, system_properties, classpath;
  std::string max_container_mb;  // YARN's limit, as the driver knew it
};

// Amounts by resource name, such as "gpu".
using Amounts = std::map<std::string, double, std::less<>>;

inline double amount_of(const Amounts& amounts, std::string_view resource) {
  const double* amount = find_in(amounts, resource);
  return amount ? *amount : 0;
}

struct ResourceProfileAdded {
  Id id = 0;
  Amounts of_executor, of_task;
};

struct RapidsBuildInfo {
  static constexpr std::array section_names{"sparkRapidsBuildInfo", "sparkRapidsJniBuildInfo",
                                            "cudfBuildInfo", "sparkRapidsPrivateBuildInfo"};
  using Section = std::vector<std::pair<std::string, std::string>>;  // in the log's order
  std::array<Section, section_names.size()> sections;
};

struct ExecutorAdded {
  std::string executor;
  Figure time_ms;
  Text host;
  Figure cores;
  Id profile = 0;
  Amounts devices;  // the number of addresses listed for each resource
};

struct ExecutorRemoved {
  std::string executor;
  Figure time_ms;
  Text reason;
};

struct BlockManagerId {
  std::string executor, host;
  std::int64_t port = 0;
};

struct BlockManagerAdded {
  BlockManagerId id;
  Figure time_ms;
  std::int64_t max_memory = 0;
  Figure max_on_heap, max_off_heap;
};

struct BlockManagerRemoved {
  BlockManagerId id;
  Figure time_ms;
};

struct StageAttemptId {
  Id stage = 0, attempt = 0;
  auto operator<=>(const StageAttemptId&) const = default;
};

// Returns the range of one stage's attempts in a map that is keyed by StageAttemptId.
template <class Map>
auto attempts_of(Map& stages, Id stage) {
  struct Range {  // clang 14 cannot compile libstdc++'s subrange
    decltype(stages.begin()) first, last;
    auto begin() const { return first; }
    auto end() const { return last; }
    bool empty() const { return first == last; }
  };
  using Limits = std::numeric_limits<Id>;
  return Range{stages.lower_bound({stage, Limits::min()}),
               stages.upper_bound({stage, Limits::max()})};
}

struct Accumulable {
  Id id = 0;
  Text name;
  std::int64_t update = 0;
  std::int64_t value = 0;  // the running total
};

struct StageInfo {
  StageAttemptId id;
  std::string name;
  std::int64_t task_count = 0;
  std::vector<Id> parents;
  std::optional<Id> rdd;            // the RDD that the stage computes
  std::set<std::string> operators;  // the operators that created its RDDs
  bool is_barrier = false;
  Id profile = 0;
  Figure submitted_ms, completed_ms;
  Text failure;
};

struct StageSubmitted {
  StageInfo info;
};

struct Rdd {
  Id id = 0;
  std::string name;   // its class, or the path that it reads
  std::string scope;  // the operation that created it
  std::string call_site;
  std::vector<Id> parents;
  std::int64_t partitions = 0;
  bool is_persisted = false;
};

struct StageCompleted {
  StageInfo info;
  std::vector<Accumulable> accumulables;
  std::vector<Rdd> rdds;    // the stage's own RDD, and then its ancestors within the stage
  std::string entry_point;  // the method of Spark that the program called
};

struct StageExecutorMetrics {
  std::string executor;
  std::int64_t total_gc_ms = 0;
  std::int64_t peak_heap_bytes = 0;
};

// Identifies the batch of a stream for which a job runs. Structured Streaming numbers its batches.
// The older DStreams have one unnamed stream, and name a batch by the time at which it was due.
struct BatchId {
  std::string stream;
  Figure number;
  Figure due_ms;

  explicit operator bool() const { return number || due_ms; }
};

struct JobStart {
  Id id = 0;
  Figure time_ms;
  std::vector<Id> stage_ids;
  std::vector<StageInfo> stages;
  std::optional<Id> execution;
  std::string label;  // the start of its description
  Properties tuning;  // the session's values of the settings in `session_tuning`
  BatchId batch;
};

struct JobEnd {
  Id id = 0;
  Figure time_ms;
  bool failed = false;
  Text message;
};

struct TaskInfo {
  StageAttemptId stage;
  Id id = 0, index = 0, attempt = 0;
  Figure launch_ms, finish_ms;
  std::string executor, host, locality;
  bool speculative = false, failed = false, killed = false;
};

struct TaskStart {
  TaskInfo info;
};

// Spark 1.x omits the input, output and shuffle counters that a task did not use. The optional
// members are those that older releases do not record.
struct TaskMetrics {
  bool present = false;  // a failed task often has no metrics
  std::int64_t deserialize_ms = 0, run_ms = 0, gc_ms = 0, result_serialization_ms = 0;
  Figure deserialize_cpu_ns, cpu_ns, peak_execution_bytes;
  std::int64_t result_bytes = 0, memory_spilled_bytes = 0, disk_spilled_bytes = 0;
  std::int64_t input_bytes = 0, input_records = 0, output_bytes = 0, output_records = 0;
  std::int64_t remote_blocks = 0, local_blocks = 0, fetch_wait_ms = 0;
  std::int64_t remote_bytes = 0, remote_bytes_to_disk = 0, local_bytes = 0,
               shuffle_read_records = 0;
  std::int64_t shuffle_write_bytes = 0, shuffle_write_records = 0, shuffle_write_ns = 0;

  std::int64_t shuffle_read_bytes() const { return remote_bytes + local_bytes; }
};

struct StackFrame {
  std::string declaring_class, method;
  Text file;
  std::int64_t line = -1;
};

// Which members are set depends on the kind.
struct EndReason {
  std::string kind = "UnknownReason";
  Text class_name, description, full_stack_trace;
  std::vector<StackFrame> frames;
  bool has_address = false;
  BlockManagerId address;  // of the executor at fault in a failed fetch
  Figure shuffle, map_index, map, reduce;
  Text message;
  Text executor, loss_reason;
  bool caused_by_app = true;
  Text kill_reason;
  Figure job, partition, attempt;
};

struct TaskEnd {
  TaskInfo info;
  EndReason reason;
  TaskMetrics metrics;
  std::int64_t executor_total_gc_ms = 0;
  std::int64_t executor_peak_heap_bytes = 0;  // 0 unless the heap was sampled during the task
  std::vector<Accumulable> accumulables;

  std::int64_t duration_ms() const { return elapsed(info.launch_ms, info.finish_ms).value_or(0); }
  // Spark writes a second TaskEnd for a successful task when its output is lost.
  bool is_resubmission() const { return reason.kind == "Resubmitted"; }
};

// Returns one of the task's metrics, or 0 if the log does not record it.
template <auto Member>
std::int64_t metric_of(const TaskEnd& task) {
  return Figure(std::invoke(Member, task.metrics)).value_or(0);
}

struct PlanMetric {
  std::string name;
  Id accumulator = 0;
  std::string type;
};

// One object of a `sparkPlanInfo`.
struct PlanElement {
  std::string name, description;
  Text read_schema, format, location, pushed_filters;
  Text data_filters, partition_filters, partition_count;
  std::vector<PlanMetric> metrics;
  std::vector<std::size_t> children;  // indexes into the PlanTree
};

// Children come before their parent, so the root is last. A flat vector is safe at any depth.
using PlanTree = std::vector<PlanElement>;

// A node's description truncates a scan's path at about 100 characters, but from Spark 3.1 on the
// plan's text has the full path.
struct ScanPath {
  std::string column;  // the scan's first output column, whose id is unique to the scan
  std::string path;
};

struct SqlAdaptiveExecutionUpdate {
  Id execution = 0;
  PlanTree plan;
  std::string plan_text;
};

struct SqlExecutionStart : SqlAdaptiveExecutionUpdate {
  std::optional<Id> root_execution;
  Text description;
  std::string label;  // the start of the description
  std::uint32_t plan_hash = 0;
  std::vector<ScanPath> scan_paths;
  Figure time_ms;
};

struct SqlExecutionEnd {
  Id execution = 0;
  Figure time_ms;
  Text error;  // from Spark 3.4: the line with the cause, or empty after a success
};

// StreamingQueryListener$QueryProgressEvent, which ends each batch.
struct StreamProgress {
  BatchId batch;
  Figure start_ms;
  Figure duration_ms;
  Figure processing_ms;  // absent if the trigger found no data
  std::int64_t offset_listing_ms = 0;
  std::int64_t input_rows = 0;
  double input_rate = 0, processed_rate = 0;  // in rows per second
  Figure backlog;  // the offsets by which the sources are behind, if they say so
  std::int64_t state_partitions = 0;
};

// StreamingQueryListener$QueryTerminatedEvent
struct StreamTerminated {
  std::string run_id;
  Text error;  // the line with the cause; nullopt if the program stopped the stream
};

struct DriverAccumUpdates {
  Id execution = 0;
  std::vector<std::vector<std::int64_t>> updates;  // pairs of accumulator id and value
};

struct OtherEvent {};

using Event = std::variant<OtherEvent, LogStart, ApplicationStart, ApplicationEnd,
                           EnvironmentUpdate, ResourceProfileAdded, RapidsBuildInfo, ExecutorAdded,
                           ExecutorRemoved, BlockManagerAdded, BlockManagerRemoved, StageSubmitted,
                           StageCompleted, StageExecutorMetrics, JobStart, JobEnd, TaskStart,
                           TaskEnd, SqlExecutionStart, SqlAdaptiveExecutionUpdate, SqlExecutionEnd,
                           StreamProgress, StreamTerminated, DriverAccumUpdates>;

}  // namespace spark
