"""Time the reading of many Spark logs from one .tgz, beside the same logs in their folders."""

import subprocess
from pathlib import Path

from compressed import TO_DEV_NULL
from inputs import grown, megabytes
from scorecard import Scorecard
from settings import Settings
from timing import time_in_turn

LOGS = 2000
LOGS_IN_A_FOLDER = 5
TASKS_IN_A_LOG = 20


def packed_logs(count: int, settings: Settings) -> tuple[Path, Path]:
    folder = settings.cache / f"logs-{count}-{settings.seed}"
    archive = folder.with_suffix(".tgz")
    if not archive.exists():
        log = grown("spark", TASKS_IN_A_LOG, settings).read_bytes()
        for number in range(count):
            path = folder / f"day-{number // LOGS_IN_A_FOLDER}" / f"app-{number}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(log)
        part = folder.with_suffix(".part")
        subprocess.run(["tar", "czf", part, "-C", folder, "."], check=True)
        part.rename(archive)
    return folder, archive


def run(settings: Settings, card: Scorecard) -> None:
    count = settings.scaled(LOGS)
    folder, archive = packed_logs(count, settings)
    overviews = [settings.analyzer, "--format=csv", "--report=overview"]
    commands = {
        "folder": [*overviews, str(folder)],
        "archive": [*overviews, str(archive)],
        "gzip -dc": [*TO_DEV_NULL, "gzip", "-dc", str(archive)],
    }
    timings = time_in_turn(commands, settings.rounds)
    card.begin("archive", f"{count:,} logs, {megabytes(folder):.0f} MB in {megabytes(archive):.0f}")
    card.show_timings(timings)
    allowed = 2 * timings["folder"].seconds + timings["gzip -dc"].seconds
    card.at_most("archive/allowed", timings["archive"].seconds / allowed, 1)
    unpacked = timings["archive"].stdout.replace(str(archive), str(folder))
    card.require("same output", unpacked == timings["folder"].stdout)
