"""Compare the default screen on the race's inputs with that on a tenth of their events."""

from answers import overview
from inputs import grown, standard_input
from scorecard import Scorecard
from settings import STANDARD_EVENTS, Settings
from timing import peak_bytes, time_in_turn

MOST_GROWTH = 12


def allowed_growth(tenth: int, whole: int) -> float:
    """Return the allowed ratio of times. It shrinks if the sizes are less than tenfold apart."""
    return MOST_GROWTH * min(1, whole / tenth / 10)


def compare(name: str, settings: Settings, card: Scorecard) -> None:
    sources = {
        "tenth": grown(name, settings.scaled(STANDARD_EVENTS[name] // 10), settings),
        "whole": standard_input(name, settings),
    }
    tenth, whole = (int(overview(source, settings)["tasks"]) for source in sources.values())
    peaks = {size: peak_bytes([settings.analyzer, str(source)]) for size, source in sources.items()}
    commands = {size: [settings.analyzer, str(source)] for size, source in sources.items()}
    timings = time_in_turn(commands, settings.rounds)
    for size, timing in timings.items():
        timing.peak_mb = peaks[size] / 1e6

    card.begin(f"growth of {name}", f"{tenth:,} and {whole:,} tasks")
    card.show_timings(timings)
    growth = timings["whole"].seconds / timings["tenth"].seconds
    card.at_most("whole/tenth", growth, allowed_growth(tenth, whole))
    if whole > tenth:
        added_bytes = (peaks["whole"] - peaks["tenth"]) / (whole - tenth)
        card.show("added memory", f"{added_bytes:7.0f} bytes for each added task")


def run(settings: Settings, card: Scorecard) -> None:
    for name in settings.formats:
        compare(name, settings, card)
