"""Finds the event log of a running SparkSession."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ._errors import Error

IN_PROGRESS = ".inprogress"
WAIT_MILLISECONDS = 60_000


def is_session(source: object) -> bool:
    # Compare names, so that this package does not need PySpark.
    return any(each.__name__ == "SparkSession" for each in type(source).__mro__)


def event_log_of(session: Any, new_folder: Path) -> str:
    """Return the path of the log. One that is not on a local disk is copied into `new_folder`."""
    if type(session).__module__.startswith("pyspark.sql.connect"):
        raise Error("a session of Spark Connect cannot reach its log; load the server's event log")
    context = session.sparkContext
    if context._jsc is None:
        raise Error("the SparkSession has stopped; load its log from spark.eventLog.dir")
    scala_context = context._jsc.sc()
    logger = scala_context.eventLogger()
    if logger.isEmpty():
        raise Error(
            "the SparkSession writes no event log; start it with spark.eventLog.enabled=true "
            "and a folder in spark.eventLog.dir"
        )
    # Spark logs from a queue, which may still hold the end of the last job.
    scala_context.listenerBus().waitUntilEmpty(WAIT_MILLISECONDS)

    hadoop_path = context._jvm.org.apache.hadoop.fs.Path
    log = hadoop_path(logger.get().logWriter().logPath())
    files = log.getFileSystem(context._jsc.hadoopConfiguration())
    # A rolling log is a folder. A single file has a suffix until the application ends.
    if not files.exists(log):
        log = log.suffix(IN_PROGRESS)
    if files.getUri().getScheme() == "file":
        return str(files.makeQualified(log).toUri().getPath())
    copy = new_folder / log.getName()
    files.copyToLocalFile(False, log, hadoop_path(f"file:{copy}"), True)
    return str(copy)
