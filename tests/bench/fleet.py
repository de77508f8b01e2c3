"""Time `analyzer fleet` on many small runs: on one core and two, with a cache, and on Spark."""

import contextlib
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import real_spark
from inputs import made, megabytes, script
from scorecard import Scorecard
from settings import Settings
from timing import peak_bytes

RUNS = 10_000
MOST_SECONDS = 30
MOST_MB = 500
GAIN_FROM_TWO_CORES = 1.7
MOST_OF_FIRST_PASS = 0.1
RUNS_ON_SPARK = [1_000, 10_000]
MOST_TIMES_LOCAL = 5
MOST_FINDING_IN_ONE_TASK = 1 / 3


def fleet_of(runs: int, settings: Settings, *options: str) -> Path:
    command = script("grow_fleet", "--runs", runs, "--seed", settings.seed, *options)
    return made(settings.cache / f"fleet-{runs}-{settings.seed}{''.join(options)}", command)


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    # Some of the damaged runs are unusable.
    if done.returncode > 1:
        sys.exit(f"bench: exit {done.returncode} from {' '.join(command)}: {done.stderr}")
    return done.stdout


def seconds_of(*commands: list[str]) -> float:
    """Run the commands at the same time, and return the seconds until all have ended."""
    start = time.monotonic()
    with ThreadPoolExecutor() as threads:
        list(threads.map(output_of, commands))
    return time.monotonic() - start


def peak_mb(command: list[str]) -> float:
    """Return the peak memory of the largest process."""
    return peak_bytes(command, worst_exit=1) / 1e6


def time_passes(fleet: list[str], cache: Path) -> dict[str, float]:
    cores = [str(each) for each in sorted(os.sched_getaffinity(0))[:2]]
    alone = [["taskset", "-c", each, *fleet] for each in cores]
    both = ["taskset", "-c", ",".join(cores), *fleet]
    cache.unlink(missing_ok=True)
    return {
        "one core": seconds_of(alone[0]),
        "two cores": seconds_of(both),
        "two passes at once": seconds_of(*alone),
        "first with --cache": seconds_of([*both, f"--cache={cache}"]),
        "second": seconds_of([*both, f"--cache={cache}"]),
    }


def show_steps(folder: Path, scratch: Path, settings: Settings, card: Scorecard) -> None:
    step = [settings.analyzer, "fleet"]
    summaries = scratch / "summaries"
    output_of([*step, "map", str(folder), "-o", str(summaries)])
    merge = [*step, "merge", str(summaries)]
    card.show("find", f"{seconds_of([*step, 'find', str(folder)]):7.3f} s")
    card.show("merge", f"{seconds_of(merge):7.3f} s{peak_mb(merge):7.0f} MB")
    card.show("summaries", f"{megabytes(summaries):7.1f} MB")


def run(settings: Settings, card: Scorecard) -> None:
    runs = settings.scaled(RUNS)
    folder = fleet_of(runs, settings)
    fleet = [settings.analyzer, "fleet", str(folder)]
    card.begin("fleet", f"{runs:,} runs, {megabytes(folder):,.0f} MB")
    # This first pass also fills the page cache.
    tables = [
        output_of([*fleet, "--format=csv", f"--report={each}"]) for each in ["runs", "errors"]
    ]
    rows = sum(len(list(csv.DictReader(each.splitlines()))) for each in tables)
    card.exactly("runs and errors", rows, runs)
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        rounds = [time_passes(fleet, cache) for _ in range(settings.rounds)]
        seconds = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
        for name, value in seconds.items():
            card.show(name, f"{value:7.3f} s")
        show_steps(folder, Path(scratch), settings, card)
        on_two = [*fleet, "--jobs=2"]
        largest = max(peak_mb(on_two), peak_mb([*on_two, f"--cache={cache}"]))

    def ratio(above: str, below: str) -> float:
        return statistics.median(each[above] / each[below] for each in rounds)

    card.at_most("seconds", seconds["two cores"], MOST_SECONDS)
    card.at_most("MB, 3 × largest", 3 * largest, MOST_MB)
    card.at_least("gain from cores", ratio("one core", "two cores"), GAIN_FROM_TWO_CORES)
    card.show("machine's own gain", f"{2 * ratio('one core', 'two passes at once'):7.2f}")
    card.at_most("second/first", ratio("second", "first with --cache"), MOST_OF_FIRST_PASS)


class SparkPass(NamedTuple):
    """The seconds that one fleet takes, on one machine and on Spark."""

    local: float
    on_spark: float  # all of spark-submit, with the driver's work and the merge
    finding: list[dict[str, str]]  # the stages, as rows of the report `groups`
    reading: list[dict[str, str]]


@contextlib.contextmanager
def on_two_cores() -> Iterator[None]:
    """Confine the processes that start meanwhile, so that Spark's other threads count too."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:2])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def time_on_spark(folder: Path, settings: Settings, card: Scorecard) -> SparkPass:
    """The job reads this folder as it reads HDFS, through Hadoop's FileSystem in a JVM."""
    job = Path(settings.analyzer).resolve().parents[1] / "share/analyzer/cluster/fleet_job.py"
    fleet = [settings.analyzer, "fleet", str(folder), "--format=json"]
    # This first pass also fills the page cache.
    alone = output_of(fleet)
    local = statistics.median(seconds_of(fleet) for _ in range(settings.rounds))
    with tempfile.TemporaryDirectory() as scratch:
        log, result = Path(scratch, "log"), Path(scratch, "fleet.json")
        start = time.monotonic()
        try:
            arguments = [str(folder), "-o", str(result)]
            real_spark.submit(str(job), arguments, "local-cluster[2,1,1024]", log)
        except subprocess.CalledProcessError as failure:
            # The exit code is 1 even after a whole pass, as some of the damaged runs are unusable.
            if not result.exists():
                sys.exit(f"bench: the job for Spark failed: {failure.stderr}")
        on_spark = time.monotonic() - start
        card.require("the same result", result.read_text() == alone)
        stages = real_spark.report(settings, log, "--report=groups")
    # The driver collects what is found, and fetches the summaries in another way.
    finding = [each for each in stages if each["label"].startswith("collect ")]
    return SparkPass(local, on_spark, finding, [each for each in stages if each not in finding])


def task_seconds(stages: list[dict[str, str]]) -> float:
    return sum(int(each["total_ns"]) for each in stages) / 1e9


def run_on_spark(settings: Settings, card: Scorecard) -> None:
    """Time two sizes of fleet and take the difference, which leaves out Spark's start-up."""
    few, many = (settings.scaled(each) for each in RUNS_ON_SPARK)
    card.begin("cluster", f"{few:,} and {many:,} runs in one folder, on two cores")
    folders = [fleet_of(runs, settings, "--flat").resolve() for runs in (few, many)]
    with on_two_cores():
        small, large = (time_on_spark(each, settings, card) for each in folders)

    def show(label: str, less: float, more: float) -> float:
        further_ms = (more - less) / (many - few) * 1000
        card.show(label, f"{further_ms:7.2f} ms for each further run ({less:.1f} s, {more:.1f} s)")
        return further_ms

    local = show("locally", small.local, large.local)
    on_spark = show("on Spark", small.on_spark, large.on_spark)
    show("tasks that find", task_seconds(small.finding), task_seconds(large.finding))
    show("tasks that read", task_seconds(small.reading), task_seconds(large.reading))
    card.at_most("Spark/locally", on_spark / local, MOST_TIMES_LOCAL)
    card.show("finding's tasks", f"{sum(int(each['count']) for each in large.finding):7,}")
    longest = max(int(each["max_ns"]) for each in large.finding) / 1e9
    card.at_most("longest's share", longest / task_seconds(large.finding), MOST_FINDING_IN_ONE_TASK)
