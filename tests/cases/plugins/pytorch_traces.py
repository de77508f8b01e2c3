"""Writes small synthetic Kineto traces for the cases. Times are microseconds."""

import json
from itertools import count
from pathlib import Path
from typing import Any

Event = dict[str, Any]
Parts = dict[str, int]  # the times of one rank in one step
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


def write(
    path: str, events: list[Event], rank: int | None = None, ranks: int = 1, **keys: Any
) -> None:
    trace = {"deviceProperties": [], "traceEvents": events} | keys
    if rank is not None:
        trace["distributedInfo"] = {"backend": "nccl", "rank": rank, "world_size": ranks}
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(trace).replace("}, {", "},\n{"))


def step_events(parts: Parts, start: int, length: int) -> list[Event]:
    events = []
    now = start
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
    return events + kernel(ALL_REDUCE, now, start + length - now, start, 20)


def varying_job(
    folder: str, steps: list[list[Parts]], transfer: int = 1000, has_schedule: bool = True
) -> None:
    """Write a job whose ranks each do their parts of a step, and then all-reduce together."""
    for rank in range(len(steps[0])):
        events = []
        start = 0
        for number, ranks in enumerate(steps, 1):
            length = max(sum(parts.values()) for parts in ranks) + transfer
            if has_schedule:
                events += note(f"ProfilerStep#{number}", start, length)
            events += step_events(ranks[rank], start, length)
            start += length
        write(f"{folder}/{rank}.json", events, rank, len(steps[0]))


def job(folder: str, ranks: list[Parts], steps: int = 4, **options: Any) -> None:
    """Write a job whose steps are all alike."""
    varying_job(folder, [ranks] * steps, **options)
