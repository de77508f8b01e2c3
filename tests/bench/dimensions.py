"""Compare inputs that have many groups, resources, queries or ranks with a tenth of as many.

Each HCCL rank's folder lists all ranks, so that form's bytes grow more than tenfold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from answers import rows
from growth import allowed_growth
from inputs import made, megabytes, script
from scorecard import Scorecard
from settings import Settings
from timing import time_in_turn


@dataclass
class Dimension:
    format: str
    name: str
    size: int
    generator: Callable[[int], list[str]]
    report: str  # the report that has a row for each thing that is counted
    kind: str | None = None  # the kind of those rows, if the report has other rows too
    step: int = 1  # sizes are multiples of this
    classic_too: bool = False


def ops(count: int) -> list[str]:
    return script("grow_wide_trace", "--ops", count, "--machines", 20)


def machines(count: int) -> list[str]:
    return script("grow_wide_trace", "--ops", count * 5, "--machines", count)


def executors(count: int) -> list[str]:
    return script("grow_spark", "--executors", count, "--events", count * 2)


def queries(count: int) -> list[str]:
    return script("grow_queries", "--queries", count)


def merged_ranks(count: int) -> list[str]:
    return script("grow_hccl", "--ranks", count, "--layers", 1, "--events", 1)


def rank_folders(count: int) -> list[str]:
    return [*merged_ranks(count), "--layout", "ranks"]


DIMENSIONS = [
    Dimension("bigslice", "groups", 100_000, ops, "groups"),
    Dimension("bigslice", "machines", 10_000, machines, "resources"),
    Dimension("spark", "executors", 10_000, executors, "resources", "executor"),
    Dimension("spark", "queries", 20_000, queries, "breakdown", "query", classic_too=True),
    Dimension("hccl", "ranks", 4096, merged_ranks, "resources", "rank", step=8),
    Dimension("hccl", "rank-folders", 4096, rank_folders, "resources", "rank", step=8),
]


def input_of(dimension: Dimension, count: int, settings: Settings) -> Path:
    path = settings.cache / f"{dimension.format}-{dimension.name}-{count}-{settings.seed}"
    return made(path, [*dimension.generator(count), "--seed", str(settings.seed)])


def count_in(source: Path, dimension: Dimension, settings: Settings) -> int:
    found = rows(dimension.report, source, settings)
    return sum(dimension.kind is None or row["kind"] == dimension.kind for row in found)


def compare(dimension: Dimension, settings: Settings, card: Scorecard) -> None:
    steps = dimension.size // dimension.step
    tenth, whole = (settings.scaled(each) * dimension.step for each in (steps // 10, steps))
    counts = {"tenth": tenth, "whole": whole}
    sources = {size: input_of(dimension, count, settings) for size, count in counts.items()}
    outputs: dict[str, list[str]] = {"screen": []}
    if dimension.classic_too:
        outputs["classic"] = ["--format=classic"]
    commands = {
        f"{output}, {size}": [settings.analyzer, *arguments, str(source)]
        for output, arguments in outputs.items()
        for size, source in sources.items()
    }
    timings = time_in_turn(commands, settings.rounds)

    sizes = [f"{counts[size]:,} in {megabytes(source):.1f} MB" for size, source in sources.items()]
    card.begin(f"{dimension.format} {dimension.name}", " and ".join(sizes))
    card.show_timings(timings)
    for output in outputs:
        growth = timings[f"{output}, whole"].seconds / timings[f"{output}, tenth"].seconds
        card.at_most(f"{output} growth", growth, allowed_growth(tenth, whole))
    for size, source in sources.items():
        card.exactly(f"count, {size}", count_in(source, dimension, settings), counts[size])


def run(settings: Settings, card: Scorecard) -> None:
    for dimension in DIMENSIONS:
        if dimension.format in settings.formats:
            compare(dimension, settings, card)
