"""Compare inputs that have many of one thing with inputs that have a tenth of as many.

Each HCCL rank's folder lists all ranks, so that form's bytes grow more than tenfold.
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from answers import rows
from growth import allowed_growth
from inputs import made, megabytes, script
from scorecard import Scorecard
from settings import ROOT, Settings
from timing import time_in_turn

Generator = Callable[[int], list[str]]

# The page and the database both need every report.
OUTPUTS: dict[str, list[str]] = {
    "screen": [],
    "page": ["-o", "{folder}/run.html"],
    "database": ["-o", "{folder}/run.db"],
    "classic": ["--format=classic"],
    "query": ["query", "SELECT count(*) FROM events"],
}


@dataclass
class Dimension:
    format: str
    name: str
    size: int
    generator: Generator
    # This report must grow with the size, or else the input would not have the intended shape.
    report: str = "groups"
    outputs: tuple[str, ...] = ("screen", "page")
    step: int = 1  # sizes are multiples of this
    finding: str | None = None  # a kind of finding that the input must give
    most_mb: float | None = None  # for the screen


def sized(name: str, *arguments: object) -> Generator:
    """Return a generator that passes the size to the script, after these arguments."""
    return lambda size: script(name, *arguments, size)


def machines(count: int) -> list[str]:
    return script("grow_wide_trace", "--ops", count * 5, "--machines", count)


def executors(count: int) -> list[str]:
    return script("grow_spark", "--executors", count, "--events", count * 2)


def job_names(count: int) -> list[str]:
    return script("grow_sacct", "--no-steps", "--names", count + 1, "--rows", count * 50)


def hccl_ranks(layout: str) -> Generator:
    return sized("grow_hccl", "--layout", layout, "--layers", 1, "--events", 1, "--ranks")


def training(*arguments: object) -> Generator:
    return sized("grow_pytorch", "--operators", 1, "--buckets", 2, "--slow-rank", 1, *arguments)


def faulty_training(finding: str, name: str, *fault: object) -> Dimension:
    shape = ["--operators", 1, "--buckets", 2, "--layers", 4, "--ranks", 4]
    generator = sized("grow_pytorch", *shape, *fault, "--steps")
    return Dimension("pytorch", name, 5000, generator, "events", finding=finding)


def nodes(count: int) -> list[str]:
    return script("grow_ducc", "--layout", "lines", "--nodes", count, "--events", count * 100)


def repeats(finding: str, copies: int, example: str | None = None) -> Dimension:
    generator = sized("grow_repeats", ROOT / f"docs/examples/{example or finding}.zstd")
    return Dimension("spark", finding, copies, generator, finding=finding)


WITH_CLASSIC = ("screen", "page", "classic")
DIMENSIONS = [
    Dimension("bigslice", "groups", 100_000, sized("grow_wide_trace", "--machines", 20, "--ops")),
    Dimension("bigslice", "machines", 10_000, machines, "resources"),
    Dimension("spark", "executors", 10_000, executors, "resources"),
    Dimension("spark", "queries", 10_000, sized("grow_plans", "queries"), outputs=WITH_CLASSIC),
    Dimension("spark", "stages", 10_000, sized("grow_plans", "stages"), outputs=WITH_CLASSIC),
    Dimension("spark", "attempts", 18_000, sized("grow_plans", "attempts"), outputs=WITH_CLASSIC),
    Dimension("spark", "joins", 1900, sized("grow_plans", "joins"), "operators", WITH_CLASSIC),
    repeats("failures", 1000),
    repeats("falling_behind", 100),
    repeats("gc", 500),
    repeats("idle", 2000),
    repeats("many_small_jobs", 20),
    repeats("missed_broadcast", 400),
    repeats("nested_loop_join", 800),
    repeats("python_udf", 1000),
    repeats("repeated_work", 100, "repeated_work-before"),
    repeats("row_explosion", 500, "row_explosion-before"),
    repeats("schema_inference", 800),
    repeats("skew", 400),
    repeats("slow_resource", 700),
    repeats("small_files", 100, "small_files-before"),
    repeats("spill", 200),
    repeats("tiny_tasks", 10),
    repeats("underprovisioned", 1000),
    repeats("unpruned_scan", 1000),
    Dimension("ducc", "nodes", 5000, nodes, "resources"),
    Dimension("toil", "types", 50_000, sized("grow_toil", "--scattered", "--events")),
    Dimension("hccl", "ranks", 4096, hccl_ranks("merged"), "resources", step=8),
    Dimension("hccl", "rank-folders", 4096, hccl_ranks("ranks"), "resources", step=8),
    Dimension("pytorch", "ranks", 1000, training("--layers", 10, "--ranks"), "resources"),
    Dimension("pytorch", "steps", 5000, training("--layers", 4, "--ranks", 4, "--steps"), "events"),
    faulty_training("idle_device", "slow-loader", "--loader-us", 3000),
    faulty_training("idle_device", "slow-launches", "--launch-us", 2000),
    faulty_training("exposed_communication", "slow-transfers", "--transfer-us", 3000),
    faulty_training("imbalance", "varying-ranks", "--variation", 2),
    Dimension("chrome", "names", 2_000_000, sized("grow_calls", "names")),
    Dimension("chrome", "threads", 200_000, sized("grow_calls", "threads"), "resources"),
    Dimension("chrome", "depth", 200_000, sized("grow_calls", "depth"), "events"),
    Dimension("chrome", "metrics", 600_000, sized("grow_calls", "metrics"), "events", most_mb=200),
    Dimension(
        "chrome", "traces", 110, sized("grow_calls", "traces"), outputs=("database", "query")
    ),
    Dimension("slurm", "names", 10_000, job_names),
    *(
        Dimension(name, "groups", 20_000, sized("grow_mapped", name))
        for name in ["cromwell", "nextflow", "otel", "parallel", "snakemake"]
    ),
]


def input_of(dimension: Dimension, count: int, settings: Settings) -> Path:
    path = settings.cache / f"{dimension.format}-{dimension.name}-{count}-{settings.seed}"
    return made(path, [*dimension.generator(count), "--seed", str(settings.seed)])


def check_shape(
    dimension: Dimension, sources: dict[str, Path], settings: Settings, card: Scorecard
) -> None:
    least_growth = 5
    tenth, whole = (
        sum(1 for _ in rows(dimension.report, each, settings)) for each in sources.values()
    )
    card.at_least(f"more {dimension.report}", whole / tenth, least_growth)
    if dimension.finding:
        kinds = {row["kind"] for row in rows("findings", sources["whole"], settings)}
        card.require("has the finding", dimension.finding in kinds)


def compare(dimension: Dimension, settings: Settings, card: Scorecard) -> None:
    steps = dimension.size // dimension.step
    tenth, whole = (settings.scaled(each) * dimension.step for each in (steps // 10, steps))
    counts = {"tenth": tenth, "whole": whole}
    sources = {size: input_of(dimension, count, settings) for size, count in counts.items()}
    with tempfile.TemporaryDirectory(dir=settings.cache) as folder:
        commands = {
            f"{output}, {size}": [
                settings.analyzer,
                *(each.format(folder=folder) for each in OUTPUTS[output]),
                str(source),
            ]
            for output in dimension.outputs
            for size, source in sources.items()
        }
        timings = time_in_turn(commands, settings.rounds)

    sizes = [f"{counts[size]:,} in {megabytes(source):.1f} MB" for size, source in sources.items()]
    card.begin(f"{dimension.format} {dimension.name}", " and ".join(sizes))
    card.show_timings(timings)
    for output in dimension.outputs:
        growth = timings[f"{output}, whole"].seconds / timings[f"{output}, tenth"].seconds
        card.at_most(f"{output} growth", growth, allowed_growth(tenth, whole))
    if dimension.most_mb:
        card.at_most("MB", timings["screen, whole"].peak_mb, dimension.most_mb)
    check_shape(dimension, sources, settings, card)


def run(settings: Settings, card: Scorecard) -> None:
    for dimension in DIMENSIONS:
        if settings.includes(dimension.format):
            compare(dimension, settings, card)
