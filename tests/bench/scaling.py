"""Check the report `scaling` against real Spark: each run must foretell those on other slots."""

import csv
import os
import subprocess
import tempfile
from pathlib import Path

from scorecard import Scorecard
from settings import Settings

JOBS = ["chain", "uneven", "concurrent"]
SLOTS = [2, 4, 8]
MOST_ERROR_PERCENT = 15


def log_of(settings: Settings, job: str, slots: int) -> Path:
    """Run the job on loopback, unless the cache has its log."""
    log = settings.cache / f"sleep-{job}-{slots}"
    if log.exists():
        return log
    with tempfile.TemporaryDirectory(dir=settings.cache) as folder:
        properties = {
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": folder,
            "spark.eventLog.rolling.enabled": "false",
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
        }
        command = ["spark-submit", f"--master=local[{slots}]"]
        command += [f"--conf={name}={value}" for name, value in properties.items()]
        command += [str(Path(__file__).with_name("sleep_jobs.py")), job]
        environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        next(Path(folder).glob("local-*")).rename(log)
    return log


def report(settings: Settings, log: Path, *options: str) -> list[dict[str, str]]:
    command = [settings.analyzer, "--format=csv", *options, str(log)]
    return list(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))


def run(settings: Settings, card: Scorecard) -> None:
    for job in JOBS:
        logs = {slots: log_of(settings, job, slots) for slots in SLOTS}
        real_s = {
            slots: int(report(settings, log, "--report=overview")[0]["wall_ns"]) / 1e9
            for slots, log in logs.items()
        }
        card.begin("scaling", f"{job}: " + ", ".join(f"{s:.1f} s" for s in real_s.values()))
        for recorded, log in logs.items():
            wanted = "--slots=" + ",".join(map(str, SLOTS))
            for row in report(settings, log, "--report=scaling", wanted):
                slots, foretold_s = int(row["slots"]), int(row["wall_ns"]) / 1e9
                card.at_most(
                    f"{recorded} to {slots}, % off",
                    abs(foretold_s / real_s[slots] - 1) * 100,
                    MOST_ERROR_PERCENT,
                )
