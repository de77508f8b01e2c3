#!/usr/bin/env python3
"""Write synthetic traces in Chrome's format that are extreme in one way.

names    each event has a name of its own
threads  each event has a thread of its own
depth    each event lies within the one before it
metrics  each event has one of 300 metrics
traces   a folder of traces, each with 200 metrics that no other has
"""

import argparse
import random
from collections.abc import Iterable
from pathlib import Path

METRICS = 300
METRICS_OF_A_TRACE = 200


def call(name: str, start: int, duration: int, thread: int = 1, arguments: str = "") -> str:
    return (
        f'{{"ph":"X","pid":1,"tid":{thread},"name":"{name}","ts":{start},"dur":{duration},'
        f'"args":{{{arguments}}}}}'
    )


def write_calls(path: Path, calls: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.write('{"traceEvents":[')
        out.writelines((",\n" if i else "") + each for i, each in enumerate(calls))
        out.write("]}\n")


def write_shape(shape: str, count: int, rng: random.Random, path: Path) -> None:
    def short_call(i: int, name: str = "", thread: int = 1, metric: str = "") -> str:
        arguments = metric and f'"{metric}":{rng.randrange(1000)}'
        return call(name or f"call{i % 50}", i * 1000, rng.randrange(1, 1000), thread, arguments)

    if shape == "traces":
        path.mkdir()
        for trace in range(count):
            metrics = (f"trace{trace}_metric{i}" for i in range(METRICS_OF_A_TRACE))
            calls = (short_call(i, metric=metric) for i, metric in enumerate(metrics))
            write_calls(path / f"{trace}.json", calls)
        return
    event_of = {
        "names": lambda i: short_call(i, name=f"call{i}"),
        "threads": lambda i: short_call(i, thread=i),
        "depth": lambda i: call(f"call{i % 50}", i, 2 * (count - i)),
        "metrics": lambda i: short_call(i, metric=f"metric{i % METRICS}"),
    }
    write_calls(path, map(event_of[shape], range(count)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=["names", "threads", "depth", "metrics", "traces"])
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("out", type=Path, metavar="OUT")
    options = parser.parse_args()
    write_shape(options.shape, options.count, random.Random(options.seed), options.out)


if __name__ == "__main__":
    main()
