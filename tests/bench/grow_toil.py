#!/usr/bin/env python3
"""Write a synthetic Toil file job store that holds N job records.

usage: grow_toil.py --events N [--seed S] [--layout inbox|flat] [--scattered] OUT

The run resembles a genome alignment on a cluster: rounds of jobs that last from
milliseconds to hours, some chained in one worker, a few failed and retried.
`inbox` is the layout of Toil 8.1 and later; `flat` is that of Toil 6.1 and 7.
With --scattered, each worker's jobs have a type of their own, as in a CWL scatter.
"""

from __future__ import annotations

import argparse
import heapq
import json
import pickle
import random
import sys
import types
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

FAN_OUT = 1000
SPRAY_NAMES = "abcdefghijklmnopqrstuvwxyz0123456789"
FIRST_START = 1_767_225_600.0
SLOTS = 400
ROUNDS = 8
CHAIN_CHANCE = 0.2
FAILURE_CHANCE = 0.004


class Kind(NamedTuple):
    name: str
    weight: float
    seconds: float
    spread: float
    cores: float
    busy: float
    memory_mib: int
    disk_mib: int


KINDS = [
    Kind("JobFunctionWrappingJob.align.chunks.run_lastz", 52, 420, 0.9, 1, 0.96, 900, 60),
    Kind("JobFunctionWrappingJob.align.chunks.split", 6, 3, 0.6, 1, 0.6, 210, 400),
    Kind("JobFunctionWrappingJob.align.chunks.merge", 6, 25, 0.8, 1, 0.4, 350, 2500),
    Kind("RepeatMask", 14, 150, 0.5, 2, 0.85, 2200, 120),
    Kind("ChainAlignments", 6, 900, 1.0, 4, 0.7, 14000, 9000),
    Kind("EncapsulatedJob", 10, 0.004, 0.5, 0.1, 0.95, 120, 0),
    Kind("ExportHal", 1, 2400, 0.7, 8, 0.12, 30000, 80000),
    Kind("Consolidate", 0.5, 20000, 0.8, 64, 0.55, 380000, 150000),
    Kind("Cleanup", 4.5, 0.2, 0.7, 0.5, 0.3, 130, 0),
]


def config_pickle(out: Path, rng: random.Random) -> bytes:
    """Pickle settings under Toil's class name, with no need for Toil itself."""
    module = types.ModuleType("toil.common")
    config_class = type("Config", (), {"__module__": module.__name__})
    vars(module)["Config"] = config_class
    sys.modules.update({"toil": types.ModuleType("toil"), module.__name__: module})
    config = config_class()
    vars(config).update(
        workflowID=f"{rng.getrandbits(128):032x}",
        workflowAttemptNumber=0,
        jobStore=f"file:{out.name}",
        batchSystem="slurm",
        stats=True,
        defaultMemory=2**31,
        defaultCores=1,
        defaultDisk=2**31,
        maxCores=2**63 - 1,
        maxMemory=2**63 - 1,
        retryCount=1,
        symlinkImports=True,
        moveOutputs=False,
        symlink_job_store_reads=True,
    )
    return pickle.dumps(config, 5)


class Store:
    """Places stats files as Toil does: a full folder overflows into one-letter subfolders."""

    def __init__(self, out: Path, flat: bool, rng: random.Random) -> None:
        self.stats, self.flat, self.rng = out / "stats", flat, rng
        self.sizes: Counter[Path] = Counter()
        shared = out / "files" / "shared"
        for folder in (shared, out / "jobs", self.stats):
            folder.mkdir(parents=True)
        if not flat:
            (self.stats / "inbox").mkdir()
            (self.stats / "archive").mkdir()
        (shared / "config.pickle").write_bytes(config_pickle(out, rng))
        (shared / "succeeded.log").touch()

    def write(self, record: dict[str, Any], seen: bool) -> None:
        folder = self.stats if self.flat else self.stats / ("archive" if seen else "inbox")
        while self.sizes[folder] >= FAN_OUT:
            folder /= self.rng.choice(SPRAY_NAMES)
        if not self.sizes[folder]:
            folder.mkdir(exist_ok=True)
        self.sizes[folder] += 1
        suffix = ".new" if self.flat and seen else ""
        (folder / f"stats{self.rng.getrandbits(128):032x}{suffix}").write_text(json.dumps(record))


def worker_record(
    kind: Kind, name: str, count: int, start: float, flat: bool, rng: random.Random
) -> tuple[dict[str, Any], float]:
    """Return the record of a worker that runs up to `count` jobs, and the time when it ends."""
    jobs: list[dict[str, str]] = []
    notes: list[dict[str, Any]] = []
    worker = {"logs_to_leader": notes, "logging_user_streams": [], "requested_cores": kind.cores}
    record = {"jobs": jobs, "workers": worker}
    now, cpu, memory, most_disk = start, 0.0, 0, 0
    for _ in range(count):
        seconds = kind.seconds * rng.lognormvariate(0, kind.spread)
        clock = round(seconds * kind.cores * kind.busy * rng.uniform(0.8, 1.06), 6)
        memory = max(memory, int(kind.memory_mib * 1024 * rng.lognormvariate(0, 0.3)))
        disk = 4096 * (1 + int(kind.disk_mib * 256 * rng.lognormvariate(0, 0.6)))
        failed = not flat and rng.random() < FAILURE_CHANCE
        job = {
            "start": now,
            "time": seconds,
            "clock": clock,
            "class_name": name,
            "memory": memory,
            "requested_cores": kind.cores,
            "disk": disk,
            "succeeded": not failed,
        }
        if flat:
            del job["start"], job["succeeded"]
        jobs.append({key: str(value) for key, value in job.items()})
        now, cpu, most_disk = now + seconds + 0.01, cpu + clock + 0.005, max(most_disk, disk)
        if failed:
            return record, now
        instance = f"kind-{name.split('.')[-1]}/instance-{rng.getrandbits(32):08x}"
        notes.append({"text": f"Job {instance} v1 used {disk}B of disk.", "level": 10})
    worker.update(time=str(now - start), clock=str(cpu), memory=str(memory))
    worker.update(disk=str(most_disk), jobs_run=len(jobs))
    return record, now


def grow(out: Path, events: int, flat: bool, scattered: bool, rng: random.Random) -> None:
    store = Store(out, flat, rng)
    free_at = [FIRST_START + 5] * min(SLOTS, events // 20 + 1)
    weights = [kind.weight for kind in KINDS]
    written = 0
    while written < events:
        kind = rng.choices(KINDS, weights)[0]
        name = kind.name if "." in kind.name else f"Anc{written * ROUNDS // events}.{kind.name}"
        if scattered:
            name = f"CWLJob align.{kind.name.rpartition('.')[2]}.{written}.tool"
        count = min(rng.randint(2, 4) if rng.random() < CHAIN_CHANCE else 1, events - written)
        start = heapq.heappop(free_at) + rng.uniform(1, 20)
        record, end = worker_record(kind, name, count, start, flat, rng)
        heapq.heappush(free_at, end)
        store.write(record, seen=True)
        written += len(record["jobs"])
    elapsed = max(free_at) - FIRST_START + 2
    store.write({"total_time": str(elapsed), "total_clock": str(elapsed * 0.03)}, seen=False)


def main() -> None:
    parser = argparse.ArgumentParser(usage=(__doc__ or "").split("usage: ")[1])
    parser.add_argument("--events", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--layout", choices=["inbox", "flat"], default="inbox")
    parser.add_argument("--scattered", action="store_true")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    if options.events < 0:
        parser.error("--events cannot be negative")
    if options.out.exists() and (options.out.is_file() or any(options.out.iterdir())):
        parser.error(f"{options.out} exists and is not an empty folder")
    flat = options.layout == "flat"
    grow(options.out, options.events, flat, options.scattered, random.Random(options.seed))


if __name__ == "__main__":
    main()
