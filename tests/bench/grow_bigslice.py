#!/usr/bin/env python3
"""Write a synthetic bigslice trace with any number of task events.

The schedule is simulated: ops run one after another on a fixed pool of machines, and no two
tasks overlap on one (pid, tid). As in a real file, machine names come first, tasks follow in
no useful order, and invocations come last. OUT ending in .gz is compressed.
"""

from __future__ import annotations

import argparse
import gzip
import heapq
import json
import random
from collections.abc import Iterator
from typing import TextIO

OPS = [
    "reader_map",
    "reader_flatmap_filter",
    "cogroup_map",
    "reduce_map",
    "reshard_writer",
    "fold_filter_scan",
]
SHARDS = [1, 64, 500, 1000, 2000, 4096, 8000]
SLOTS = 15
LOST = '"error":{"Kind":8,"Severity":1,"Message":"machine stopped","Err":{}},"error_type":"lost"'


def machine_name(pid: int) -> str:
    address = f"https://worker-{pid:03}.example.com/"
    return (
        f'{{"pid":{pid},"tid":0,"ts":{(pid - 1) * 100},"ph":"M",'
        f'"name":"process_name","args":{{"name":"{address}"}}}}'
    )


def span(pid: int, tid: int, ts: int, dur: int, name: str, cat: str, args: str) -> str:
    return (
        f'{{"pid":{pid},"tid":{tid},"ts":{ts},"ph":"X","dur":{dur},'
        f'"name":"{name}","cat":"{cat}","args":{{{args}}}}}'
    )


def op_events(
    rng: random.Random, op: str, shards: int, machines: int, start: int, lost: float
) -> tuple[list[str], int]:
    """Schedule one op; return its events and the time at which the last one ends."""
    free = [(start, tid, pid) for tid in range(1, SLOTS + 1) for pid in range(1, machines + 1)]
    typical = 10 ** rng.uniform(6, 8.3)
    reads = 0.0 if "_reader" in op else rng.uniform(0.05, 0.6)
    writes = rng.uniform(0.01, 0.3)
    events, end = [], start
    for shard in range(shards):
        at, tid, pid = free[0]
        at += 50 + int(rng.random() * 3000)
        dur = 1 + int(typical * rng.lognormvariate(0, 0.35))
        if lost and rng.random() < lost:
            args = LOST
        else:
            read, write = int(dur * reads * rng.random()), int(dur * writes * rng.random())
            args = f'"readDuration":{read},"writeDuration":{write}'
        events.append(span(pid, tid, at, dur, f"{op}@{shards}:{shard}", "task", args))
        heapq.heapreplace(free, (at + dur, tid, pid))
        end = max(end, at + dur)
    return events, end


def trace_events(tasks: int, seed: int, lost: float) -> Iterator[str]:
    rng = random.Random(seed)
    machines = min(200, max(2, tasks // 2000))
    yield from map(machine_name, range(1, machines + 1))
    compiles: list[str] = []
    pending: list[str] = []
    now, invocation = machines * 100, 0
    while tasks > 0:
        invocation += 1
        call = {
            "args": [f"/data/batch-{invocation:04}/part-*", str(rng.randrange(100))],
            "location": f"example.com/pipeline/main.go:{40 + invocation % 7 * 9}",
        }
        args = json.dumps(call, separators=(",", ":"))[1:-1]
        for pid in range(1, machines + 1):
            dur = rng.randrange(2000, 90000)
            compiles.append(span(pid, 1, now, dur, str(invocation), "invocation", args))
        now += 90000
        for op in OPS[: rng.randint(2, len(OPS))]:
            shards = min(tasks, rng.choice(SHARDS))
            events, now = op_events(rng, f"inv{invocation}_{op}", shards, machines, now, lost)
            pending += events
            tasks -= shards
        if len(pending) > 200_000 or tasks == 0:
            rng.shuffle(pending)
            yield from pending
            pending = []
    rng.shuffle(compiles)
    yield from compiles


def open_text(path: str) -> TextIO:
    if path.endswith(".gz"):
        return gzip.open(path, "wt", encoding="utf-8")
    return open(path, "w", encoding="utf-8")


def write_trace(path: str, events: Iterator[str]) -> None:
    with open_text(path) as out:
        out.write('{"traceEvents":[')
        for number, event in enumerate(events):
            out.write("," + event if number else event)
        out.write("]}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, required=True, help="number of task events")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--lost", type=float, default=0, help="share of lost tasks (slicetrace panics on any)"
    )
    parser.add_argument("out", metavar="OUT")
    options = parser.parse_args()
    write_trace(options.out, trace_events(options.events, options.seed, options.lost))


if __name__ == "__main__":
    main()
