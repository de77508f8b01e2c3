"""Loads the logs of real SparkSessions, on loopback. tests/packages runs this with PySpark."""

import contextlib
import tempfile
import unittest
import warnings
from collections.abc import Iterator
from typing import Any

import analyzer
from pyspark.sql import SparkSession  # type: ignore[import]

SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.log.level": "ERROR",
    # Unlike HDFS, Hadoop's local files keep back what is in this buffer when Spark flushes.
    "spark.buffer.size": "512",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.rolling.enabled": "true",
    "spark.eventLog.compress": "true",
}


@contextlib.contextmanager
def session(**changes: str) -> Iterator[Any]:
    with tempfile.TemporaryDirectory(suffix=" logs") as logs:
        own = {f"spark.eventLog.{name}": value for name, value in changes.items()}
        settings = {
            **SETTINGS,
            "spark.eventLog.dir": logs,
            "spark.hadoop.fs.viewfs.mounttable.test.link./logs": f"file:{logs}".replace(" ", "%20"),
            **own,
        }
        with SparkSession.builder.config(map=settings).getOrCreate() as spark:
            yield spark


class Sessions(unittest.TestCase):
    def test_each_kind_of_log_is_found_and_holds_the_last_job(self) -> None:
        warnings.simplefilter("error", analyzer.InputWarning)
        kinds: list[dict[str, str]] = [
            {},
            {"rolling.enabled": "false"},
            {"rolling.enabled": "false", "compress": "false"},
            # Only Hadoop can read this path, as with HDFS.
            {"dir": "viewfs://test/logs", "compress": "false"},
        ]
        for changes in kinds:
            with self.subTest(changes), session(**changes) as spark:
                for tasks in [5, 10]:
                    spark.sparkContext.parallelize(range(100), 5).count()
                    self.assertEqual(analyzer.load(spark).report("overview")[0].tasks, tasks)

    def test_a_session_without_a_log_says_what_to_set(self) -> None:
        with session(enabled="false") as spark:
            self.assertRaisesRegex(analyzer.Error, "eventLog.enabled=true", analyzer.load, spark)
        self.assertRaisesRegex(analyzer.Error, "has stopped", analyzer.load, spark)


if __name__ == "__main__":
    unittest.main()
