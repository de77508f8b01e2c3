"""The Spark jobs of the section `tune`. Their code is sound, and only their settings differ.

Usage: spark-submit tunable_jobs.py FOLDER JOB
"""

import sys
from operator import add
from typing import Any

from pyspark.sql import SparkSession  # type: ignore[import]
from pyspark.sql import functions as f

from job_tools import pseudonym


def shortages(spark: Any, folder: str) -> Any:
    """Compare each item's weekly sales with its stock, which takes several small shuffles."""
    sales = spark.read.parquet(f"{folder}/sales").groupBy("item", "week").sum("sold")
    stock = spark.read.parquet(f"{folder}/stock").withColumn("week", f.expr("day DIV 7"))
    weeks = sales.join(stock.groupBy("item", "week").sum("held"), ["item", "week"])
    short = weeks.where(f.col("sum(sold)") > f.col("sum(held)")).groupBy("item").count()
    return short.agg(f.sum("count"), f.max("count")).first()


def distinct_orders(spark: Any, _folder: str) -> Any:
    """Count the distinct ids among many orders, which takes one large shuffle."""
    return spark.range(0, 16_000_000, 1, 32).selectExpr("md5(string(id))").distinct().count()


def revenue(spark: Any, folder: str) -> Any:
    """Add up each region's orders, from 500 MB of JSON."""
    orders = spark.read.json(f"{folder}/orders", "region INT, amount LONG")
    return sorted(orders.groupBy("region").sum("amount").collect())


def payments_by_initial(spark: Any, folder: str) -> Any:
    """Join many payments with a small table of customers."""
    payments = spark.read.parquet(f"{folder}/payments")
    joined = payments.join(spark.read.parquet(f"{folder}/customers"), "customer")
    return sorted(joined.groupBy(f.substring("name", 1, 1)).sum("amount").collect())


def signed_clicks(spark: Any, _folder: str) -> Any:
    """Join clicks with users and sign each. One user made nine in ten of the clicks."""
    user = "IF(id % 10 < 9, 0, id) AS user"
    clicks = spark.range(0, 2_000_000, 1, 8).selectExpr("md5(string(id)) AS click", user)
    users = spark.range(0, 2_000_000, 1, 8).selectExpr("id AS user", "md5(string(-id)) AS salt")
    return clicks.join(users, "user").agg(f.max(pseudonym("concat(click, salt)", 25))).first()


def pages_by_site(spark: Any, _folder: str) -> Any:
    """Collect each site's pages into one list, which must fit in the heap."""
    visits = spark.range(0, 12_000_000, 1, 24).selectExpr("id % 4 AS site", "string(id) AS page")
    lists = visits.repartitionByRange(4, "site").groupBy("site").agg(f.collect_list("page"))
    return lists.agg(f.sum(f.size("collect_list(page)"))).first()


def vouchers(spark: Any, _folder: str) -> Any:
    """Sign vouchers in many even tasks, with no shuffle to speak of."""
    return spark.range(0, 500_000, 1, 16).agg(f.min(pseudonym("id", 150))).first()


def device_keys(spark: Any, _folder: str) -> Any:
    """Derive a key for each device. The shuffle is small, and the work after it is large."""
    logins = spark.range(0, 1_000_000, 1, 2).selectExpr("id % 10000 AS device", "id AS time")
    devices = logins.groupBy("device").agg(f.max("time").alias("latest"))
    return devices.agg(f.max(pseudonym("latest", 5000))).first()


def word_counts(spark: Any, _folder: str) -> Any:
    """Count words with RDDs, which take their partitions from spark.default.parallelism."""
    titles = [f"chapter {number} of volume {number % 12}" for number in range(40_000)]
    words = spark.sparkContext.parallelize(titles).flatMap(str.split)
    return words.map(lambda word: (word, 1)).reduceByKey(add).count()


if __name__ == "__main__":
    tables, name = sys.argv[1:]
    with SparkSession.builder.appName(name).getOrCreate() as session:
        print(globals()[name](session, tables))
