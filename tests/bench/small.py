"""Time the default screen on each shipped sample, detection and workers included."""

from scorecard import Scorecard
from settings import ROOT, Settings
from timing import time_in_turn

MOST_MS = 30
RUNS_PER_ROUND = 10  # runs this short are noisy, and cheap to repeat


def run(settings: Settings, card: Scorecard) -> None:
    commands = {
        name: [settings.analyzer, str(ROOT / "plugins" / name / "sample")]
        for name in settings.formats
    }
    timings = time_in_turn(commands, settings.rounds * RUNS_PER_ROUND)
    card.begin("small", "the shipped samples")
    for name, timing in timings.items():
        card.at_most(f"{name}, ms", timing.seconds * 1000, MOST_MS)
