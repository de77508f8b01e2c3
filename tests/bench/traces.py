"""Time the default screen on PyTorch traces of eight ranks, 200 MB each.

floor  floor.cpp: Boost.JSON reads the same bytes on one thread and keeps nothing.
lean   the same job without the host's operators, which the plugin does not keep. Its files are far
       smaller, so a like peak shows that memory follows the events kept.
tenth  a tenth of the steps.
"""

import os
from pathlib import Path

from growth import allowed_growth
from inputs import floor_program, made, megabytes, script
from scorecard import Scorecard
from settings import Settings
from timing import time_in_turn

STEPS = 70
SLOW_RANK = 5
SCREEN_FLOORS = 2
MOST_PEAK_OVER_LEAN = 1.2
HTA_REPORTS = (
    "temporal_breakdown,comm_comp_overlap,kernel_type_breakdown,kernel_breakdown,"
    "idle_time_breakdown"
)


def traces(steps: int, operators: int, settings: Settings) -> Path:
    options = ["--steps", steps, "--operators", operators, "--slow-rank", SLOW_RANK]
    command = script("grow_pytorch", *options, "--seed", settings.seed)
    return made(settings.cache / f"pytorch-{steps}-{operators}-{settings.seed}", command)


def run(settings: Settings, card: Scorecard) -> None:
    steps, tenth_steps = settings.scaled(STEPS), settings.scaled(STEPS // 10)
    whole, lean = traces(steps, 7, settings), traces(steps, 0, settings)
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    alone = [*one_core, settings.analyzer, "--jobs=1"]
    commands = {
        "floor": [*one_core, str(floor_program(settings)), str(whole)],
        "screen": [settings.analyzer, str(whole)],
        "screen, one core": [*alone, str(whole)],
        "lean, one core": [*alone, str(lean)],
        "tenth, one core": [*alone, str(traces(tenth_steps, 7, settings))],
        "HTA's tables": [*alone, f"--report={HTA_REPORTS}", str(whole)],
    }
    timings = time_in_turn(commands, settings.rounds)
    screen = timings["screen, one core"]
    card.begin("pytorch", f"8 ranks, {megabytes(whole):,.0f} MB; lean, {megabytes(lean):,.0f} MB")
    card.show_timings(timings)
    card.at_most("screen/floor", screen.seconds / timings["floor"].seconds, SCREEN_FLOORS)
    card.at_most(
        "MB/lean's", screen.peak_mb / timings["lean, one core"].peak_mb, MOST_PEAK_OVER_LEAN
    )
    growth = screen.seconds / timings["tenth, one core"].seconds
    card.at_most("whole/tenth", growth, allowed_growth(tenth_steps, steps))
    card.require("slow rank named", f"wait for rank {SLOW_RANK} to compute" in screen.stdout)
