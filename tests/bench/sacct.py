"""Time the default screen on a million rows of sacct, and on a tenth of them."""

from pathlib import Path

from growth import allowed_growth
from inputs import made, script
from scorecard import Scorecard
from settings import Settings
from timing import time_in_turn

ROWS = 1_000_000
MOST_SECONDS = 5
MOST_MB = 400
SHAPES: dict[str, list[str]] = {"with steps": [], "without steps": ["--no-steps"]}


def dump(rows: int, options: list[str], settings: Settings) -> Path:
    path = settings.cache / f"sacct-{rows}{''.join(options)}-{settings.seed}"
    return made(path, script("grow_sacct", "--rows", rows, "--seed", settings.seed, *options))


def run(settings: Settings, card: Scorecard) -> None:
    sizes = {"tenth": settings.scaled(ROWS // 10), "whole": settings.scaled(ROWS)}
    for shape, options in SHAPES.items():
        commands = {
            size: [settings.analyzer, str(dump(rows, options, settings))]
            for size, rows in sizes.items()
        }
        timings = time_in_turn(commands, settings.rounds)
        card.begin(f"sacct {shape}", f"{sizes['tenth']:,} and {sizes['whole']:,} rows")
        card.show_timings(timings)
        card.at_most("seconds", timings["whole"].seconds, MOST_SECONDS)
        card.at_most("MB", timings["whole"].peak_mb, MOST_MB)
        growth = timings["whole"].seconds / timings["tenth"].seconds
        card.at_most("whole/tenth", growth, allowed_growth(sizes["tenth"], sizes["whole"]))
