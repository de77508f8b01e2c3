"""Runs a job on real Spark, on loopback, and reads analyzer's reports of its log."""

import csv
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from settings import Settings


def submit(
    script: str,
    arguments: list[str],
    master: str,
    log: Path,
    options: Sequence[str] = (),
    site: Path | None = None,
) -> str:
    """Leave the job's uncompressed event log at `log`, even if it fails. Return what it printed.

    `options` go to spark-submit, and `site` is a folder with a spark-defaults.conf.
    """
    with tempfile.TemporaryDirectory(dir=log.parent) as folder:
        properties = {
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": folder,
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
            "spark.ui.enabled": "false",
            "spark.master.rest.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.log.level": "ERROR",
        }
        command = ["spark-submit", f"--master={master}", *options]
        command += [f"--conf={name}={value}" for name, value in properties.items()]
        command += [str(Path(__file__).parent / script), *arguments]
        environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}
        if site:
            environment["SPARK_CONF_DIR"] = str(site)
        done = subprocess.run(
            command, env=environment, cwd=folder, check=False, capture_output=True, text=True
        )
        log.unlink(missing_ok=True)
        for each in Path(folder).iterdir():
            if each.name.startswith(("local-", "app-")):
                each.rename(log)
    done.check_returncode()
    return done.stdout


def report(settings: Settings, log: Path, *options: str) -> list[dict[str, str]]:
    command = [settings.analyzer, "--format=csv", *options, str(log)]
    return list(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))


def wall_s(settings: Settings, log: Path) -> float:
    return int(report(settings, log, "--report=overview")[0]["wall_ns"]) / 1e9
