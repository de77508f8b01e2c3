#!/usr/bin/env python3
"""Write a synthetic input for one of the mappings, with two tasks in each of many groups.

OpenTelemetry's spans also form one chain, in which each is the parent of the next.
"""

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grow_sacct import FIRST_SUBMIT, date

TASKS_IN_A_GROUP = 2


@dataclass
class Task:
    number: int
    start: int
    seconds: int

    @property
    def group(self) -> str:
        # Some formats take the digits at the end of a name for the number of a shard.
        return f"step{self.number // TASKS_IN_A_GROUP}x"


def nextflow(tasks: list[Task]) -> Iterator[str]:
    yield "task_id\thash\tname\tstatus\texit\tsubmit\tduration\trealtime\t%cpu\tpeak_rss\t"
    yield "process\tcpus\tmemory\n"
    for task in tasks:
        yield (
            f"{task.number}\tab/{task.number:06x}\t{task.group} ({task.number})\tCOMPLETED\t0\t"
            f"{date(task.start).replace('T', ' ')}.000\t{task.seconds}s\t{task.seconds}s\t90.0%\t"
            f"{task.seconds} MB\t{task.group}\t8\t16 GB\n"
        )


def parallel(tasks: list[Task]) -> Iterator[str]:
    yield "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n"
    for task in tasks:
        yield f"{task.number + 1}\t:\t{task.start}.000\t{task.seconds}.000\t0\t0\t0\t0\t"
        yield f"{task.group} {task.number}\n"


def snakemake(tasks: list[Task]) -> Iterator[str]:
    yield "s\th:m:s\tmax_rss\tmean_load\tcpu_time\trule_name\tthreads\n"
    for task in tasks:
        clock = f"0:{task.seconds // 60:02}:{task.seconds % 60:02}"
        yield f"{task.seconds}\t{clock}\t{task.seconds}\t90\t{task.seconds}\t{task.group}\t8\n"


def cromwell(tasks: list[Task]) -> Iterator[str]:
    calls: dict[str, list[object]] = {}
    for task in tasks:
        calls.setdefault("flow." + task.group, []).append(
            {
                "executionStatus": "Done",
                "shardIndex": task.number % TASKS_IN_A_GROUP,
                "attempt": 1,
                "runtimeAttributes": {"cpu": "8", "memory": "16 GB"},
                "start": date(task.start) + "Z",
                "end": date(task.start + task.seconds) + "Z",
            }
        )
    yield json.dumps({"workflowName": "flow", "id": "1", "status": "Succeeded", "calls": calls})


def otel(tasks: list[Task]) -> Iterator[str]:
    for task in tasks:
        span = {
            "traceId": "1",
            "spanId": f"{task.number + 1:016x}",
            "parentSpanId": f"{task.number:016x}",
            "name": task.group,
            "startTimeUnixNano": str(task.start * 10**9),
            "endTimeUnixNano": str((task.start + task.seconds) * 10**9),
        }
        yield json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}) + "\n"


FORMATS = {each.__name__: each for each in (cromwell, nextflow, otel, parallel, snakemake)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=FORMATS)
    parser.add_argument("groups", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("out", type=Path, metavar="OUT")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    numbers = range(options.groups * TASKS_IN_A_GROUP)
    tasks = [Task(i, FIRST_SUBMIT + i * 10, rng.randrange(60, 600)) for i in numbers]
    with options.out.open("w", encoding="utf-8") as out:
        out.writelines(FORMATS[options.format](tasks))


if __name__ == "__main__":
    main()
