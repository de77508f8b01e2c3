"""Spark jobs on synthetic tables, each with one fault, and again with the advised fix.

Usage: spark-submit query_jobs.py FOLDER tables
       spark-submit query_jobs.py FOLDER KIND before|after
"""

import sys
from typing import Any

from pyspark.sql import SparkSession  # type: ignore[import]
from pyspark.sql import functions as f

REGIONS = range(6)


def write_tables(spark: Any, folder: str) -> None:
    tables = {
        "sales": (3_000_000, "id % 2000 AS item", "pmod(hash(id), 52) AS week", "id % 9 AS sold"),
        "stock": (2000 * 364, "id % 2000 AS item", "id DIV 2000 AS day", "id % 7 AS held"),
        "calendar": (364, "id AS day", "id DIV 7 AS week"),
    }
    for name, (rows, *columns) in tables.items():
        spark.range(0, rows, 1, 8).selectExpr(*columns).write.parquet(f"{folder}/{name}")
    orders = "id", "id % 6 AS region", "id % 997 AS amount", "md5(string(id)) AS note"
    spark.range(0, 8_000_000, 1, 8).selectExpr(*orders).write.json(f"{folder}/orders")


def row_explosion(spark: Any, folder: str, fixed: bool) -> Any:
    """Sum how far the stock fell short of each sale, over the days of its week."""
    sales, stock, calendar = (
        spark.read.parquet(f"{folder}/{name}") for name in ("sales", "stock", "calendar")
    )
    if fixed:
        joined = sales.join(stock.join(calendar, "day"), ["item", "week"])
    else:
        joined = sales.join(stock, "item").join(calendar, ["day", "week"])
    return joined.agg(f.sum(f.greatest(f.col("sold") - f.col("held"), f.lit(0))))


def repeated_work(spark: Any, folder: str, fixed: bool) -> Any:
    """Compute each region's total, in a column of its own."""
    orders = spark.read.json(f"{folder}/orders", "id LONG, region LONG, amount LONG, note STRING")
    orders.createTempView("orders")
    if fixed:
        totals = (f"sum(amount) FILTER (WHERE region = {each})" for each in REGIONS)
        return spark.sql(f"SELECT {', '.join(totals)} FROM orders")
    parts = (f"(SELECT sum(amount) FROM orders WHERE region = {each})" for each in REGIONS)
    return spark.sql(f"SELECT * FROM {', '.join(parts)}")


def small_files(spark: Any, folder: str, fixed: bool) -> Any:
    """Write a table with a folder for each day, and read it back."""
    clicks = spark.range(0, 2_000_000, 1, 80).selectExpr("id", "id % 40 AS day", "id % 97 AS page")
    if fixed:
        clicks = clicks.repartition("day")
    clicks.write.mode("overwrite").partitionBy("day").parquet(f"{folder}/clicks")
    return spark.read.parquet(f"{folder}/clicks").agg(f.sum("page"), f.max("id"))


def main(folder: str, kind: str, version: str = "") -> None:
    with SparkSession.builder.appName(kind).getOrCreate() as spark:
        if kind == "tables":
            write_tables(spark, folder)
            return
        job = {each.__name__: each for each in (row_explosion, repeated_work, small_files)}[kind]
        print(*job(spark, folder, version == "after").collect()[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
