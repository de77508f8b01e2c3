#!/usr/bin/env python3
"""Write a synthetic Spark 3.5 event log of any size.

usage: grow_spark.py --events N [--seed S] [--executors E] OUT

N is the number of task attempts; each costs about 5 kB, so 200000 gives about 1 GB. OUT is one
uncompressed file (`-` for stdout). The application runs SQL queries of four stages each (two
scans, a join, a write), with plans, adaptive updates and accumulables. A few tasks fail and are
retried, and some joins are skewed and spill.
"""

from __future__ import annotations

import argparse
import heapq
import json
import random
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TextIO

Json = dict[str, Any]
APP_ID = "application_1700000000000_0042"
START_MS = 1_700_000_000_000
CORES = 4
SQL_UI = "org.apache.spark.sql.execution.ui.SparkListener"
TABLES = ["store_sales", "web_sales", "catalog_sales", "inventory", "customer", "item"]
FAILURE_RATE = 0.002
EXECUTOR_METRICS = """JVMHeapMemory JVMOffHeapMemory OnHeapExecutionMemory OffHeapExecutionMemory
    OnHeapStorageMemory OffHeapStorageMemory OnHeapUnifiedMemory OffHeapUnifiedMemory
    DirectPoolMemory MappedPoolMemory ProcessTreeJVMVMemory ProcessTreeJVMRSSMemory
    ProcessTreePythonVMemory ProcessTreePythonRSSMemory ProcessTreeOtherVMemory
    ProcessTreeOtherRSSMemory MinorGCCount MinorGCTime MajorGCCount MajorGCTime
    TotalGCTime""".split()

# Accumulator name -> the measure (see `measure`) that feeds it.
ALWAYS = {
    "executorDeserializeTime": "deserialize",
    "executorDeserializeCpuTime": "deserialize_cpu",
    "executorRunTime": "run",
    "executorCpuTime": "cpu",
    "resultSize": "result",
    "jvmGCTime": "gc",
    "peakExecutionMemory": "peak",
}
READS_FILES = {"input.bytesRead": "in_bytes", "input.recordsRead": "in_rows"}
WRITES_FILES = {"output.bytesWritten": "out_bytes", "output.recordsWritten": "out_rows"}
READS_SHUFFLE = {
    "memoryBytesSpilled": "memory_spill",
    "diskBytesSpilled": "disk_spill",
    "shuffle.read.remoteBlocksFetched": "remote_blocks",
    "shuffle.read.localBlocksFetched": "local_blocks",
    "shuffle.read.remoteBytesRead": "remote_bytes",
    "shuffle.read.localBytesRead": "local_bytes",
    "shuffle.read.fetchWaitTime": "fetch_wait",
    "shuffle.read.recordsRead": "read_rows",
}
WRITES_SHUFFLE = {
    "shuffle.write.bytesWritten": "write_bytes",
    "shuffle.write.recordsWritten": "write_rows",
    "shuffle.write.writeTime": "write_ns",
}
MEASURES = [
    *(ALWAYS | READS_FILES | WRITES_FILES | READS_SHUFFLE | WRITES_SHUFFLE).values(),
    "rows",
]

# Plan node -> its SQL metrics as (name, type, measure).
ROWS = ("number of output rows", "sum", "rows")
SQL_METRICS: dict[str, list[tuple[str, str, str]]] = {
    "Scan": [ROWS, ("scan time", "timing", "run")],
    "Filter": [ROWS],
    "WholeStageCodegen": [("duration", "timing", "run")],
    "Sort": [("peak memory", "size", "peak"), ("spill size", "size", "memory_spill")],
    "SortMergeJoin": [ROWS],
    "HashAggregate": [ROWS, ("time in aggregation build", "timing", "run")],
    "Exchange": [
        ("shuffle bytes written", "size", "write_bytes"),
        ("shuffle records written", "sum", "write_rows"),
        ("shuffle write time", "nsTiming", "write_ns"),
    ],
    "Union": [],
    "Execute": [("written output", "size", "out_bytes"), ROWS],
}


def dumps(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def template(value: Any) -> str:
    """Return JSON text in which each string "<name>" has become the placeholder %(name)d."""
    return dumps(value).replace('"<', "%(").replace('>"', ")d")


TASK_METRICS = template(
    {
        "Executor Deserialize Time": "<deserialize>",
        "Executor Deserialize CPU Time": "<deserialize_cpu>",
        "Executor Run Time": "<run>",
        "Executor CPU Time": "<cpu>",
        "Peak Execution Memory": "<peak>",
        "Result Size": "<result>",
        "JVM GC Time": "<gc>",
        "Result Serialization Time": 0,
        "Memory Bytes Spilled": "<memory_spill>",
        "Disk Bytes Spilled": "<disk_spill>",
        "Shuffle Read Metrics": {
            "Remote Blocks Fetched": "<remote_blocks>",
            "Local Blocks Fetched": "<local_blocks>",
            "Fetch Wait Time": "<fetch_wait>",
            "Remote Bytes Read": "<remote_bytes>",
            "Remote Bytes Read To Disk": 0,
            "Local Bytes Read": "<local_bytes>",
            "Total Records Read": "<read_rows>",
            "Remote Requests Duration": "<fetch_wait>",
            "Push Based Shuffle": {
                "Corrupt Merged Block Chunks": 0,
                "Merged Fetch Fallback Count": 0,
                **{
                    f"Merged {where} {what}": 0
                    for what in ("Blocks Fetched", "Chunks Fetched", "Bytes Read")
                    for where in ("Remote", "Local")
                },
                "Merged Remote Requests Duration": 0,
            },
        },
        "Shuffle Write Metrics": {
            "Shuffle Bytes Written": "<write_bytes>",
            "Shuffle Write Time": "<write_ns>",
            "Shuffle Records Written": "<write_rows>",
        },
        "Input Metrics": {"Bytes Read": "<in_bytes>", "Records Read": "<in_rows>"},
        "Output Metrics": {"Bytes Written": "<out_bytes>", "Records Written": "<out_rows>"},
        "Updated Blocks": [],
    }
)
TASK_EXECUTOR_METRICS = template(dict.fromkeys(EXECUTOR_METRICS, 0) | {"JVMHeapMemory": "<heap>"})
TASK_INFO = (
    '"Task Info":{"Task ID":%d,"Index":%d,"Attempt":%d,"Partition ID":%d,"Launch Time":%d,'
    '"Executor ID":"%d","Host":"%s","Locality":"PROCESS_LOCAL","Speculative":false,'
    '"Getting Result Time":0,'
)
SUCCESS = dumps({"Reason": "Success"})
FAILURE = dumps(
    {
        "Reason": "ExceptionFailure",
        "Class Name": "java.io.IOException",
        "Description": "Connection reset by peer",
        "Stack Trace": [
            {
                "Declaring Class": "com.example.etl.Reader",
                "Method Name": "next",
                "File Name": "Reader.scala",
                "Line Number": line,
            }
            for line in range(40, 60)
        ],
        "Full Stack Trace": "java.io.IOException: Connection reset by peer\n"
        + "".join(f"\tat com.example.etl.Reader.next(Reader.scala:{n})\n" for n in range(40, 60)),
        "Accumulator Updates": [],
    }
)


@dataclass
class Accumulator:
    id: int
    name: str
    measure: str
    sql: bool

    def describe(self, **values: str) -> str:
        """Return JSON text with the given values, which SQL metrics write as strings."""
        quote = '"' if self.sql else ""
        body = "".join(f'"{key}":{quote}{text}{quote},' for key, text in values.items())
        tail = ',"Metadata":"sql"' if self.sql else ""
        return (
            f'{{"ID":{self.id},"Name":"{self.name}",{body}'
            f'"Internal":true,"Count Failed Values":true{tail}}}'
        )


@dataclass
class Stage:
    id: int
    role: str
    name: str
    tasks: int
    parents: list[int]
    accumulators: list[Accumulator] = field(default_factory=list)
    attempt: int = 0

    def info(self) -> Json:
        level = {"Use Disk": False, "Use Memory": False, "Deserialized": False, "Replication": 1}
        first = "FileScanRDD" if self.role == "scan" else "ShuffledRowRDD"
        rdds = [
            {
                "RDD ID": self.id * 3 + i,
                "Name": "MapPartitionsRDD" if i else first,
                "Scope": dumps({"id": str(self.id * 3 + i), "name": "WholeStageCodegen (1)"}),
                "Callsite": self.name,
                "Parent IDs": [self.id * 3 + i - 1] if i else [],
                "Storage Level": level,
                "Barrier": False,
                "DeterministicLevel": "DETERMINATE",
                "Number of Partitions": self.tasks,
                "Number of Cached Partitions": 0,
                "Memory Size": 0,
                "Disk Size": 0,
            }
            for i in (2, 1, 0)
        ]
        return {
            "Stage ID": self.id,
            "Stage Attempt ID": self.attempt,
            "Stage Name": self.name,
            "Number of Tasks": self.tasks,
            "RDD Info": rdds,
            "Parent IDs": self.parents,
            "Details": "org.apache.spark.sql.DataFrameWriter.save(DataFrameWriter.scala:251)",
            "Accumulables": [],
            "Resource Profile Id": 0,
        }


def host(executor: int) -> str:
    return f"worker-{(executor + 1) // 2}.example.com"


def describe_plan(node: Json, depth: int = 0) -> str:
    line = "   " * depth + "+- " + str(node["simpleString"]) + "\n"
    return line + "".join(describe_plan(child, depth + 1) for child in node["children"])


def plan_fields(execution: int, plan: Json, text: str) -> Json:
    return {
        "executionId": execution,
        "physicalPlanDescription": "== Physical Plan ==\n" + text,
        "sparkPlanInfo": plan,
    }


class Application:
    def __init__(self, out: TextIO, seed: int, executors: int) -> None:
        self.out, self.random, self.executors = out, random.Random(seed), executors
        self.now = START_MS
        self.task_ids, self.accumulator_ids, self.stage_ids = count(), count(), count()

    def emit(self, event: str, fields: Json) -> None:
        name = event if "." in event else "SparkListener" + event
        self.out.write(dumps({"Event": name} | fields) + "\n")

    def add_block_manager(self, executor: str, where: str) -> None:
        memory = 4_965_217_075
        self.emit(
            "BlockManagerAdded",
            {
                "Block Manager ID": {"Executor ID": executor, "Host": where, "Port": 40_000},
                "Maximum Memory": memory,
                "Timestamp": self.now,
                "Maximum Onheap Memory": memory,
                "Maximum Offheap Memory": 0,
            },
        )

    def start(self) -> None:
        self.emit("LogStart", {"Spark Version": "3.5.5"})
        self.add_block_manager("driver", "master.example.com")
        properties = {
            "spark.app.id": APP_ID,
            "spark.app.name": "warehouse-refresh",
            "spark.master": "yarn",
            "spark.executor.cores": str(CORES),
            "spark.executor.instances": str(self.executors),
            "spark.executor.memory": "8g",
            "spark.scheduler.mode": "FIFO",
        }
        self.emit(
            "EnvironmentUpdate",
            {
                "JVM Information": {"Java Version": "17.0.15", "Scala Version": "version 2.12.18"},
                "Spark Properties": properties,
                "Hadoop Properties": {"fs.defaultFS": "hdfs://master.example.com"},
                "System Properties": {"file.encoding": "UTF-8"},
                "Metrics Properties": {},
                "Classpath Entries": {"/opt/spark/conf/": "System Classpath"},
            },
        )
        name = properties["spark.app.name"]
        self.emit(
            "ApplicationStart",
            {"App Name": name, "App ID": APP_ID, "Timestamp": self.now, "User": "etl"},
        )
        for executor in range(1, self.executors + 1):
            self.now += self.random.randrange(20, 200)
            info = {"Host": host(executor), "Total Cores": CORES, "Log Urls": {}}
            self.emit(
                "ExecutorAdded",
                {"Timestamp": self.now, "Executor ID": str(executor), "Executor Info": info},
            )
            self.add_block_manager(str(executor), host(executor))

    def end(self) -> None:
        self.emit("ApplicationEnd", {"Timestamp": self.now + 40})

    def stage(self, role: str, name: str, tasks: int, parents: list[Stage]) -> Stage:
        stage = Stage(next(self.stage_ids), role, name, tasks, [p.id for p in parents])
        reads = READS_FILES if role == "scan" else READS_SHUFFLE
        writes = WRITES_FILES if role == "write" else WRITES_SHUFFLE
        for key, measure in (ALWAYS | reads | writes).items():
            number, label = next(self.accumulator_ids), "internal.metrics." + key
            stage.accumulators.append(Accumulator(number, label, measure, False))
        return stage

    def node(self, stage: Stage, name: str, arguments: str, *children: Json) -> Json:
        metrics = []
        for label, kind, measure in SQL_METRICS[name.split()[0]]:
            number = next(self.accumulator_ids)
            stage.accumulators.append(Accumulator(number, label, measure, True))
            metrics.append({"name": label, "accumulatorId": number, "metricType": kind})
        return {
            "nodeName": name,
            "simpleString": f"{name} {arguments}".strip(),
            "children": list(children),
            "metadata": {},
            "metrics": metrics,
        }

    def plan_scan(self, stage: Stage) -> Json:
        table = self.random.choice(TABLES)
        columns = ",".join(f"{table}_c{i}#{stage.id * 40 + i}" for i in range(40))
        node = self.node(stage, "Scan parquet " + table, f"[{columns}] Batched: true")
        node["metadata"] = {
            "Format": "Parquet",
            "Location": f"InMemoryFileIndex(1 paths)[hdfs://master.example.com/tables/{table}]",
            "PushedFilters": f"[IsNotNull({table}_c0)]",
            "ReadSchema": "struct<" + ",".join(f"{table}_c{i}:bigint" for i in range(40)) + ">",
        }
        node = self.node(stage, "Filter", "isnotnull(key#0L)", node)
        node = self.node(stage, "WholeStageCodegen (1)", "", node)
        return self.node(stage, "Exchange", "hashpartitioning(key#0L, 200)", node)

    def plan(self, left: Stage, right: Stage, join: Stage, write: Stage) -> Json:
        sides = [self.node(join, "Sort", "[key#0L ASC]", self.plan_scan(s)) for s in (left, right)]
        node = self.node(join, "SortMergeJoin", "[key#0L], [key#1L], Inner", *sides)
        node = self.node(join, "WholeStageCodegen (2)", "", node)
        node = self.node(join, "Exchange", "hashpartitioning(day#2, 200)", node)
        node = self.node(write, "HashAggregate", "(keys=[day#2], functions=[sum(net#3)])", node)
        return self.node(write, "Execute InsertIntoHadoopFsRelationCommand", "Parquet", node)

    def measure(self, role: str, run: int) -> dict[str, int]:
        chance = self.random.random
        size = int(run * 9000 * (0.9 + chance() / 5))
        rows = size // 70
        m = dict.fromkeys(MEASURES, 0)
        m.update(run=run, rows=rows, peak=size * 2, result=2000 + int(chance() * 3000))
        m.update(cpu=int(run * 1e6 * (0.6 + chance() / 3)), gc=int(run * chance() / 20))
        m.update(deserialize=2 + int(chance() * 20), deserialize_cpu=int(1e6 + chance() * 1e6))
        if role == "scan":
            m.update(in_bytes=size, in_rows=rows)
        else:
            m.update(remote_bytes=size - size // 20, local_bytes=size // 20, read_rows=rows)
            m.update(remote_blocks=190, local_blocks=10, fetch_wait=int(run * chance() / 10))
            if size > 400_000_000:
                m.update(memory_spill=size * 3, disk_spill=size)
        if role == "write":
            m.update(out_bytes=size // 5, out_rows=rows // 4)
        else:
            m.update(write_bytes=size // 2, write_rows=rows, write_ns=size * 3)
        m["heap"] = 1_500_000_000 + int(chance() * 5e9)
        return m

    def run_stage(self, stage: Stage, retries: int, properties: Json) -> None:
        """Write the stage's tasks, and `retries` failed attempts, as a FIFO scheduler runs them."""
        info = stage.info() | {"Submission Time": self.now}
        self.emit("StageSubmitted", {"Stage Info": info, "Properties": properties})
        typical = self.random.uniform(1500, 12000)
        skewed = stage.role == "join" and self.random.random() < 0.2
        hot = self.random.randrange(stage.tasks) if skewed else -1
        failing = set(self.random.sample(range(stage.tasks), retries))
        accumulables = ",".join(
            a.describe(Update=f"%({a.measure})d", Value=f"%(total_{a.measure})d")
            for a in stage.accumulators
        )
        head = f'"Stage ID":{stage.id},"Stage Attempt ID":{stage.attempt}'
        kind = "ResultTask" if stage.role == "write" else "ShuffleMapTask"
        totals = {"total_" + name: 0 for name in MEASURES}
        waiting = deque((index, 0) for index in range(stage.tasks))
        free = deque(e for _ in range(CORES) for e in range(1, self.executors + 1))
        running: list[tuple[int, int, int, int, int, str, dict[str, int]]] = []
        while waiting or running:
            while waiting and free:
                (index, attempt), executor = waiting.popleft(), free.popleft()
                run = typical * self.random.lognormvariate(0, 0.2) * (25 if index == hot else 1)
                m, task = self.measure(stage.role, int(run)), next(self.task_ids)
                text = TASK_INFO % (task, index, attempt, index, self.now, executor, host(executor))
                self.out.write(
                    f'{{"Event":"SparkListenerTaskStart",{head},{text}"Finish Time":0,'
                    '"Failed":false,"Killed":false,"Accumulables":[]}}\n'
                )
                finish = self.now + m["run"] + m["deserialize"] + 5
                heapq.heappush(running, (finish, task, index, attempt, executor, text, m))
            self.now, _, index, attempt, executor, text, m = heapq.heappop(running)
            free.append(executor)
            failed = attempt == 0 and index in failing
            if failed:
                waiting.appendleft((index, 1))
            else:
                for name in MEASURES:
                    totals["total_" + name] += m[name]
            updates = "" if failed else accumulables % (m | totals)
            self.out.write(
                f'{{"Event":"SparkListenerTaskEnd",{head},"Task Type":"{kind}",'
                f'"Task End Reason":{FAILURE if failed else SUCCESS},{text}'
                f'"Finish Time":{self.now},"Failed":{"true" if failed else "false"},'
                f'"Killed":false,"Accumulables":[{updates}]}},'
                f'"Task Executor Metrics":{TASK_EXECUTOR_METRICS % m},'
                f'"Task Metrics":{TASK_METRICS % m}}}\n'
            )
        self.now += 3
        sums = [a.describe(Value=str(totals["total_" + a.measure])) for a in stage.accumulators]
        info |= {"Completion Time": self.now, "Accumulables": [json.loads(s) for s in sums]}
        self.emit("StageCompleted", {"Stage Info": info})

    def run_query(self, number: int, attempts: int) -> None:
        """Write one SQL execution of exactly `attempts` task attempts."""
        name = f"save at Refresh.scala:{100 + number % 37 * 9}"
        shares = [attempts * 2 // 5, attempts // 5, attempts // 4]
        shares.append(attempts - sum(shares))
        retries = [int(share * FAILURE_RATE + self.random.random() / 2) for share in shares]
        tasks = [share - retried for share, retried in zip(shares, retries)]
        left, right = (self.stage("scan", name, n, []) for n in tasks[:2])
        join = self.stage("join", name, tasks[2], [left, right])
        write = self.stage("write", name, tasks[3], [join])
        stages = [left, right, join, write]
        plan = self.plan(*stages)
        text = describe_plan(plan)
        with self.execution(number, stages, plan, text) as properties:
            for stage, retried in zip(stages, retries):
                if stage.tasks:
                    self.run_stage(stage, retried, properties)
                    update = plan_fields(number, plan, text)
                    self.emit(SQL_UI + "SQLAdaptiveExecutionUpdate", update)

    @contextmanager
    def execution(
        self, number: int, stages: list[Stage], plan: Json, plan_text: str = ""
    ) -> Iterator[Json]:
        """Write the start and the end of a SQL execution with one job. Yield its properties."""
        name = stages[0].name
        described = plan_fields(number, plan, plan_text)
        start = {"rootExecutionId": number, "description": name, "details": name, "time": self.now}
        self.emit(SQL_UI + "SQLExecutionStart", described | start | {"modifiedConfigs": {}})
        self.now += self.random.randrange(50, 900)
        properties = {"spark.sql.execution.id": str(number), "spark.app.id": APP_ID}
        job = {
            "Job ID": number,
            "Submission Time": self.now,
            "Stage Infos": [stage.info() for stage in stages],
            "Stage IDs": [stage.id for stage in stages],
            "Properties": properties,
        }
        self.emit("JobStart", job)
        yield properties
        result = {"Result": "JobSucceeded"}
        self.emit("JobEnd", {"Job ID": number, "Completion Time": self.now, "Job Result": result})
        end = {"executionId": number, "time": self.now, "errorMessage": ""}
        self.emit(SQL_UI + "SQLExecutionEnd", end)

    def write(self, attempts: int) -> None:
        self.start()
        numbers = count()
        while attempts > 0:
            size = min(attempts, self.random.randrange(400, 4000))
            self.run_query(next(numbers), size)
            attempts -= size
        self.end()


def main() -> None:
    parser = argparse.ArgumentParser(usage=(__doc__ or "").split("usage: ")[1])
    parser.add_argument("--events", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--executors", type=int, default=20)
    parser.add_argument("out")
    options = parser.parse_args()
    if options.events < 0 or options.executors < 1:
        parser.error("--events must be at least 0, --executors at least 1")
    target = sys.stdout.fileno() if options.out == "-" else options.out
    with open(target, "w", encoding="utf-8", buffering=1 << 20) as out:
        Application(out, options.seed, options.executors).write(options.events)


if __name__ == "__main__":
    main()
