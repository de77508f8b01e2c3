"""Writes small synthetic Kineto traces for the cases. Times are microseconds."""

import json
from itertools import count
from pathlib import Path
from typing import Any

Event = dict[str, Any]
ALL_REDUCE = "ncclDevKernel_AllReduce_Sum_f32_RING_LL"
SEND_RECV = "ncclDevKernel_SendRecv"
LOADER = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"
correlations = count(1)


def event(category: str, name: str, start: float, length: float, **members: Any) -> list[Event]:
    common = {"ph": "X", "cat": category, "name": name, "pid": 1, "tid": 1}
    return [common | {"ts": start, "dur": length} | members]


def note(name: str, start: float, length: float, **members: Any) -> list[Event]:
    return event("user_annotation", name, start, length, **members)


def kernel(
    name: str,
    start: float,
    length: float,
    launch: float | None = 0,
    stream: int = 7,
    category: str = "kernel",
    args: Event | None = None,
) -> list[Event]:
    """Return a device event and, unless `launch` is None, its launch at that time."""
    link = {"correlation": next(correlations)}
    events = event(category, name, start, length, args=link | {"stream": stream} | (args or {}))
    if launch is not None:
        events += event("cuda_runtime", "cudaLaunchKernel", launch, 1, args=link)
    return events


def write(path: str, events: list[Event], rank: int | None = None, ranks: int = 1, **keys: Any) -> None:
    trace = {"deviceProperties": [], "traceEvents": events} | keys
    if rank is not None:
        trace["distributedInfo"] = {"backend": "nccl", "rank": rank, "world_size": ranks}
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(trace).replace("}, {", "},\n{"))


def job(folder: str, ranks: list[dict[str, int]], steps: int = 4, transfer: int = 1000) -> None:
    """Write a job whose ranks each load, pause, copy and compute, and then all-reduce together."""
    length = max(sum(parts.values()) for parts in ranks) + transfer
    for rank, parts in enumerate(ranks):
        events = []
        for step in range(steps):
            start = now = step * length
            events += note(f"ProfilerStep#{step + 1}", start, length)
            for part, time in parts.items():
                if part in ("load", "log"):
                    events += note(LOADER if part == "load" else "log_metrics", now, time)
                elif part == "copy":
                    events += kernel("Memcpy HtoD", now, time, start, category="gpu_memcpy")
                elif part == "gaps":
                    for tenth in range(1, 11):
                        events += kernel("tiny", now + tenth * time // 10 - 1, 1, start)
                elif part == "recv":
                    events += kernel(SEND_RECV, now, time, start, 20, args={"Collective name": "recv"})
                else:
                    events += kernel(part, now, time, start)
                now += time
            events += kernel(ALL_REDUCE, now, start + length - now, start, 20)
        write(f"{folder}/{rank}.json", events, rank, len(ranks))
