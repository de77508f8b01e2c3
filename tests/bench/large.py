"""Read one file of over 4 GiB: a Spark log of many lines, and a bigslice trace of one.

Each repeats the tasks of a small synthetic input, and is deleted afterwards.
"""

import math
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from answers import overview
from inputs import grown, megabytes
from scorecard import Scorecard
from settings import Settings
from timing import time_in_turn

TASK_BYTES = 4_500_000_000  # well past 2**32, so that many tasks lie beyond a 32-bit offset
MODEL_TASKS = 2000
SPARK_TASK = re.compile(rb'"Task ID":(\d+),"Index":(\d+)')
BIGSLICE_TASK = re.compile(rb'\{"pid"[^{]*"cat":"task","args":\{[^}]*\}\},')


def repeat_spark_tasks(model: Path, task_bytes: int) -> tuple[int, Iterator[bytes]]:
    """Return the number of copies, and the log in pieces. Each copy has an id of its own."""
    with model.open("rb") as lines:
        copies = math.ceil(task_bytes / sum(len(line) for line in lines if SPARK_TASK.search(line)))

    def pieces() -> Iterator[bytes]:
        with model.open("rb") as lines:
            for line in lines:
                if not (task := SPARK_TASK.search(line)):
                    yield line
                    continue
                head, tail = line[: task.start()], line[task.end() :]
                first_id, first_index = (int(number) * copies for number in task.groups())
                for copy in range(copies):
                    numbers = b'"Task ID":%d,"Index":%d' % (first_id + copy, first_index + copy)
                    yield head + numbers + tail

    return copies, pieces()


def repeat_bigslice_tasks(model: Path, task_bytes: int) -> tuple[int, Iterator[bytes]]:
    """Return the number of copies, and the trace in pieces. The model's tasks are adjacent."""
    trace = model.read_bytes()
    found = list(BIGSLICE_TASK.finditer(trace))
    start, end = found[0].start(), found[-1].end()
    copies = math.ceil(task_bytes / (end - start))
    return copies, iter([trace[:start], *[trace[start:end]] * copies, trace[end:]])


REPEATERS = {"spark": repeat_spark_tasks, "bigslice": repeat_bigslice_tasks}


def read_large(name: str, settings: Settings, card: Scorecard) -> None:
    model = grown(name, MODEL_TASKS, settings)
    copies, pieces = REPEATERS[name](model, settings.scaled(TASK_BYTES))
    with tempfile.TemporaryDirectory(dir=settings.cache) as scratch:
        source = Path(scratch, name)
        with source.open("wb", buffering=1 << 20) as out:
            out.writelines(pieces)
        card.begin(f"large {name}", f"{megabytes(source):,.0f} MB")
        answer = overview(source, settings)
        commands = {"screen": [settings.analyzer, str(source)]}
        card.show_timings(time_in_turn(commands, settings.rounds))
    card.exactly("tasks", int(answer["tasks"]), MODEL_TASKS * copies)
    model_ns = int(overview(model, settings)["total_ns"])
    card.exactly("task time, ns", int(answer["total_ns"]), model_ns * copies)


def run(settings: Settings, card: Scorecard) -> None:
    for name in REPEATERS:
        if name in settings.formats:
            read_large(name, settings, card)
