"""Analyse a fleet on a Spark cluster, as `analyzer fleet` does on one machine.

Each DIR is a path of one of Hadoop's file systems, such as hdfs:///logs or s3a://bucket/logs. The
driver finds the runs, the executors read them, and the driver merges their summaries. The options
that are not listed here go to `analyzer fleet merge`: -o, --report, --format and the like.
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

import program_bundle
from executor_jvm import HadoopAccess, access_of, hadoop_here
from file_server import serving
from hadoop_files import HadoopFiles

HERE = Path(__file__).resolve().parent
BUNDLE = "analyzer-bundle"
# Those that take a value, which must not pass for a DIR.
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
READING_OPTIONS = ["--plugin-timeout", "--max-memory"]
UNITS_IN_A_TASK = 500
TASKS_FOR_A_CORE = 4


class Options(NamedTuple):
    folders: list[str]
    program: Path
    plugins: dict[str, Path]
    finding: list[str]
    mapping: list[str]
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
    add("-j", "--jobs", type=int, metavar="N", help="files that the driver looks at at once")
    installed = HERE.parents[2] / "bin/analyzer"
    add("--analyzer", type=Path, default=installed, metavar="FILE", help="the program to ship")
    for name in MERGE_OPTIONS:
        add(name, dest=name, action="append", default=[], help=argparse.SUPPRESS)
    return parser


def parse_options() -> Options:
    parser = command_line()
    given, merging = parser.parse_known_intermixed_args()
    values = vars(given)
    merging += [f"{name}={value}" for name in MERGE_OPTIONS for value in values[name]]
    mapping = [f"{name}={values[name]}" for name in READING_OPTIONS if values[name]]
    if given.summaries and given.summaries.exists():
        parser.error(f"{given.summaries} exists already")
    if any("://" in each for each in [*values["-o"], *values["--output"]]):
        parser.error("-o takes a path on the driver's own disk")
    if not given.analyzer.is_file():
        parser.error(f"there is no program at {given.analyzer}; name it with --analyzer")
    search = [f"--plugin-dir={each}" for each in given.plugin_dir]
    chosen = [f"--plugin={given.plugin}"] if given.plugin else []
    finding = [*mapping, *search, *chosen, *([f"--jobs={given.jobs}"] if given.jobs else [])]

    # A slip in an option must not show only after hours.
    trial = [str(given.analyzer), "fleet", "merge", *finding, *merging, "--output=-", "-"]
    done = subprocess.run(
        trial, input="", capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode == 2:
        print(done.stderr, end="", file=sys.stderr)
        sys.exit(2)
    plugins = program_bundle.usable_plugins(given.analyzer, search)
    if given.plugin and given.plugin not in plugins:
        parser.error(f"--plugin takes one of {', '.join(plugins)}")
    return Options(
        given.folders, given.analyzer, plugins, finding, mapping, merging, given.summaries
    )


def lines_from(command: list[str], environment: dict[str, str], given: bytes = b"") -> list[bytes]:
    done = subprocess.run(command, env=environment, input=given, capture_output=True, check=False)
    # With 1 it has read all that it could, and its lines tell of the rest.
    if done.returncode not in (0, 1) or (done.returncode == 1 and not done.stdout):
        raise RuntimeError(
            f"analyzer: exit {done.returncode}: {done.stderr.decode(errors='replace')}"
        )
    sys.stderr.writelines(
        line
        for line in done.stderr.decode(errors="replace").splitlines(keepends=True)
        if line.startswith("analyzer: note:")
    )
    return done.stdout.splitlines(keepends=True)


def find_units(spark: Any, options: Options) -> list[bytes]:
    configuration = spark._jsc.hadoopConfiguration()

    def in_full(folder: str) -> str:
        """Executors have working folders of their own."""
        path = spark._jvm.org.apache.hadoop.fs.Path(folder)
        if path.isAbsolute():
            return folder
        return str(path.getFileSystem(configuration).makeQualified(path).toString())

    command = [str(options.program), "fleet", "find", *options.finding, "--"]
    with serving(lambda: HadoopFiles(spark._gateway, configuration)) as server:
        return lines_from([*command, *map(in_full, options.folders)], server.environment)


def map_units(
    access: HadoopAccess, options: list[str], attempts: int, units: Iterable[bytes]
) -> list[bytes]:
    """One task, on an executor."""
    task = pyspark.TaskContext.get()
    command = program_bundle.command_in(Path(pyspark.SparkFiles.get(BUNDLE)).resolve())
    command += ["fleet", "map", f"--jobs={task.cpus()}", *options, "-"]
    gateway, configuration = hadoop_here(access)
    with serving(lambda: HadoopFiles(gateway, configuration)) as server:
        lines = lines_from(command, server.environment, b"".join(units))
    # Spark tries again. In the end the file is reported, and does not stop the others.
    if server.outages and task.attemptNumber() + 1 < attempts:
        raise server.outages[0]
    return lines


def ship(spark: Any, options: Options, scratch: Path) -> None:
    archive = scratch / "analyzer.tar.gz"
    program_bundle.write_bundle(archive, options.program, options.plugins)
    spark.addArchive(f"{archive}#{BUNDLE}")
    for module in HERE.glob("*.py"):
        if module.name != Path(__file__).name:
            spark.addPyFile(str(module))


def summaries_of(spark: Any, units: list[bytes], options: Options) -> Iterator[bytes]:
    if not units:
        return iter([])
    tasks = max(len(units) // UNITS_IN_A_TASK, TASKS_FOR_A_CORE * spark.defaultParallelism)
    # A local master tries once, whatever the setting.
    is_local = spark._jsc.sc().isLocal()
    attempts = 1 if is_local else int(spark.getConf().get("spark.task.maxFailures", "4"))
    work = functools.partial(map_units, access_of(spark), options.mapping, attempts)
    summaries = spark.parallelize(units, min(tasks, len(units))).mapPartitions(work)
    # All at once, and then to the driver one task's at a time.
    summaries.persist(pyspark.StorageLevel.DISK_ONLY).count()
    return iter(summaries.toLocalIterator(prefetchPartitions=True))


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        lines = options.summaries or Path(scratch, "summaries.jsonl")
        settings = pyspark.SparkConf().setAppName("analyzer fleet")
        with lines.open("xb") as out, pyspark.SparkContext(conf=settings) as spark:
            ship(spark, options, Path(scratch))
            out.writelines(summaries_of(spark, find_units(spark, options), options))
        merge = [str(options.program), "fleet", "merge", *options.merging, "--", str(lines)]
        return subprocess.run(merge, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
