"""Time the Python package on a million events, from the log to a data frame.

screen  the program's summary of the same log, which is the least that reading it can cost.
"""

import json
import subprocess
from pathlib import Path
from statistics import median

from inputs import grown, megabytes
from scorecard import Scorecard
from settings import ROOT, Settings
from timing import time_once

EVENTS = 1_000_000
PYTHON = ROOT / ".cache/conda/frames/bin/python"  # ./dev bench installs it, with pandas and Polars.
MOST_SECONDS = 5
STEPS = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import analyzer, pandas, polars

seconds = {}
def timed(name, step):
    start = time.monotonic()
    result = step()
    seconds[name] = time.monotonic() - start
    return result

events = timed("load", lambda: analyzer.load(sys.argv[2])).report("events")
timed("to_pandas", events.to_pandas)
timed("to_polars", events.to_polars)
timed("a cell of each row", lambda: [row.duration_ns for row in events])
print(json.dumps([len(events), len(events.columns), seconds]))
"""


def run(settings: Settings, card: Scorecard) -> None:
    package = Path(settings.analyzer).resolve().parents[1] / "lib/python3/dist-packages"
    for name in ["bigslice", "spark"]:
        log = grown(name, settings.scaled(EVENTS), settings)
        rounds = []
        for _ in range(settings.rounds):
            screen = time_once([settings.analyzer, str(log)]).seconds
            output = subprocess.check_output([PYTHON, "-B", "-c", STEPS, package, log])
            rows, columns, steps = json.loads(output)
            rounds.append({"screen": screen, **steps})
        seconds = {step: median(each[step] for each in rounds) for step in rounds[0]}
        card.begin(name, f"{megabytes(log):,.0f} MB, {rows:,} events of {columns} columns")
        for step, value in seconds.items():
            card.show(step, f"{value:7.2f} s{value / seconds['screen']:7.1f} screens")
        card.at_most("load + to_pandas", seconds["load"] + seconds["to_pandas"], MOST_SECONDS)
