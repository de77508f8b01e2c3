"""Spark jobs whose tasks only sleep, so that their times do not depend on the machine's cores.

Usage: spark-submit sleep_jobs.py JOB
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pyspark import SparkContext  # type: ignore[import]

Pair = tuple[int, int]


def sleeping(rdd: Any, seconds_of: Callable[[int], float]) -> Any:
    def sleep(index: int, rows: Iterable[Pair]) -> Iterator[Pair]:
        time.sleep(seconds_of(index))
        yield from rows

    return rdd.mapPartitionsWithIndex(sleep)


def source(spark: Any, tasks: int, seconds_of: Callable[[int], float]) -> Any:
    return sleeping(spark.parallelize([(key, key) for key in range(100)], tasks), seconds_of)


def chain(spark: Any) -> None:
    """Three stages in a row, the last with fewer tasks than there may be slots."""
    first = source(spark, 24, lambda _: 2)
    second = sleeping(first.partitionBy(16), lambda _: 3)
    sleeping(second.partitionBy(3), lambda _: 4).count()


def uneven(spark: Any) -> None:
    """Two branches that meet, a straggler, a pause in the driver, and a further job."""
    left = source(spark, 12, lambda index: 1 + index % 4)
    right = source(spark, 6, lambda _: 3)
    sleeping(left.join(right, 10), lambda index: 12 if index == 7 else 1.5).count()
    time.sleep(5)
    source(spark, 16, lambda _: 2).count()


def concurrent(spark: Any) -> None:
    """Two threads of the driver, each with jobs of its own, that compete for the slots."""

    def submit(tasks: int, seconds: float) -> None:
        for _ in range(2):
            first = source(spark, tasks, lambda _: seconds)
            sleeping(first.partitionBy(4), lambda _: seconds).count()

    with ThreadPoolExecutor() as threads:
        list(threads.map(submit, [10, 3], [2, 3]))


if __name__ == "__main__":
    with SparkContext(appName=sys.argv[1]) as context:
        {"chain": chain, "uneven": uneven, "concurrent": concurrent}[sys.argv[1]](context)
