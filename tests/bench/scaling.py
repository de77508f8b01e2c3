"""Check the report `scaling` against real Spark: each run must predict those on other slots."""

from pathlib import Path

from real_spark import report, submit, wall_s
from scorecard import Scorecard
from settings import Settings

JOBS = ["chain", "uneven", "concurrent"]
SLOTS = [2, 4, 8]
MOST_ERROR_PERCENT = 15


def log_of(settings: Settings, job: str, slots: int) -> Path:
    """Run the job on loopback, unless the cache has its log."""
    log = settings.cache / f"sleep-{job}-{slots}"
    if not log.exists():
        submit("sleep_jobs.py", [job], f"local[{slots}]", log)
    return log


def run(settings: Settings, card: Scorecard) -> None:
    for job in JOBS:
        logs = {slots: log_of(settings, job, slots) for slots in SLOTS}
        real_s = {slots: wall_s(settings, log) for slots, log in logs.items()}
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
