"""Measure the page, the trace and SQL beside the default screen."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from inputs import grown
from scorecard import Scorecard
from settings import ROOT, Settings
from timing import time_in_turn

# A million events, or fewer where a million would take much more than a gigabyte.
EVENTS = {
    "spark": 100_000,
    "bigslice": 1_000_000,
    "ducc": 1_000_000,
    "hccl": 1_000_000,
    "toil": 50_000,
}
QUERY = "SELECT group_name, sum(duration_ns), median(duration_ns) FROM events GROUP BY 1"
MOST_SCREENS = {"query": 2, "html": 3, "sqlite": 5}  # each output's time, over the screen's
MOST_FOLDER_MB = 400  # of memory, for all of HCCL's tables
MOST_MB = 20
MOST_SECONDS = 3
MOST_FRAME_MS = 34  # 30 frames a second


def judge_page(page: Path, settings: Settings, card: Scorecard) -> None:
    command = ["node", str(ROOT / "tests/page/measure.js"), str(page)]
    visits = [json.loads(subprocess.check_output(command)) for _ in range(settings.rounds)]
    frames = [ms for visit in visits for ms in visit["framesMs"]]
    card.at_most("page, MB", page.stat().st_size / 1e6, MOST_MB)
    seconds = statistics.median(visit["shownMs"] for visit in visits) / 1000
    card.at_most("shows in, s", seconds, MOST_SECONDS)
    card.at_most("p95 frame, ms", statistics.quantiles(frames, n=20)[-1], MOST_FRAME_MS)


def run(settings: Settings, card: Scorecard) -> None:
    for name in settings.formats:
        events = settings.scaled(EVENTS[name])
        screen = [settings.analyzer, str(grown(name, events, settings))]
        with tempfile.TemporaryDirectory(dir=settings.cache) as folder:
            page, database = Path(folder, "run.html"), Path(folder, "run.db")
            commands = {
                "screen": screen,
                "html": [*screen, "-o", str(page)],
                "trace": [*screen, "-o", str(Path(folder, "run.trace"))],
                "query": [settings.analyzer, "query", QUERY, screen[1]],
                "sqlite": [*screen, "-o", str(database)],
                "reopened": [settings.analyzer, str(database)],
            }
            if name == "hccl":
                commands["folder"] = [*screen, "-o", f"{folder}/reports/"]
            timings = time_in_turn(commands, settings.rounds)
            card.begin(f"page {name}", f"{events:,} events")
            card.show_timings(timings)
            for label, timing in list(timings.items())[1:]:
                ratio = timing.seconds / timings["screen"].seconds
                if label in MOST_SCREENS:
                    card.at_most(f"{label} / screen", ratio, MOST_SCREENS[label])
                else:
                    card.show(f"{label} / screen", f"{ratio:7.2f}")
            if name == "hccl":
                card.at_most("folder, MB", timings["folder"].peak_mb, MOST_FOLDER_MB)
            card.show("database, MB", f"{database.stat().st_size / 1e6:7.0f}")
            judge_page(page, settings, card)
