"""The settings with which the section `tune` starts each job, and the fixes tried by hand."""

from dataclasses import dataclass

from mistakes import TWO_CORES

Properties = dict[str, str]

ADAPTIVE = "spark.sql.adaptive.enabled"
ADVISORY_SIZE = "spark.sql.adaptive.advisoryPartitionSizeInBytes"
BROADCAST = "spark.sql.autoBroadcastJoinThreshold"
LEAST_SIZE = "spark.sql.adaptive.coalescePartitions.minPartitionSize"
PARTITIONS = "spark.sql.shuffle.partitions"
SKEW_THRESHOLD = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes"
SPLIT_SIZE = "spark.sql.files.maxPartitionBytes"


@dataclass(frozen=True)
class Trial:
    name: str
    job: str  # a function of tunable_jobs.py
    settings: Properties
    # Each of these is applied on top of `settings`. A job that is well tuned has none.
    by_hand: list[Properties]
    master: str = TWO_CORES


TOIL_TRIAL = "toil"
TRIALS = [
    Trial(
        "many_partitions",
        "shortages",
        {ADAPTIVE: "false", PARTITIONS: "1000"},
        [{PARTITIONS: "2"}, {PARTITIONS: "8"}, {ADAPTIVE: "true", PARTITIONS: "4"}],
    ),
    Trial(
        "many_adaptive_partitions",
        "shortages",
        {PARTITIONS: "50000"},
        [{PARTITIONS: "2"}, {PARTITIONS: "8"}, {PARTITIONS: "200"}],
    ),
    Trial(
        "few_partitions",
        "distinct_orders",
        {ADAPTIVE: "false", PARTITIONS: "2"},
        [{PARTITIONS: "16"}, {PARTITIONS: "64"}, {PARTITIONS: "16", "spark.driver.memory": "4g"}],
    ),
    Trial(
        "one_partition",
        "device_keys",
        {ADAPTIVE: "false", PARTITIONS: "1"},
        [{PARTITIONS: "2"}, {PARTITIONS: "8"}],
    ),
    Trial(
        "merged_partitions",
        "device_keys",
        {},
        [{LEAST_SIZE: "16k"}, {ADAPTIVE: "false", PARTITIONS: "2"}],
    ),
    Trial(
        "tiny_splits",
        "revenue",
        {SPLIT_SIZE: "96k"},
        [{SPLIT_SIZE: "32m"}, {SPLIT_SIZE: "128m"}, {SPLIT_SIZE: "512m", PARTITIONS: "2"}],
    ),
    Trial(
        "no_broadcast",
        "payments_by_initial",
        {BROADCAST: "-1"},
        [{BROADCAST: "64m"}, {BROADCAST: "64m", PARTITIONS: "2"}],
    ),
    Trial(
        "skewed_join",
        "signed_clicks",
        {ADAPTIVE: "false", BROADCAST: "-1", PARTITIONS: "16"},
        [
            {ADAPTIVE: "true", SKEW_THRESHOLD: "4m", ADVISORY_SIZE: "4m"},
            {ADAPTIVE: "true", SKEW_THRESHOLD: "16m", ADVISORY_SIZE: "16m"},
            {BROADCAST: "256m", "spark.driver.memory": "4g"},
        ],
    ),
    Trial(
        "small_heap",
        "pages_by_site",
        {"spark.executor.memory": "512m"},
        [{"spark.executor.memory": "2g"}, {"spark.executor.memory": "4g"}],
        master="local-cluster[2,1,4096]",
    ),
    Trial(
        "one_executor",
        "vouchers",
        {"spark.cores.max": "1"},
        [{"spark.cores.max": "2"}],
        master="local-cluster[2,1,1024]",
    ),
    Trial(
        "high_parallelism",
        "word_counts",
        {"spark.default.parallelism": "200"},
        [{"spark.default.parallelism": "2"}, {"spark.default.parallelism": "4"}],
    ),
    Trial("tuned_scan", "revenue", {}, []),
    Trial("tuned_join", "payments_by_initial", {BROADCAST: "64m", PARTITIONS: "8"}, []),
]
