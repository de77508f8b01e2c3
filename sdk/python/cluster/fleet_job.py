"""Analyse a fleet on a Spark cluster, as `analyzer fleet` does on one machine.

Each DIR is a path of one of Hadoop's file systems, such as hdfs:///logs, or a pattern, such as
's3a://bucket/logs/2026-*'. The executors find the runs and then read them, and the driver merges
their summaries. The options that are not listed here go to `analyzer fleet merge`: -o, --report,
--format and the like.
"""

from __future__ import annotations

import argparse
import functools
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyspark  # type: ignore[import]

import shipping
from batches import Batch, batches_of, shares_of, unpack
from executor_jvm import SERVER_SOURCE, HadoopAccess, access_of, file_server
from search import label_of, search

HERE = Path(__file__).resolve().parent
PREFIX = HERE.parents[2]
PROGRAM = PREFIX / "bin/analyzer"
# The options of `fleet merge` that take a value. They are listed so that it is not taken for a DIR.
MERGE_OPTIONS = [
    "-o",
    "--output",
    "--report",
    "--format",
    "--order-by",
    "--limit",
    "--price",
    "--fail-on",
]
LIMITS = ["memory", "nesting", "record", "layers", "members", "unpacked", "spool"]
READING_OPTIONS = ["--plugin-timeout", *(f"--max-{each}" for each in LIMITS)]
TASKS_PER_CORE = 4


class Options(NamedTuple):
    folders: list[str]
    tarball: Path
    plugins: dict[str, Path]
    reading: list[str]
    jobs: int | None
    merging: list[str]
    summaries: Path | None


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="spark-submit [SPARK'S OPTIONS] fleet_job.py",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folders", nargs="+", metavar="DIR")
    add("--summaries", type=Path, metavar="FILE", help="keep them here, for `fleet merge`")
    add("--plugin", metavar="NAME", help="read with this plugin alone")
    add("--plugin-dir", action="append", default=[], metavar="DIR", help="ship these plugins too")
    for name in READING_OPTIONS:
        add(name, dest=name, metavar="LIMIT", help="as for the analyzer")
    add("-j", "--jobs", type=int, metavar="N", help="files that a task reads at once")
    add("--tarball", type=Path, metavar="FILE", help="the portable package for the executors")
    for name in MERGE_OPTIONS:
        add(name, dest=name, action="append", default=[], help=argparse.SUPPRESS)
    return parser


def parse_options() -> Options:
    parser = command_line()
    given, merging = parser.parse_known_intermixed_args()
    values = vars(given)
    merging += [f"{name}={value}" for name in MERGE_OPTIONS for value in values[name]]
    reading = [f"{name}={values[name]}" for name in READING_OPTIONS if values[name]]
    if given.summaries and given.summaries.exists():
        parser.error(f"{given.summaries} exists already")
    if any("://" in each for each in [*values["-o"], *values["--output"]]):
        parser.error("-o takes a path on the driver's own disk")
    tarball = given.tarball or shipping.tarball_near(PREFIX)
    if not tarball:
        parser.error(
            "the executors need analyzer's portable tarball, which `./dev package` makes. "
            f"Name it with --tarball, or put it in {PREFIX}"
        )
    if not tarball.is_file() or not tarball.name.endswith(".tar.gz"):
        parser.error(f"--tarball: {tarball} is not a .tar.gz file on the driver's own disk")
    if not shipping.is_of_this_version(tarball, PREFIX):
        parser.error(f"{tarball} does not hold {shipping.release_name(PREFIX)}*, as {PREFIX} does")

    # Try the options on empty input now, so that a mistake does not show only after hours.
    search = [f"--plugin-dir={each}" for each in given.plugin_dir]
    trial = [str(PROGRAM), "fleet", "merge", *search, *reading, *merging, "--output=-", "-"]
    done = subprocess.run(trial, input="", capture_output=True, errors="replace")
    if done.returncode == 2:
        parser.exit(2, done.stderr)
    plugins = shipping.usable_plugins([str(PROGRAM), *search])
    if given.plugin:
        if given.plugin not in plugins:
            parser.error(f"--plugin takes one of {', '.join(plugins)}")
        reading.append(f"--plugin={given.plugin}")
        plugins = {given.plugin: plugins[given.plugin]}
    return Options(given.folders, tarball, plugins, reading, given.jobs, merging, given.summaries)


class Steps(NamedTuple):
    """The steps `fleet find` and `fleet map`. Each call runs as one task on an executor."""

    access: HadoopAccess
    plugins: tuple[str, ...]
    options: list[str]
    jobs: int | None
    attempts: int

    def find(self, for_all: bytes, share: bytes) -> Iterator[Batch]:
        lines = self.run("find", for_all + b"".join(unpack(share)))
        return batches_of((label_of(line), line) for line in lines)

    def map(self, share: bytes) -> Iterator[bytes]:
        return self.run("map", b"".join(unpack(share)))

    def run(self, step: str, given: bytes) -> Iterator[bytes]:
        task = pyspark.TaskContext.get()
        server = file_server(self.access)
        with tempfile.TemporaryDirectory() as scratch:
            # Judge success by this file, which is written whole or not at all. The exit code will
            # not do: it is 1 if any input was unreadable.
            output = Path(scratch, "lines")
            command = [*shipping.command_on_executor(self.plugins), *self.options]
            command += [f"--jobs={self.jobs or task.cpus()}", f"--output={output}"]
            command += ["fleet", step, "-"]
            done = subprocess.run(command, env=server.environment, input=given, capture_output=True)
            failure = server.take_transient_failure()
            messages = done.stderr.decode(errors="replace")
            if not output.exists():
                raise RuntimeError(f"analyzer: exit {done.returncode}: {messages}")
            # Make Spark retry. The last attempt reports the file as unreadable and keeps the rest.
            if failure and task.attemptNumber() + 1 < self.attempts:
                raise OSError(failure)
            sys.stderr.write(messages)
            with output.open("rb") as lines:
                yield from lines


def folders_of(spark: Any, typed: list[str]) -> list[str]:
    configuration = spark._jsc.hadoopConfiguration()
    folders = set()
    for text in typed:
        path = spark._jvm.org.apache.hadoop.fs.Path(text)
        system = path.getFileSystem(configuration)
        is_pattern = any(mark in text for mark in "*?[{") and not system.exists(path)
        if is_pattern and (matches := system.globStatus(path)):
            paths = [each.getPath() for each in matches]
            folders |= {each.toString() for each in paths if not each.getName().startswith(".")}
        else:
            # Make the path absolute, because executors have their own working folders.
            folders.add(text if path.isAbsolute() else system.makeQualified(path).toString())
    return sorted(folders)


def ship(spark: Any, options: Options, scratch: Path) -> None:
    shipping.ship(spark, PREFIX, options.tarball, options.plugins, scratch)
    spark.addFile(str(HERE / SERVER_SOURCE))
    for module in HERE.glob("*.py"):
        if module.name != Path(__file__).name:
            spark.addPyFile(str(module))


def spread(spark: Any, description: str, batches: list[Batch]) -> Any:
    """Return an RDD with one task's share of the lines in each partition."""
    spark.setJobDescription(description)
    shares = list(shares_of(batches, TASKS_PER_CORE * spark.defaultParallelism))
    return spark.parallelize(shares, len(shares))


def summaries_of(spark: Any, options: Options) -> Iterable[bytes]:
    # A local master tries once, whatever the setting.
    is_local = spark._jsc.sc().isLocal()
    attempts = 1 if is_local else int(spark.getConf().get("spark.task.maxFailures", "4"))
    steps = Steps(access_of(spark), tuple(options.plugins), options.reading, options.jobs, attempts)

    def run_round(description: str, batches: list[Batch], for_all: bytes) -> list[Batch]:
        find = functools.partial(steps.find, for_all)
        return list(spread(spark, description, batches).flatMap(find).collect())

    units = search(folders_of(spark, options.folders), run_round)
    if not units:
        return
    summaries = spread(spark, "Read the runs", units).flatMap(steps.map)
    # Compute all partitions in parallel first, then fetch them to the driver one at a time.
    summaries.persist(pyspark.StorageLevel.DISK_ONLY).count()
    yield from summaries.toLocalIterator(prefetchPartitions=True)


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        lines = options.summaries or Path(scratch, "summaries.jsonl")
        settings = pyspark.SparkConf().setAppName("analyzer fleet")
        with lines.open("xb") as out, pyspark.SparkContext(conf=settings) as spark:
            ship(spark, options, Path(scratch))
            out.writelines(summaries_of(spark, options))
        merge = [str(PROGRAM), "fleet", "merge", *options.merging, "--", str(lines)]
        done = subprocess.run(merge, stderr=subprocess.PIPE)
    # spark-submit would mix this script's standard error into the report.
    pyspark.SparkContext._jvm.System.err.print(done.stderr.decode(errors="replace"))
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
