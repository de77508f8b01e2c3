"""Writes the synthetic tables that the jobs of the sections `advice` and `tune` read.

Each function writes one table.

Usage: spark-submit job_tables.py FOLDER TABLE...
"""

import sys
from typing import Any

from pyspark.sql import SparkSession  # type: ignore[import]


def rows(spark: Any, count: int, *columns: str, files: int = 8) -> Any:
    """Return a writer of `count` rows, whose columns are SQL expressions of the row's `id`."""
    return spark.range(0, count, 1, files).selectExpr(*columns).write.mode("overwrite")


def sales(spark: Any, path: str) -> None:
    columns = "id % 2000 AS item", "pmod(hash(id), 52) AS week", "id % 9 AS sold"
    rows(spark, 1_000_000, *columns).parquet(path)


def stock(spark: Any, path: str) -> None:
    rows(spark, 2000 * 364, "id % 2000 AS item", "id DIV 2000 AS day", "id % 7 AS held").parquet(
        path
    )


def calendar(spark: Any, path: str) -> None:
    rows(spark, 364, "id AS day", "id DIV 7 AS week").parquet(path)


def customers(spark: Any, path: str) -> None:
    """This table is a little larger than the 10 MiB that Spark broadcasts unasked."""
    rows(spark, 450_000, "id AS customer", "md5(string(id)) AS name", files=2).parquet(path)


def payments(spark: Any, path: str) -> None:
    columns = "bigint(pmod(hash(id), 450000)) AS customer", "id % 997 AS amount"
    rows(spark, 20_000_000, *columns).parquet(path)


def receipts(spark: Any, path: str) -> None:
    rows(spark, 40_000, "id % 80 AS shop", "pmod(hash(id), 5000) AS total", files=1).parquet(path)


def orders(spark: Any, path: str) -> None:
    columns = "id", "id % 6 AS region", "id % 997 AS amount", "md5(string(id)) AS note"
    rows(spark, 6_000_000, *columns).json(path)


def trips(spark: Any, path: str) -> None:
    columns = (
        "id",
        "id % 20 AS city",
        "id % 89 AS km",
        "id % 53 AS minutes",
        "3 * (id % 89) + id % 53 + pmod(hash(id), 10) AS fare",
        "named_struct('x', id % 1009, 'y', id % 1013) AS start",
        "named_struct('x', id % 1019, 'y', id % 1021) AS finish",
        "array(id % 3, id % 5, id % 7) AS ratings",
    )
    rows(spark, 4_000_000, *columns).json(path)


def pings(spark: Any, path: str) -> None:
    columns = "id", "concat('host-', id % 300) AS host", "pmod(hash(id), 128) AS delay"
    rows(spark, 2_000_000, *columns, files=4).json(path)


def requests(spark: Any, path: str) -> None:
    """A day of a web server's log, with a folder for each hour."""
    columns = (
        "timestamp_seconds(1767225600 + id DIV 100) AS time",
        "id % 4999 AS bytes",
        "concat('/page/', id % 1000) AS page",
        "id DIV 360000 AS hour",
    )
    rows(spark, 24 * 360_000, *columns, files=24).partitionBy("hour").csv(path)


def write_patients(spark: Any, path: str, files: int) -> None:
    columns = "id", "md5(string(id)) AS name", "id % 90 AS age"
    rows(spark, 1_500_000, *columns, files=files).csv(path, compression="gzip")


def patients(spark: Any, path: str) -> None:
    write_patients(spark, path, files=1)


def patients_in_parts(spark: Any, path: str) -> None:
    write_patients(spark, path, files=6)


def tickets(spark: Any, path: str) -> None:
    """One CSV file, whose quoted texts hold line breaks."""
    text = r"concat('Dear support,\nmy order ', md5(string(id)), ' is late.\nRegards') AS text"
    rows(spark, 400_000, "id", "id % 5000 AS sender", text, files=1).csv(path)


def deliveries(spark: Any, path: str) -> None:
    """Six files of messages, in which each message comes twice."""
    rows(spark, 6000, "id % 3000 AS message", files=6).json(path)


if __name__ == "__main__":
    folder, *names = sys.argv[1:]
    with SparkSession.builder.appName("tables").getOrCreate() as session:
        for name in names:
            globals()[name](session, f"{folder}/{name}")
